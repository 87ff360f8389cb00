/**
 * The second way to draw: the page, its files and its socket come through the App's tool.
 *
 * The page gets an inline frame, which loads nothing and inherits the host's policy. Its origin is its own,
 * so a script hidden in someone's data cannot speak to the host as the App.
 */

import type { Attempt } from './attempt';
import { toText } from './bytes';
import { Connection } from './connection';
import type { FromGuest, ToGuest } from './messages';
import type { Presence } from './presence';
import type { Server } from './server';
import type { Stage } from './stage';

/** `guest/main.ts`, bundled. */
declare const GUEST_SCRIPT: string;

const SANDBOX = 'allow-scripts allow-forms allow-downloads allow-modals allow-popups allow-popups-to-escape-sandbox';

/** Bokeh's callbacks, Panel's templates and most plotting libraries compile code as they run. */
export function canTunnel(): boolean {
  try {
    return window.eval('true') === true;
  } catch {
    return false;
  }
}

export class Tunnel {
  private readonly channel = new MessageChannel();
  private connection?: Connection;
  private connected = false;

  constructor(
    private readonly server: Server,
    private readonly presence: Presence,
    private readonly attempt: Attempt,
    private readonly on: { blocked(): void; link(url: string): void }
  ) {}

  async draw(stage: Stage): Promise<void> {
    const page = await this.server.call('page');
    const html = toText(await this.server.unpack(page));
    const frame = document.createElement('iframe');
    frame.setAttribute('sandbox', SANDBOX);
    frame.srcdoc = `<!DOCTYPE html><script>${GUEST_SCRIPT}</script>`;
    frame.addEventListener('load', () => frame.contentWindow?.postMessage(html, '*', [this.channel.port2]), {
      once: true
    });
    this.channel.port1.onmessage = ({ data }: MessageEvent<FromGuest>) =>
      this.serve(data, page.run).catch(this.attempt.end);
    this.attempt.onEnd(() => this.channel.port1.close());
    stage.mount(frame, this.attempt);
  }

  private async serve(request: FromGuest, run: string): Promise<void> {
    switch (request.kind) {
      case 'file':
        return this.tell({ ...request, bytes: await this.server.file(request.name).catch(() => null) });
      case 'connect':
        return this.connected ? undefined : this.connect(run);
      case 'frames':
        return this.connection?.send(request.frames);
      case 'blocked':
        return this.on.blocked();
      case 'link':
        // Only for a click, which the browser makes known to the frames around the page too.
        return /^https?:/.test(request.url) && navigator.userActivation.isActive
          ? this.on.link(request.url)
          : undefined;
      case 'left':
        return this.attempt.end('lost');
      case 'failed':
        return this.attempt.end('unsupported');
    }
  }

  private async connect(run: string): Promise<void> {
    this.connected = true;
    const { tunnel } = await this.server.call('connect', { name: run });
    if (!tunnel) {
      return this.attempt.end('lost');
    }
    const connection = (this.connection = new Connection(this.server, tunnel));
    this.attempt.onEnd(() => connection.close());
    const { signal, end } = this.attempt;
    end(await connection.listen(this.presence, signal, frames => this.tell({ kind: 'frames', frames })));
  }

  private tell(message: ToGuest): void {
    this.channel.port1.postMessage(message);
  }
}
