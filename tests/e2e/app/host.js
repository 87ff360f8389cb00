// A chat host, as far as an App can tell: the SDK's bridge, a real MCP client, and a sandboxed frame with a policy.

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { AppBridge, getToolUiResourceUri, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

// Stricter than real hosts: no `blob:` or `data:` for scripts, styles or fonts.
const policy = ({ frames, evals }, declared) =>
  `default-src 'none'; script-src 'unsafe-inline' ${evals ? "'unsafe-eval'" : ""}; style-src 'unsafe-inline';` +
  ` img-src data:; frame-src ${frames ? declared.frameDomains.join(" ") : "'none'"}`;

const info = { name: "Simulated chat", version: "1" };
const client = new Client(info);
const connected = client.connect(new StreamableHTTPClientTransport(new URL("mcp", location.href)));
const heard = (window.heard = { contexts: [], links: [] });
const bridges = (window.bridges = []);

window.setTheme = (theme) => {
  document.documentElement.style.colorScheme = theme;
  for (const bridge of bridges) bridge.sendHostContextChange({ theme });
};

window.addApp = async (result, allowed) => {
  await connected;
  const show = (await client.listTools()).tools.find(({ name }) => name === "show");
  const [resource] = (await client.readResource({ uri: getToolUiResourceUri(show) })).contents;
  const frame = document.createElement("iframe");
  frame.sandbox = "allow-scripts allow-forms";
  document.body.append(frame);

  const capabilities = { serverTools: {}, openLinks: {}, ...(allowed.context && { updateModelContext: { text: {} } }) };
  const hostContext = { theme: "light", displayMode: "inline", availableDisplayModes: ["inline", "fullscreen"] };
  const bridge = new AppBridge(client, info, capabilities, { hostContext });
  bridge.oninitialized = () => bridge.sendToolInput({ arguments: {} }).then(() => bridge.sendToolResult(result));
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  bridge.onopenlink = async ({ url }) => (heard.links.push(url), {});
  bridge.onupdatemodelcontext = async ({ content }) => (heard.contexts.push(content[0].text), {});
  bridge.onrequestdisplaymode = async ({ mode }) => {
    frame.className = mode;
    await bridge.sendHostContextChange({ displayMode: mode });
    return { mode };
  };
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  bridges.push(bridge);
  const meta = `<meta http-equiv="Content-Security-Policy" content="${policy(allowed, resource._meta.ui.csp)}">`;
  frame.srcdoc = resource.text.replace("<head>", `<head>${meta}`);
  return bridges.length - 1;
};
