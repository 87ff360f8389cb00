/** The MCP App: puts the result of `show` in the conversation. */

import { App } from '@modelcontextprotocol/ext-apps';

import { Card, type Shown, showStrip } from './card';
import { followHost } from './host';
import { Live } from './live';
import { Presence } from './presence';
import { Server, textOf } from './server';

function parse(text: string): Partial<Shown> & { status?: string } {
  try {
    return { ...(JSON.parse(text) as object) };
  } catch {
    return {};
  }
}

function main(): void {
  const app = new App({ name: 'Panel Live Server', version: '1' }, { availableDisplayModes: ['inline', 'fullscreen'] });
  const presence = new Presence();
  let live: Live | undefined;

  app.addEventListener('toolresult', ({ content }) => {
    const result = parse(textOf(content));
    if (live) {
      return; // A host may deliver the result again.
    }
    if (result.status !== 'success') {
      // The assistant has the error and will try again, so there is nothing for the user to do.
      return showStrip(result.status === 'retrying' ? 'Refining…' : 'Nothing was shown.');
    }
    const server = new Server(app, result.id!);
    live = new Live(app, server, presence, new Card(app, server, result as Shown));
    void live.run();
  });
  app.addEventListener('toolcancelled', () => live ?? showStrip('Cancelled.'));
  app.addEventListener('hostcontextchanged', () => followHost(app));
  app.onteardown = () => (live?.close(), {});
  void app.connect().then(() => followHost(app));
}

main();
