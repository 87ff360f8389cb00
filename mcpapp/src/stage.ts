/** Where the visualization is: its picture, and then its page, at the chosen zoom and a height that fits. */

import type { Attempt } from './attempt';
import { type Bytes, toBase64 } from './bytes';
import type { PageNews } from './messages';

/** For a page that takes whatever height it is given, as a template does. */
const DEFAULT_HEIGHT = 520;
const MAX_HEIGHT = 900;
const MIN_HEIGHT = 48;
const MARGIN = 8;

export class Stage {
  onDrawn = (): void => undefined;
  private zoom = 1;
  private contentHeight?: number;

  constructor(
    private readonly element: HTMLElement,
    private readonly picture: HTMLImageElement,
    private readonly title: string
  ) {
    picture.alt = `A picture of ${title}`;
    picture.onload = () => this.layOut();
  }

  setZoom(percent: number): void {
    this.zoom = percent / 100;
    this.layOut();
  }

  showPicture(png: Bytes): void {
    Object.assign(this.picture, { src: `data:image/png;base64,${toBase64(png)}`, hidden: false });
  }

  /** The frame takes the picture's place once its page has drawn, and until the attempt ends. */
  mount(frame: HTMLIFrameElement, attempt: Attempt, onArrival?: () => void): void {
    const heed = ({ source, data }: MessageEvent<PageNews | null>) => {
      if (!source || source !== frame.contentWindow) {
        return;
      }
      if (data?.pls === 'page') {
        onArrival?.();
      } else if (data?.pls === 'drawn') {
        this.fit(data.height, frame.clientHeight);
        this.reveal();
      } else if (data?.pls === 'reloading') {
        attempt.end('lost'); // Its key may have expired.
      }
    };
    addEventListener('message', heed, { signal: attempt.signal });
    frame.title = this.title;
    this.element.append(frame);
    attempt.onEnd(() => {
      frame.remove();
      this.element.classList.remove('live');
    });
  }

  private reveal(): void {
    if (!this.element.classList.contains('live')) {
      this.element.classList.add('live');
      this.onDrawn();
    }
  }

  private fit(content: PageNews['height'], given: number): void {
    // Content that stretches ends just short of any height. To follow it would be to grow for ever.
    if (typeof content === 'number' && (content > given || content < given - 3 * MARGIN)) {
      this.contentHeight = content + MARGIN;
      this.layOut();
    }
  }

  private layOut(): void {
    const wanted = this.contentHeight ? Math.ceil(this.contentHeight * this.zoom) : DEFAULT_HEIGHT;
    this.element.style.setProperty('--zoom', String(this.zoom));
    this.element.style.setProperty('--height', `${Math.max(MIN_HEIGHT, Math.min(MAX_HEIGHT, wanted))}px`);
    this.picture.style.width = `${this.picture.naturalWidth * this.zoom}px`;
  }
}
