const MARGIN = 10;
const MIN = 40;
const MAX = 4000;
const ECHO_MS = 1000;

/** Decides an output's height from what its page reports. */
export class Height {
  constructor(private readonly _initial: number) {
    this._value = _initial;
  }

  /** Null says that the content fills the frame, which is no reason to change it. */
  fit(content: number | null): number {
    if (this._stretches) {
      return this._value;
    }
    const change = content === null ? 0 : Math.min(MAX, Math.max(MIN, content + MARGIN)) - this._value;
    // Content that is as far from the edge after a resize as before follows the frame, and would be chased for ever.
    this._stretches = change !== 0 && change === this._last.change && Date.now() - this._last.time < ECHO_MS;
    this._last = { change, time: Date.now() };
    this._value = this._stretches ? this._initial : this._value + change;
    return this._value;
  }

  private _value: number;
  private _stretches = false;
  private _last = { change: 0, time: 0 };
}
