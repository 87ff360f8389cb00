import { type ISignal, Signal } from '@lumino/signaling';
import { Widget } from '@lumino/widgets';

import { messageOf } from '../messages';
import { type Api, isGone } from '../server/api';

/** How long after a frame's `load` its page may take to say that it has arrived. */
const GREETING_MS = 2000;
/** A key this young is good for the reload that a page makes by itself. */
const FRESH_KEY_MS = 60_000;
/** A frame that is only scrolled past, or in view while its notebook is laid out, is not loaded. */
const IN_VIEW_MS = 80;

/** `arrived` is any page of ours, such as one that says the code is running or has failed. */
export type FrameState = 'waiting' | 'arrived' | 'drawn' | 'failed';

/** A snippet's live page. It loads when first seen, so that a hidden tab or a distant output wakes no kernel. */
export class LiveFrame extends Widget {
  state: FrameState = 'waiting';

  constructor(
    private readonly _api: Api,
    private readonly _snippetId: string
  ) {
    super();
    this.addClass('pls-Frame');
    this._setState('waiting');
    this._observer.observe(this.node);
    window.addEventListener('message', this._onMessage);
  }

  get stateChanged(): ISignal<this, void> {
    return this._stateChanged;
  }

  /** The height of the page's content, or null if it fills the frame. */
  get measured(): ISignal<this, number | null> {
    return this._measured;
  }

  /** Load the page again, when it is next in view. */
  reload(): void {
    this._clear();
    this._setState('waiting');
    this._observer.observe(this.node);
  }

  markDeleted(): void {
    this._fail('This visualization has been deleted, or is kept on another server.');
  }

  override dispose(): void {
    this._clear();
    window.removeEventListener('message', this._onMessage);
    super.dispose();
  }

  private _onSeen(inView: boolean): void {
    this._stopTimer();
    if (inView) {
      this._timer = window.setTimeout(() => void this._load(), IN_VIEW_MS);
    }
  }

  private async _load(): Promise<void> {
    this._observer.disconnect();
    this._stopTimer();
    const iframe = (this._iframe = document.createElement('iframe'));
    try {
      iframe.src = await this._api.frameUrl(this._snippetId);
    } catch (error) {
      if (iframe === this._iframe) {
        return isGone(error) ? this.markDeleted() : this._fail(messageOf(error), true);
      }
    }
    if (iframe === this._iframe) {
      this._keyTime = Date.now();
      iframe.title = 'Live visualization';
      iframe.allow = 'fullscreen *; clipboard-write *';
      iframe.addEventListener('load', () => this._expectGreeting());
      this.node.replaceChildren(iframe);
    }
  }

  /** A browser does not tell of a frame that it refused. The silence of the page does. */
  private _expectGreeting(): void {
    window.clearTimeout(this._timer);
    if (this._greeted) {
      this._greeted = false;
      return;
    }
    this._timer = window.setTimeout(() => {
      if (this._keyIsOld) {
        this.reload(); // A frame that is moved, as its cell is, loads its old address again.
      } else {
        this._fail('The browser or a proxy did not allow the visualization to be shown here.', true);
      }
    }, GREETING_MS);
  }

  private readonly _onMessage = ({ source, data }: MessageEvent<{ pls?: string; height?: unknown } | null>) => {
    if (!source || source !== this._iframe?.contentWindow) {
      return;
    }
    if (data?.pls === 'page') {
      // A small page's greeting can come after its `load`.
      this._greeted = !this._timer;
      this._stopTimer();
      this._setState('arrived');
    } else if (data?.pls === 'drawn') {
      this._setState('drawn');
      this._measured.emit(Number.isFinite(data.height) ? (data.height as number) : null);
    } else if (data?.pls === 'reloading' && this._keyIsOld) {
      // With a fresh key the page is left to itself: it counts its quick reloads, and stops after a few.
      this.reload();
    }
  };

  private get _keyIsOld(): boolean {
    return Date.now() - this._keyTime > FRESH_KEY_MS;
  }

  private _fail(problem: string, mayExist = false): void {
    this._clear();
    const notice = Object.assign(document.createElement('div'), { className: 'pls-Notice', role: 'status' });
    notice.append(Object.assign(document.createElement('p'), { textContent: problem }));
    if (mayExist) {
      const link = { textContent: 'Open it in a browser tab', href: this._api.link(this._snippetId), target: '_blank' };
      const retry = { textContent: 'Try again', className: 'jp-mod-styled jp-mod-reject', onclick: () => this.reload() };
      notice.append(Object.assign(document.createElement('a'), link));
      notice.append(Object.assign(document.createElement('button'), retry));
    }
    this.node.append(notice);
    this._setState('failed');
  }

  private _clear(): void {
    this._observer.disconnect();
    this._stopTimer();
    this._greeted = false;
    this._iframe = null;
    this.node.replaceChildren();
  }

  private _stopTimer(): void {
    window.clearTimeout(this._timer);
    this._timer = 0;
  }

  private _setState(state: FrameState): void {
    this.state = this.node.dataset.state = state;
    this._stateChanged.emit();
  }

  private _iframe: HTMLIFrameElement | null = null;
  private _greeted = false;
  private _keyTime = 0;
  private _timer = 0;
  private readonly _stateChanged = new Signal<this, void>(this);
  private readonly _measured = new Signal<this, number | null>(this);
  private readonly _observer = new IntersectionObserver(seen => this._onSeen(seen.at(-1)!.isIntersecting));
}
