import { VDomModel } from '@jupyterlab/ui-components';
import { Debouncer } from '@lumino/polling';

import { messageOf } from '../messages';
import type { ISnippet } from '../server/api';
import type { IChange, Library } from '../server/library';
import type { Trash } from './trash';

const PAGE = 30;
const SETTLE_MS = 100;

/** A snippet in the list. `revision` goes up with each change, since a new thumbnail has the old address. */
export type Entry = ISnippet & { revision?: number };

/**
 * The part of the server's list that has been scrolled to.
 *
 * It is kept a prefix of that list, so its length is the next page's offset whatever was added or deleted meanwhile.
 */
export class Feed extends VDomModel {
  /** The query that `entries` answer, or null before the first answer. */
  answered: string | null = null;
  hasMore = false;
  error = '';

  constructor(
    private readonly _library: Library,
    private readonly _trash: Trash
  ) {
    super();
    _library.changed.connect((_, change) => this._onChange(change));
    _trash.changed.connect(() => this.stateChanged.emit());
  }

  get entries(): Entry[] {
    return this._entries.filter(({ id }) => !this._trash.has(id));
  }

  get selected(): Entry | undefined {
    return this.entries.find(({ id }) => id === this._selectedId);
  }

  select(id: string): void {
    if (id !== this._selectedId) {
      this._selectedId = id;
      this.stateChanged.emit();
    }
  }

  search(query: string): void {
    this._query = query.trim();
    void this._soon.invoke();
  }

  /** Read the first page again. Later pages stay if they still follow on from it. */
  refresh(): Promise<void> {
    return this._inTurn(async () => {
      const query = this._query;
      const { snippets, next_offset } = await this._library.api.list(query, 0, PAGE);
      const known = query === this.answered ? this._entries : [];
      const joint = next_offset === null ? -1 : known.findIndex(({ id }) => id === snippets.at(-1)?.id);
      const rest = joint < 0 ? [] : known.slice(joint + 1);
      const revised = snippets.map(each => ({ ...known.find(({ id }) => id === each.id), ...each }));
      this._entries = distinct([...revised, ...rest]);
      this.hasMore = rest.length ? this.hasMore : next_offset !== null;
      this.answered = query;
    });
  }

  loadMore(): Promise<void> {
    const offset = this._entries.length;
    return this._inTurn(async () => {
      if (this.hasMore && offset === this._entries.length) {
        const { snippets, next_offset } = await this._library.api.list(this.answered ?? '', offset, PAGE);
        this._entries = distinct([...this._entries, ...snippets]);
        this.hasMore = next_offset !== null;
        if (this.hasMore && offset === this._entries.length) {
          this.answered = null; // A whole page was added unannounced, so this is no prefix any more.
          void this.refresh();
        }
      }
    });
  }

  private _onChange({ action, id }: IChange): void {
    if (action === 'added') {
      // Until the sidebar has been opened, it asks nothing of the server.
      if (this._asked) {
        void this._soon.invoke();
      }
    } else if (action === 'deleted') {
      void this._inTurn(() => void (this._entries = this._entries.filter(each => each.id !== id)), false);
    } else if (this._asked) {
      void this._inTurn(() => this._update(id), false);
    }
  }

  private async _update(id: string): Promise<void> {
    const old = this._entries.find(each => each.id === id);
    // If this fails the card stays as it was. The usual cause is a deletion, whose news follows.
    const snippet = old && (await this._library.api.get(id).catch(() => null));
    if (snippet) {
      const entry = { ...snippet, revision: (old.revision ?? 0) + 1 };
      this._entries = this._entries.map(each => (each === old ? entry : each));
    }
  }

  /** Changes to the list are made one at a time, so that a slow answer cannot overwrite a newer one. */
  private _inTurn(work: () => Promise<void> | void, readsList = true): Promise<void> {
    this._asked ||= readsList;
    this._queue = this._queue.then(async () => {
      try {
        await work();
        this.error = readsList ? '' : this.error;
      } catch (error) {
        this.error = messageOf(error);
      }
      this.stateChanged.emit();
    });
    return this._queue;
  }

  private _entries: Entry[] = [];
  private _query = '';
  private _selectedId = '';
  private _asked = false;
  private _queue = Promise.resolve();
  private readonly _soon = new Debouncer(() => void this.refresh(), SETTLE_MS);
}

function distinct(entries: Entry[]): Entry[] {
  const seen = new Set<string>();
  return entries.filter(({ id }) => !seen.has(id) && seen.add(id));
}
