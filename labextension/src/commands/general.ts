import type { ICommandPalette } from '@jupyterlab/apputils';
import type { ILauncher } from '@jupyterlab/launcher';
import type { ISettingRegistry } from '@jupyterlab/settingregistry';
import { addIcon, launchIcon, refreshIcon } from '@jupyterlab/ui-components';
import type { CommandRegistry } from '@lumino/commands';

import { showConnectDialog } from '../dialogs/connect';
import { chartIcon, plugIcon } from '../icons';
import { messageOf, tell } from '../messages';
import { CATEGORY, type IContext } from './context';
import { CommandIDs } from './ids';

/** Add the commands that need no snippet. */
export function addGeneralCommands(
  context: IContext,
  palette: ICommandPalette | null,
  launcher: ILauncher | null
): void {
  const { app, library, sidebar, trash } = context;
  const openPage = (page: string) => void window.open(library.api.url(page), '_blank', 'noopener');

  const commands: Record<string, CommandRegistry.ICommandOptions> = {
    [CommandIDs.showSidebar]: {
      label: ({ isPalette }) => (isPalette ? 'Show Visualizations' : 'Visualizations'),
      caption: 'Browse and search your visualizations',
      icon: chartIcon,
      execute: () => app.shell.activateById(sidebar.id)
    },
    [CommandIDs.add]: {
      label: 'New Visualization',
      caption: 'Write a new visualization in a browser tab',
      icon: addIcon,
      execute: () => openPage('add')
    },
    [CommandIDs.connect]: {
      label: 'Connect an Assistant',
      caption: 'Connect an assistant',
      icon: plugIcon,
      execute: () => showConnectDialog(library.api).catch(error => tell('error', messageOf(error)))
    },
    [CommandIDs.feed]: {
      label: 'Open Visualization Feed in Browser Tab',
      caption: 'Open the feed in a browser tab',
      icon: launchIcon,
      execute: () => openPage('feed')
    },
    [CommandIDs.refresh]: {
      label: 'Refresh Visualization List',
      caption: 'Refresh the list',
      icon: refreshIcon,
      execute: () => sidebar.model.refresh()
    },
    [CommandIDs.undoDelete]: {
      label: 'Undo Delete Visualization',
      isEnabled: () => trash.canUndo,
      execute: () => trash.undoLast()
    }
  };
  for (const [command, options] of Object.entries(commands)) {
    app.commands.addCommand(command, options);
    palette?.addItem({ command, category: CATEGORY, args: { isPalette: true } });
  }
  [CommandIDs.showSidebar, CommandIDs.add, CommandIDs.connect].forEach((command, rank) =>
    launcher?.add({ command, category: CATEGORY, rank })
  );
}

/** Open new snippets as they arrive, if the setting says so, and add the command that toggles it. */
export function addAutoOpen(
  context: IContext,
  palette: ICommandPalette | null,
  settings: ISettingRegistry.ISettings
): void {
  const { app, library, tabs } = context;
  const isOn = () => settings.composite.autoOpen === true;
  app.commands.addCommand(CommandIDs.autoOpen, {
    label: 'Open New Visualizations Automatically',
    isToggled: isOn,
    execute: () => settings.set('autoOpen', !isOn())
  });
  palette?.addItem({ command: CommandIDs.autoOpen, category: CATEGORY });
  library.changed.connect((_, { action, id }) => {
    if (action === 'added' && isOn()) {
      library.api.get(id).then(
        snippet => tabs.reveal(snippet),
        () => undefined // It was deleted at once.
      );
    }
  });
}
