import { Button, CommandToolbarButtonComponent, InputGroup, searchIcon, VDomRenderer } from '@jupyterlab/ui-components';
import type { CommandRegistry } from '@lumino/commands';
import type { Message } from '@lumino/messaging';
import * as React from 'react';

import { CommandIDs } from '../commands/ids';
import { showMenu } from '../commands/menu';
import { chartIcon } from '../icons';
import { quoted } from '../messages';
import type { Api } from '../server/api';
import type { ICardActions } from './card';
import type { Feed } from './feed';
import { List } from './list';

const TOOLBAR = [CommandIDs.add, CommandIDs.connect, CommandIDs.feed, CommandIDs.refresh];

export class Sidebar extends VDomRenderer<Feed> {
  constructor(
    feed: Feed,
    private readonly _api: Api,
    private readonly _commands: CommandRegistry
  ) {
    super(feed);
    this.id = 'panel-live-server-sidebar';
    this.title.icon = chartIcon;
    this.title.caption = 'Panel Live Server';
    this.addClass('pls-Sidebar');
    this.node.setAttribute('role', 'region');
    this.node.setAttribute('aria-label', this.title.caption);
    // Events that were sent while the computer slept, or the server was down, are lost.
    document.addEventListener('visibilitychange', () => !document.hidden && this.isVisible && void feed.refresh());
  }

  focusSearch(): void {
    this.node.querySelector('input')?.focus();
  }

  /** If a card has the focus, hand it to a neighbour, so that the keyboard keeps its place when the card goes. */
  leaveCard(): void {
    const card = this.node.querySelector('.pls-Card:focus-within');
    ((card?.nextElementSibling ?? card?.previousElementSibling) as HTMLElement | null)?.focus();
  }

  protected override onAfterShow(message: Message): void {
    super.onAfterShow(message);
    void this.model.refresh();
  }

  protected override onActivateRequest(): void {
    void Promise.resolve(this.renderPromise).then(() => this.focusSearch());
  }

  protected override render(): JSX.Element {
    const feed = this.model;
    return (
      <>
        <header className="pls-Sidebar-header">
          <h2>Visualizations</h2>
          {TOOLBAR.map(id => (
            <CommandToolbarButtonComponent key={id} commands={this._commands} id={id} label="" />
          ))}
        </header>
        <InputGroup
          className="pls-Sidebar-search"
          type="text"
          placeholder="Search names and code"
          aria-label="Search visualizations"
          maxLength={1000}
          rightIcon={searchIcon}
          onChange={event => feed.search(event.target.value)}
          onKeyDown={event => this._onSearchKey(event)}
        />
        {this._notice()}
        {/* A new query's list starts at its top. */}
        <List
          key={feed.answered}
          api={this._api}
          feed={feed}
          actions={this._actions}
          onLeave={() => this.focusSearch()}
        />
      </>
    );
  }

  private _notice(): JSX.Element | null {
    const { answered, entries, error, hasMore } = this.model;
    if (error) {
      return (
        <div className="pls-Notice" role="alert">
          <h3>The list could not be loaded</h3>
          <p>{error}</p>
          {this._button('Try again', CommandIDs.refresh)}
        </div>
      );
    } else if (entries.length || hasMore) {
      return null;
    } else if (answered !== '') {
      return (
        <div className="pls-Notice" role="status">
          <p>{answered === null ? 'Loading…' : `Nothing matches ${quoted(answered)}.`}</p>
        </div>
      );
    }
    return (
      <div className="pls-Notice">
        <chartIcon.react tag="span" width="48px" />
        <h3>No visualizations yet</h3>
        <p>Ask an assistant for a chart, and it is kept here.</p>
        {this._button('Connect an assistant', CommandIDs.connect)}
        {this._button('Write one yourself', CommandIDs.add, 'jp-mod-reject')}
        <p>
          In a notebook, run <code>%load_ext panel_live_server</code> and start a cell with <code>%%show</code>.
        </p>
      </div>
    );
  }

  private _button(label: string, command: string, look = 'jp-mod-accept'): JSX.Element {
    return (
      <Button className={`jp-mod-styled ${look}`} onClick={() => void this._commands.execute(command)}>
        {label}
      </Button>
    );
  }

  private _onSearchKey(event: React.KeyboardEvent<HTMLInputElement>): void {
    if (event.key === 'Escape') {
      event.currentTarget.value = '';
      this.model.search('');
    } else if ((event.key === 'ArrowDown' || event.key === 'Enter') && !event.nativeEvent.isComposing) {
      event.preventDefault();
      this.node.querySelector<HTMLElement>('.pls-Card')?.focus();
    }
  }

  /** One object for good, so that a card is drawn again only when its snippet changes. */
  private readonly _actions: ICardActions = {
    select: id => this.model.select(id),
    open: ({ id, name }) => void this._commands.execute(CommandIDs.open, { id, name }),
    showMenu: ({ id, name }, x, y) => showMenu(this._commands, { id, name }, x, y)
  };
}
