/** Why a live view is no longer shown. */
export type Ending = 'away' | 'lost' | 'stopped' | 'unsupported' | 'closed' | Error;

/** One try at a live view. Whatever it starts is tied to `signal`, and goes when it ends. */
export class Attempt {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  readonly ended = new Promise<Ending>(resolve => this.onEnd(() => resolve(this.signal.reason as Ending)));

  readonly end = (ending: Ending): void => this.controller.abort(ending);

  onEnd(callback: () => void): void {
    if (this.signal.aborted) {
      callback();
    } else {
      this.signal.addEventListener('abort', callback);
    }
  }
}
