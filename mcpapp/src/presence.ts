/** Whether anyone can see the App. A long chat holds many, and only those on screen may cost anything. */
export class Presence extends EventTarget {
  visible = false;

  constructor() {
    super();
    let intersecting = false;
    const update = () => {
      this.visible = intersecting && !document.hidden;
      this.dispatchEvent(new Event('change'));
    };
    new IntersectionObserver(entries => {
      intersecting = entries.at(-1)!.isIntersecting;
      update();
    }).observe(document.body);
    document.addEventListener('visibilitychange', update);
  }

  async onScreen(): Promise<void> {
    while (!this.visible) {
      await new Promise(resolve => this.addEventListener('change', resolve, { once: true }));
    }
  }

  /** Calls back when the App has been out of sight for this long without a break. */
  whenAway(ms: number, signal: AbortSignal, callback: () => void): void {
    let timer: number | undefined;
    const update = () => {
      if (this.visible) {
        clearTimeout(timer);
        timer = undefined;
      } else {
        timer ??= setTimeout(callback, ms);
      }
    };
    this.addEventListener('change', update, { signal });
    signal.addEventListener('abort', () => clearTimeout(timer));
    update();
  }
}
