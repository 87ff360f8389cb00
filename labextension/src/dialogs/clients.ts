/** Each MCP client's configuration. None holds the token: whatever is in the page can be read by its scripts. */

const NAME = 'panel-live-server';

export interface IClient {
  /** Where the configuration goes. */
  file: string;
  /** How the client comes by the token. */
  token: string;
  local(interpreter: string): object;
  /** `root` is the extension's address, with a slash at its end. */
  remote(root: string): object;
}

const stdio = (command: string) => ({ command, args: ['-m', 'panel_live_server', 'mcp'] });
const http = (root: string, token: string) => ({ url: `${root}mcp`, headers: { Authorization: `Bearer ${token}` } });
const mcpServers = (entry: object) => ({ mcpServers: { [NAME]: entry } });

export const CLIENTS = {
  'Claude Desktop': {
    file: 'claude_desktop_config.json (Settings → Developer → Edit Config)',
    token:
      'This file can only start programs, so install this package on your computer too, for its pls command. ' +
      'Put your token in place of YOUR_TOKEN.',
    local: interpreter => mcpServers(stdio(interpreter)),
    remote: root =>
      mcpServers({ command: 'pls', args: ['mcp', '--url', root], env: { PANEL_LIVE_SERVER_TOKEN: 'YOUR_TOKEN' } })
  },
  'Claude Code': {
    file: '.mcp.json in your project',
    token: 'Set JUPYTER_TOKEN to your token in the shell that starts Claude Code.',
    local: interpreter => mcpServers({ type: 'stdio', ...stdio(interpreter) }),
    remote: root => mcpServers({ type: 'http', ...http(root, '${JUPYTER_TOKEN}') })
  },
  Cursor: {
    file: '~/.cursor/mcp.json',
    token: 'Set JUPYTER_TOKEN to your token in the environment that Cursor starts in.',
    local: interpreter => mcpServers(stdio(interpreter)),
    remote: root => mcpServers(http(root, '${env:JUPYTER_TOKEN}'))
  },
  'VS Code': {
    file: '.vscode/mcp.json in your project',
    token: 'VS Code asks for your token the first time, and keeps it.',
    local: interpreter => ({ servers: { [NAME]: { type: 'stdio', ...stdio(interpreter) } } }),
    remote: root => ({
      inputs: [{ id: 'jupyter-token', type: 'promptString', description: 'Jupyter token', password: true }],
      servers: { [NAME]: { type: 'http', ...http(root, '${input:jupyter-token}') } }
    })
  }
} satisfies Record<string, IClient>;
