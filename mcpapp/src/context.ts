/** Tells the assistant how the user has left the widgets, where the host takes such context. */

import type { App } from '@modelcontextprotocol/ext-apps';

import type { Presence } from './presence';
import type { Server } from './server';

const PAUSE_AFTER_FAILURE_MS = 30_000;

export async function reportControls(app: App, server: Server, presence: Presence, signal: AbortSignal): Promise<void> {
  if (!app.getHostCapabilities()?.updateModelContext) {
    return;
  }
  let since = 0;
  let reported = '';
  for (await presence.onScreen(); !signal.aborted; await presence.onScreen()) {
    try {
      const answer = await server.call('controls', { since });
      if (answer.controls && answer.controls !== reported) {
        const text = `The user has set the controls of snippet ${server.id} to:\n${answer.controls}`;
        await app.updateModelContext({ content: [{ type: 'text', text }] });
        reported = answer.controls;
      }
      since = answer.since;
    } catch {
      // The view is of use without this, as on a server that has no browser to read the controls with.
      await new Promise(resolve => setTimeout(resolve, PAUSE_AFTER_FAILURE_MS));
    }
  }
}
