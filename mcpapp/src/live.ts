/** Keeps a visualization alive by the best way that works, for as long as someone looks at it. */

import type { App } from '@modelcontextprotocol/ext-apps';

import { Attempt, type Ending } from './attempt';
import type { Card } from './card';
import { reportControls } from './context';
import { drawInFrame } from './frame';
import type { Presence } from './presence';
import { Gone, type Server } from './server';
import { canTunnel, Tunnel } from './tunnel';

/** A view holds its kernel. Letting go loses nothing, since the widgets' state is in the kernel. */
const LET_GO_AFTER_MS = 30_000;
const BLOCKED = 'Parts of this need the internet, which this chat blocks. Open it in a browser.';
const SLOW_MS = 20_000;
const QUICK_LOSS_MS = 10_000;
const MAX_QUICK_LOSSES = 3;

export class Live {
  private attempt?: Attempt;
  private closed = false;
  private framesFail = false;

  constructor(
    private readonly app: App,
    private readonly server: Server,
    private readonly presence: Presence,
    private readonly card: Card
  ) {}

  async run(): Promise<void> {
    let quickLosses = 0;
    for (await this.presence.onScreen(); !this.closed; await this.presence.onScreen()) {
      const started = performance.now();
      const ending = await this.show();
      quickLosses = performance.now() - started < QUICK_LOSS_MS ? quickLosses + 1 : 0;
      if (ending === 'closed') {
        return;
      }
      if (ending instanceof Gone) {
        return this.card.replaceWith(ending.message);
      }
      if (ending === 'unsupported') {
        this.card.say('This chat can show only a picture. The live view is at', { link: true });
        return this.showPicture(); // The first may have been the thumbnail of a snippet that was not running.
      }
      if (ending !== 'away' && (ending !== 'lost' || quickLosses > MAX_QUICK_LOSSES)) {
        await this.card.offerRetry(explain(ending));
        quickLosses = 0;
      }
    }
  }

  close(): void {
    this.closed = true;
    this.attempt?.end('closed');
  }

  private show(): Promise<Ending> {
    const attempt = (this.attempt = new Attempt());
    this.card.say('Starting the live view…');
    void this.showPicture();
    this.presence.whenAway(LET_GO_AFTER_MS, attempt.signal, () => attempt.end('away'));
    this.draw(attempt).catch(attempt.end);
    return attempt.ended;
  }

  private async draw(attempt: Attempt): Promise<void> {
    const { frame, failed } = await this.server.call('open');
    if (!frame) {
      throw new Error(`Its code no longer runs: ${failed}`);
    }
    let blocked = false;
    const settle = () => this.card.say(blocked ? BLOCKED : '');
    const { stage } = this.card;
    const slow = setTimeout(
      () => this.card.say('The live view is slow to start. It is also at', { link: true }),
      SLOW_MS
    );
    attempt.onEnd(() => clearTimeout(slow));
    let drawn = false;
    stage.onDrawn = () => {
      drawn = true;
      clearTimeout(slow);
      settle();
      void reportControls(this.app, this.server, this.presence, attempt.signal);
    };
    const tunnelling = canTunnel();
    if (!(tunnelling && this.framesFail) && (await drawInFrame(frame, stage, attempt, tunnelling))) {
      // A proxy may let the page through and not its socket.
      return attempt.onEnd(() => (this.framesFail = !drawn && attempt.signal.reason === 'lost'));
    }
    if (!tunnelling || attempt.signal.aborted) {
      return attempt.end('unsupported');
    }
    this.framesFail = true;
    await new Tunnel(this.server, this.presence, attempt, {
      blocked: () => ((blocked = true), settle()),
      link: url => void this.app.openLink({ url })
    }).draw(stage);
  }

  private async showPicture(): Promise<void> {
    try {
      const png = await this.server.unpack(await this.server.call('picture'));
      if (png.length) {
        this.card.stage.showPicture(png);
      }
    } catch {
      // The live view's own calls meet the same trouble, and report it.
    }
  }
}

function explain(ending: 'lost' | 'stopped' | Error): string {
  if (ending instanceof Error) {
    return `The live view is not available. ${ending.message}`;
  }
  return ending === 'stopped' ? 'This visualization was stopped.' : 'The connection keeps being lost.';
}
