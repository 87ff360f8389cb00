import { ellipsesIcon } from '@jupyterlab/ui-components';
import * as React from 'react';

import { type Api, nameOf } from '../server/api';
import { ageOf, exactly } from './age';
import type { Entry } from './feed';
import { Thumbnail } from './thumbnail';

const STATUS = { success: 'Ready', pending: 'Pending', error: 'Failed' };

export interface ICardActions {
  select(id: string): void;
  open(entry: Entry): void;
  showMenu(entry: Entry, x: number, y: number): void;
}

interface IProps {
  api: Api;
  actions: ICardActions;
  entry: Entry;
  now: number;
  selected: boolean;
  /** The list is a single stop for the Tab key. */
  tabStop: boolean;
}

export const Card = React.memo(function Card({ api, actions, entry, now, selected, tabStop }: IProps) {
  const name = nameOf(entry);
  const age = ageOf(entry.created_at, now);
  const status = STATUS[entry.status] ?? entry.status;

  const showMenu = (event: React.MouseEvent) => {
    event.preventDefault();
    event.stopPropagation();
    // A menu opened from the keyboard has no pointer to go by.
    const { left, bottom } = event.currentTarget.getBoundingClientRect();
    actions.showMenu(entry, event.clientX || left, event.clientY || bottom);
  };

  return (
    <div
      className="pls-Card"
      role="option"
      aria-selected={selected}
      aria-label={`${name}, ${status}, ${age}`}
      data-status={entry.status}
      tabIndex={tabStop ? 0 : -1}
      title={[name, entry.description.slice(0, 500)].filter(Boolean).join('\n')}
      onFocus={() => actions.select(entry.id)}
      onClick={() => actions.open(entry)}
      onContextMenu={showMenu}
    >
      <Thumbnail api={api} entry={entry} />
      <div className="pls-Card-name">{name}</div>
      <div className="pls-Card-facts">
        <span className="pls-Card-status">{status}</span>
        <time title={exactly(entry.created_at)}>{age}</time>
      </div>
      <button className="pls-Card-menu" title="Actions" tabIndex={-1} onClick={showMenu}>
        <ellipsesIcon.react tag="span" />
      </button>
    </div>
  );
});
