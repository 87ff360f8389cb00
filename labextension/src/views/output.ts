import type { IRenderMime } from '@jupyterlab/rendermime';
import type { CommandRegistry } from '@lumino/commands';
import { Panel, Widget } from '@lumino/widgets';

import { CommandIDs } from '../commands/ids';
import { nameOf } from '../server/api';
import type { Library } from '../server/library';
import { Height } from './height';
import { SnippetView } from './snippet';

export const MIME_TYPE = 'application/vnd.panel-live-server+json';
const DEFAULT_HEIGHT = 500;

/**
 * A snippet as a cell's output: the saved picture, until the live page has been drawn behind it.
 *
 * The model is only read. Whatever is written to it is saved in the notebook, where a key must never be.
 */
export class Output extends Panel implements IRenderMime.IRenderer {
  constructor(
    private readonly _library: Library,
    private readonly _commands: CommandRegistry
  ) {
    super();
    this.addClass('pls-Output');
  }

  renderModel({ data }: IRenderMime.IMimeModel): Promise<void> {
    // A notebook is a file from anywhere, so nothing in it is taken to have the right type.
    const given = (data[MIME_TYPE] ?? {}) as Record<string, unknown>;
    const id = typeof given.id === 'string' ? given.id : '';
    const name = typeof given.name === 'string' ? given.name : '';
    const chosenHeight = typeof given.height === 'number' && given.height > 0 ? given.height : null;
    const png = data['image/png'];

    const view = new SnippetView(this._library, id);
    const resize = (pixels: number) => this.node.style.setProperty('--pls-height', `${pixels}px`);
    resize(chosenHeight ?? DEFAULT_HEIGHT);
    if (chosenHeight === null) {
      const height = new Height(DEFAULT_HEIGHT);
      view.measured.connect((_, content) => resize(height.fit(content)));
    }

    [...this.widgets].forEach(widget => widget.dispose());
    this.toggleClass('pls-mod-pictured', typeof png === 'string');
    this.addWidget(view);
    if (typeof png === 'string') {
      this.addWidget(picture(png, nameOf({ name })));
    }
    this.addWidget(this._caption(view, name));
    return Promise.resolve();
  }

  private _caption(view: SnippetView, savedName: string): Widget {
    const caption = new Widget();
    caption.addClass('pls-Output-caption');
    const open = Object.assign(document.createElement('button'), { title: 'Open in a tab' });
    const status = document.createElement('span');
    caption.node.append(open, status);

    const name = () => view.snippet?.name ?? savedName;
    const update = () => {
      const failed = view.snippet?.status === 'error' && view.state !== 'drawn';
      const words = { waiting: 'Starting…', arrived: 'Starting…', drawn: 'Live', failed: '' };
      open.textContent = nameOf({ name: name() });
      status.textContent = failed ? 'Failed to run. Open it to see why.' : words[view.state];
    };
    open.onclick = () => void this._commands.execute(CommandIDs.open, { id: view.snippetId, name: name() });
    view.stateChanged.connect(update);
    view.snippetChanged.connect(update);
    update();
    return caption;
  }
}

function picture(base64: string, alt: string): Widget {
  const node = Object.assign(document.createElement('img'), { src: `data:image/png;base64,${base64}`, alt });
  const widget = new Widget({ node });
  widget.addClass('pls-Output-picture');
  return widget;
}
