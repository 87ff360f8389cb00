import type { ServiceManager } from '@jupyterlab/services';
import { Token } from '@lumino/coreutils';
import { type ISignal, Signal } from '@lumino/signaling';

import { Api } from './api';

const EVENT_SCHEMA = 'https://events.jupyter.org/panel_live_server/snippet/v1';

export interface IChange {
  action: 'added' | 'changed' | 'deleted';
  id: string;
}

/** The server's snippets: the way to ask about them, and the news of them. */
export class Library {
  readonly api: Api;

  constructor(services: ServiceManager.IManager) {
    this.api = new Api(services.serverSettings);
    services.events.stream.connect((_, event) => {
      if (event.schema_id === EVENT_SCHEMA) {
        this.announce(event as unknown as IChange);
      }
    });
  }

  /** The same change may be told twice. */
  get changed(): ISignal<this, IChange> {
    return this._changed;
  }

  /** Tell of a change made from this page, which must show even while the event socket is down. */
  announce(change: IChange): void {
    this._changed.emit(change);
  }

  private readonly _changed = new Signal<this, IChange>(this);
}

export const ILibrary = new Token<Library>('jupyter-panel-live-server:ILibrary');
