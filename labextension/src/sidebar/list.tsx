import * as React from 'react';

import type { Api } from '../server/api';
import { Card, type ICardActions } from './card';
import type { Feed } from './feed';
import { useNear, useNow } from './hooks';

interface IProps {
  api: Api;
  feed: Feed;
  actions: ICardActions;
  /** Called when the keyboard leaves the list at its top. */
  onLeave: () => void;
}

export function List({ api, feed, actions, onLeave }: IProps): JSX.Element {
  const now = useNow();
  const { entries, selected } = feed;

  const onKeyDown = (event: React.KeyboardEvent<HTMLElement>) => {
    const cards = [...event.currentTarget.children] as HTMLElement[];
    const from = cards.findIndex(card => card.contains(event.target as Node));
    const columns = getComputedStyle(event.currentTarget).gridTemplateColumns.split(' ').length;
    const to = step(event.key, from, columns, cards.length);
    if (to === undefined) {
      return;
    }
    event.preventDefault();
    if (to < 0) {
      onLeave();
    } else {
      cards[Math.min(to, cards.length - 1)].focus();
    }
  };

  return (
    <div className="pls-List">
      <div className="pls-List-cards" role="listbox" aria-label="Visualizations" onKeyDown={onKeyDown}>
        {entries.map(entry => (
          <Card
            key={entry.id}
            api={api}
            actions={actions}
            entry={entry}
            now={now}
            selected={entry === selected}
            tabStop={entry === (selected ?? entries[0])}
          />
        ))}
      </div>
      {/* The key makes it look again after each page, which may not have filled the view. */}
      {feed.hasMore && !feed.error && <More key={entries.length} feed={feed} />}
    </div>
  );
}

function More({ feed }: { feed: Feed }): JSX.Element {
  const ref = React.useRef<HTMLDivElement>(null);
  const near = useNear(ref);
  React.useEffect(() => void (near && feed.loadMore()), [near, feed]);
  return (
    <div className="pls-List-more" ref={ref}>
      Loading…
    </div>
  );
}

/** The index that a key leads to in a grid of cards. */
function step(key: string, from: number, columns: number, count: number): number | undefined {
  return {
    ArrowDown: from + columns,
    ArrowUp: from - columns,
    ArrowRight: from + 1,
    ArrowLeft: Math.max(0, from - 1),
    PageDown: from + 4 * columns,
    PageUp: Math.max(0, from - 4 * columns),
    Home: 0,
    End: count - 1
  }[key];
}
