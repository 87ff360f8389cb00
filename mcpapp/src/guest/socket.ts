/** The WebSocket that Bokeh is given. It is never seen to close: the App draws a new page instead. */

import type { Frame, FromGuest } from '../messages';

/** Returns the function that hands the kernel's frames to Bokeh. */
export function replaceSocket(tell: (message: FromGuest) => void): (frame: Frame) => void {
  const Native = WebSocket;
  let deliver: (frame: Frame) => void = () => undefined;

  class StandIn extends EventTarget {
    static readonly CONNECTING = 0;
    static readonly OPEN = 1;
    static readonly CLOSING = 2;
    static readonly CLOSED = 3;

    readyState: number = StandIn.CONNECTING;
    onopen?: (event: Event) => void;
    onmessage?: (event: MessageEvent) => void;
    private readonly unsent: Frame[] = [];

    constructor(url: string, protocols?: string | string[]) {
      super();
      if (protocols?.[0] !== 'bokeh') {
        return new Native(url, protocols) as unknown as StandIn;
      }
      this.addEventListener('open', event => this.onopen?.(event));
      this.addEventListener('message', event => this.onmessage?.(event as MessageEvent));
      deliver = data => {
        if (this.readyState === StandIn.CONNECTING) {
          this.readyState = StandIn.OPEN;
          this.dispatchEvent(new Event('open'));
        }
        this.dispatchEvent(new MessageEvent('message', { data }));
      };
      tell({ kind: 'connect' });
    }

    send(data: Frame | ArrayBufferView<ArrayBuffer>): void {
      const frame = ArrayBuffer.isView(data)
        ? data.buffer.slice(data.byteOffset, data.byteOffset + data.byteLength)
        : data;
      // The frames of a message are sent in one go, and should travel in one call.
      if (this.unsent.push(frame) === 1) {
        queueMicrotask(() => tell({ kind: 'frames', frames: this.unsent.splice(0) }));
      }
    }

    close(): void {
      this.readyState = StandIn.CLOSED;
    }
  }

  Object.assign(window, { WebSocket: StandIn });
  return frame => deliver(frame);
}
