import { type ICommandPalette, InputDialog, Notification } from '@jupyterlab/apputils';
import * as icons from '@jupyterlab/ui-components';
import type { ReadonlyPartialJSONObject } from '@lumino/coreutils';

import { showShareDialog } from '../dialogs/share';
import { chartIcon } from '../icons';
import { copy, messageOf, quoted, tell } from '../messages';
import { type IExport, nameOf } from '../server/api';
import { showCode } from '../views/code';
import { Tab } from '../views/tabs';
import { CATEGORY, type IContext } from './context';
import { CommandIDs, EXPORT_FORMATS, type Target } from './ids';

type Args = ReadonlyPartialJSONObject;

interface ISnippetCommand {
  label: string;
  /** The palette lists all of JupyterLab's commands, where "Delete" would not say enough. */
  paletteLabel: string;
  icon: icons.LabIcon;
  isEnabled?: () => boolean;
  run: (target: Target, args: Args) => unknown;
}

/** Add the commands that act on one snippet. */
export function addSnippetCommands(context: IContext, palette: ICommandPalette | null): void {
  for (const [id, command] of Object.entries(snippetCommands(context))) {
    context.app.commands.addCommand(id, {
      label: ({ isPalette, format }) => {
        const kind = typeof format === 'string' ? EXPORT_FORMATS[format] : '';
        return isPalette ? `${command.paletteLabel} ${kind}`.trim() : kind || command.label;
      },
      caption: command.paletteLabel,
      icon: ({ isPalette, format }) => (isPalette || format ? undefined : command.icon),
      isEnabled: args => !!targetOf(context, args) && (command.isEnabled?.() ?? true),
      execute: async args => {
        const target = targetOf(context, args);
        try {
          await (target && command.run(target, args));
        } catch (error) {
          tell('error', messageOf(error));
        }
      }
    });
    const variants = id === CommandIDs.export ? Object.keys(EXPORT_FORMATS).map(format => ({ format })) : [{}];
    variants.forEach(args => palette?.addItem({ command: id, category: CATEGORY, args: { ...args, isPalette: true } }));
  }
}

/** The snippet in the arguments; else the card with the focus, the current tab, or the card last chosen. */
function targetOf({ app, sidebar }: IContext, { id, name }: Args): Target | undefined {
  if (typeof id === 'string') {
    return { id, name: typeof name === 'string' ? name : '' };
  }
  const current = app.shell.currentWidget;
  if (current instanceof Tab && !sidebar.node.contains(document.activeElement)) {
    return current.target;
  }
  return sidebar.isVisible ? sidebar.model.selected : undefined;
}

function snippetCommands(context: IContext): Record<string, ISnippetCommand> {
  const { app, editors, library, notebooks, sidebar, tabs, trash } = context;
  const { api } = library;
  return {
    [CommandIDs.open]: {
      label: 'Open',
      paletteLabel: 'Open Visualization',
      icon: chartIcon,
      run: (target, { activate }) => tabs.open(target, activate !== false)
    },
    [CommandIDs.openInBrowser]: {
      label: 'Open in Browser Tab',
      paletteLabel: 'Open Visualization in Browser Tab',
      icon: icons.launchIcon,
      run: ({ id }) => window.open(api.link(id), '_blank', 'noopener')
    },
    [CommandIDs.copyLink]: {
      label: 'Copy Link',
      paletteLabel: 'Copy Link to Visualization',
      icon: icons.linkIcon,
      run: ({ id }) => copyAndSay(api.link(id), 'Link copied')
    },
    [CommandIDs.share]: {
      label: 'Share…',
      paletteLabel: 'Share Visualization…',
      icon: icons.shareIcon,
      run: async ({ id }) => showShareDialog(api, await api.get(id))
    },
    [CommandIDs.viewCode]: {
      label: 'View Code',
      paletteLabel: 'View Code of Visualization',
      icon: icons.codeIcon,
      run: async ({ id }) => showCode(app, editors, await api.get(id))
    },
    [CommandIDs.copyCode]: {
      label: 'Copy Code',
      paletteLabel: 'Copy Code of Visualization',
      icon: icons.copyIcon,
      run: async ({ id }) => copyAndSay((await api.get(id)).code, 'Code copied')
    },
    [CommandIDs.insert]: {
      label: 'Insert into Notebook',
      paletteLabel: 'Insert Code of Visualization into Notebook',
      icon: icons.notebookIcon,
      isEnabled: () => !!notebooks?.currentWidget,
      run: async ({ id }) => insertCell(context, (await api.get(id)).code)
    },
    [CommandIDs.rerun]: {
      label: 'Re-run',
      paletteLabel: 'Re-run Visualization',
      icon: icons.refreshIcon,
      run: async ({ id }) => {
        const { status } = await api.rerun(id);
        library.announce({ action: 'changed', id });
        if (status === 'error') {
          tell('error', 'The code failed. Open the visualization to see why.');
        }
      }
    },
    [CommandIDs.rename]: {
      label: 'Rename…',
      paletteLabel: 'Rename Visualization…',
      icon: icons.editIcon,
      run: async ({ id, name }) => {
        const { value } = await InputDialog.getText({ title: 'Rename Visualization', text: name, okLabel: 'Rename' });
        if (value !== null && value !== name) {
          await api.rename(id, value);
          library.announce({ action: 'changed', id });
        }
      }
    },
    [CommandIDs.export]: {
      label: 'Export',
      paletteLabel: 'Export Visualization as',
      icon: icons.downloadIcon,
      run: async (target, { format }) => {
        const progress = Notification.emit(`Exporting ${quoted(nameOf(target))}…`, 'in-progress', { autoClose: false });
        const exporting = api.export(target.id, typeof format === 'string' ? format : 'html');
        save(await exporting.finally(() => Notification.dismiss(progress)));
      }
    },
    [CommandIDs.delete]: {
      label: 'Delete',
      paletteLabel: 'Delete Visualization',
      icon: icons.closeIcon,
      run: target => {
        sidebar.leaveCard();
        trash.add(target.id, nameOf(target));
        tabs.close(target.id);
      }
    }
  };
}

async function copyAndSay(text: string, message: string): Promise<void> {
  await copy(text);
  Notification.success(message, { autoClose: 1500 });
}

/** Put code below the active cell of the notebook that was last in use. It is not run. */
function insertCell({ app, notebooks }: IContext, source: string): void {
  const panel = notebooks?.currentWidget;
  if (!panel?.model || panel.model.readOnly) {
    throw new Error('Open a notebook that can be edited first.');
  }
  const index = panel.content.activeCellIndex + 1;
  panel.model.sharedModel.insertCell(index, { cell_type: 'code', source, metadata: { trusted: true } });
  panel.content.activeCellIndex = index;
  panel.content.deselectAll();
  app.shell.activateById(panel.id);
  void panel.content.scrollToItem(index);
}

function save({ content, filename, note }: IExport): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: filename }).click();
  window.setTimeout(() => URL.revokeObjectURL(href), 60_000); // Some browsers read it only after asking where to save.
  if (note) {
    tell('warning', note);
  }
}
