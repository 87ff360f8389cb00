import { Notification } from '@jupyterlab/apputils';
import { type ISignal, Signal } from '@lumino/signaling';

import { messageOf, quoted, tell } from '../messages';
import { isGone } from '../server/api';
import type { Library } from '../server/library';

const UNDO_MS = 8000;

/** Deletion that can be undone: the server hears of it only when the offer has lapsed. */
export class Trash {
  constructor(private readonly _library: Library) {
    window.addEventListener('pagehide', () => [...this._offers.keys()].forEach(id => void this._delete(id)));
  }

  get changed(): ISignal<this, void> {
    return this._changed;
  }

  has(id: string): boolean {
    return this._hidden.has(id);
  }

  add(id: string, name: string): void {
    if (this.has(id)) {
      return;
    }
    // The timer is ours: a notification's own stops under the pointer, and never starts in silent mode.
    const timer = window.setTimeout(() => void this._delete(id), UNDO_MS);
    const notification = Notification.emit(`Deleted ${quoted(name)}`, 'default', {
      autoClose: false,
      actions: [{ label: 'Undo', displayType: 'accent', callback: () => this._undo(id) }]
    });
    this._offers.set(id, { timer, notification });
    this._hidden.add(id);
    this._changed.emit();
  }

  /** Take back the latest deletion that still can be. */
  undoLast(): void {
    const id = [...this._offers.keys()].at(-1);
    if (id) {
      this._undo(id);
    }
  }

  get canUndo(): boolean {
    return this._offers.size > 0;
  }

  private _undo(id: string): void {
    if (this._withdrawOffer(id)) {
      this._reveal(id);
    }
  }

  private async _delete(id: string): Promise<void> {
    this._withdrawOffer(id);
    try {
      await this._library.api.delete(id);
    } catch (error) {
      if (!isGone(error)) {
        this._reveal(id);
        return tell('error', `The snippet was not deleted. ${messageOf(error)}`);
      }
    }
    this._library.announce({ action: 'deleted', id });
  }

  private _withdrawOffer(id: string): boolean {
    const offer = this._offers.get(id);
    if (offer) {
      window.clearTimeout(offer.timer);
      Notification.dismiss(offer.notification);
    }
    return this._offers.delete(id);
  }

  private _reveal(id: string): void {
    this._hidden.delete(id);
    this._changed.emit();
  }

  private readonly _offers = new Map<string, { timer: number; notification: string }>();
  private readonly _hidden = new Set<string>();
  private readonly _changed = new Signal<this, void>(this);
}
