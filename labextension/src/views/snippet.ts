import { type ISignal, Signal } from '@lumino/signaling';

import type { ISnippet } from '../server/api';
import type { IChange, Library } from '../server/library';
import { LiveFrame } from './frame';

/** A live frame that follows what happens to its snippet. */
export class SnippetView extends LiveFrame {
  /** Null until the server has answered. */
  snippet: ISnippet | null = null;

  constructor(
    private readonly _library: Library,
    readonly snippetId: string
  ) {
    super(_library.api, snippetId);
    /* eslint-disable @typescript-eslint/unbound-method -- Lumino binds a slot to its second argument. */
    _library.changed.connect(this._onChange, this);
    this.stateChanged.connect(this._onState, this);
    /* eslint-enable @typescript-eslint/unbound-method */
  }

  get snippetChanged(): ISignal<this, ISnippet> {
    return this._snippetChanged;
  }

  private _onState(): void {
    if (this.state === 'arrived') {
      void this._read();
    }
  }

  private _onChange(_: Library, { action, id }: IChange): void {
    if (id !== this.snippetId) {
      return;
    } else if (action === 'deleted') {
      this.markDeleted();
    } else {
      void this._read();
    }
  }

  private async _read(): Promise<void> {
    const turn = ++this._reads;
    // The frame says for itself when the snippet or the server is gone.
    const snippet = await this._library.api.get(this.snippetId).catch(() => null);
    if (!snippet || turn !== this._reads || this.isDisposed) {
      return;
    }
    // A live page follows a re-run through its socket. The page that shows a traceback has none.
    const ranAgain = this.snippet?.status === 'error' && this.snippet.seed !== snippet.seed;
    this.snippet = snippet;
    this._snippetChanged.emit(snippet);
    if (ranAgain && this.state !== 'drawn') {
      this.reload();
    }
  }

  private _reads = 0;
  private readonly _snippetChanged = new Signal<this, ISnippet>(this);
}
