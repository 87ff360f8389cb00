import type { JupyterFrontEnd } from '@jupyterlab/application';
import { MainAreaWidget, WidgetTracker } from '@jupyterlab/apputils';
import { CommandToolbarButton, ellipsesIcon, Toolbar, ToolbarButton } from '@jupyterlab/ui-components';
import { DockPanel } from '@lumino/widgets';

import { CommandIDs, type Target } from '../commands/ids';
import { showMenu } from '../commands/menu';
import { chartIcon } from '../icons';
import { nameOf } from '../server/api';
import type { Library } from '../server/library';
import { SnippetView } from './snippet';

const TOOLBAR = {
  [CommandIDs.rerun]: 'Re-run',
  [CommandIDs.viewCode]: 'Code',
  [CommandIDs.copyLink]: 'Copy link',
  [CommandIDs.share]: 'Share',
  [CommandIDs.openInBrowser]: 'Open in browser'
};

/** A snippet's live page in the main area. */
export class Tab extends MainAreaWidget<SnippetView> {
  constructor(
    content: SnippetView,
    private readonly _knownName: string
  ) {
    super({ content });
    this.id = `panel-live-server-${content.snippetId}`;
    this.addClass('pls-Tab');
    content.title.icon = chartIcon;
    content.snippetChanged.connect(() => this._showName());
    this._showName();
  }

  get target(): Target {
    return { id: this.content.snippetId, name: this.content.snippet?.name ?? this._knownName };
  }

  private _showName(): void {
    this.content.title.label = this.content.title.caption = nameOf(this.target);
  }
}

/** The open tabs: at most one for each snippet. */
export class Tabs {
  readonly tracker = new WidgetTracker<Tab>({ namespace: 'panel-live-server' });

  constructor(
    private readonly _app: JupyterFrontEnd,
    private readonly _library: Library
  ) {}

  open(target: Target, activate = true): void {
    const tab = this._find(target.id) ?? this._add(target);
    if (activate) {
      this._app.shell.activateById(tab.id);
    }
  }

  /** Show a snippet beside what the user is doing, and leave the keyboard where it is. */
  reveal(target: Target): void {
    // It may cover another visualization, but never the notebook that is being typed in.
    const ref = this.tracker.find(each => each.isVisible)?.id;
    const tab = this._find(target.id) ?? this._add(target, { mode: ref ? 'tab-after' : 'split-right', ref });
    if (tab.parent instanceof DockPanel && tab.parent.mode === 'multiple-document') {
      tab.parent.selectWidget(tab);
    }
  }

  close(id: string): void {
    this._find(id)?.dispose();
  }

  private _find(id: string): Tab | undefined {
    return this.tracker.find(tab => tab.target.id === id);
  }

  private _add({ id, name }: Target, place: { mode?: DockPanel.InsertMode; ref?: string } = {}): Tab {
    const tab = new Tab(new SnippetView(this._library, id), name);
    this._fillToolbar(tab);
    void this.tracker.add(tab);
    tab.content.snippetChanged.connect(() => void this.tracker.save(tab));
    this._app.shell.add(tab, 'main', { ...place, activate: false });
    return tab;
  }

  private _fillToolbar(tab: Tab): void {
    const { commands } = this._app;
    for (const [id, label] of Object.entries(TOOLBAR)) {
      const args = { id: tab.target.id };
      tab.toolbar.addItem(id, new CommandToolbarButton({ commands, id, args, label }));
    }
    const more: ToolbarButton = new ToolbarButton({
      icon: ellipsesIcon,
      tooltip: 'Actions',
      onClick: () => {
        const { left, bottom } = more.node.getBoundingClientRect();
        showMenu(commands, tab.target, left, bottom);
      }
    });
    tab.toolbar.addItem('spacer', Toolbar.createSpacerItem());
    tab.toolbar.addItem('actions', more);
  }
}
