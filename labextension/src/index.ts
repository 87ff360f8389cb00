import { ILayoutRestorer, type JupyterFrontEnd, type JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { IEditorServices } from '@jupyterlab/codeeditor';
import { ILauncher } from '@jupyterlab/launcher';
import { INotebookTracker } from '@jupyterlab/notebook';
import { IRenderMimeRegistry } from '@jupyterlab/rendermime';
import { ISettingRegistry } from '@jupyterlab/settingregistry';

import { addAutoOpen, addGeneralCommands } from './commands/general';
import { CommandIDs } from './commands/ids';
import { addSnippetCommands } from './commands/snippet';
import { ILibrary, Library } from './server/library';
import { Feed } from './sidebar/feed';
import { Sidebar } from './sidebar/sidebar';
import { Trash } from './sidebar/trash';
import { MIME_TYPE, Output } from './views/output';
import { Tabs } from './views/tabs';

const libraryPlugin: JupyterFrontEndPlugin<Library> = {
  id: 'jupyter-panel-live-server:library',
  description: 'Reaches the snippets on the server.',
  provides: ILibrary,
  activate: app => new Library(app.serviceManager)
};

const outputPlugin: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-panel-live-server:output',
  description: 'Shows a snippet live in a cell output.',
  autoStart: true,
  requires: [ILibrary, IRenderMimeRegistry],
  activate: (app, library: Library, rendermime: IRenderMimeRegistry) => {
    // Safe in an untrusted notebook too: the output holds no code, only the id of one of the user's own snippets.
    const factory = { safe: true, mimeTypes: [MIME_TYPE], createRenderer: () => new Output(library, app.commands) };
    rendermime.addFactory(factory, 0);
  }
};

const sidebarPlugin: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-panel-live-server:sidebar',
  description: 'Lists the snippets, opens them in tabs, and adds their commands.',
  autoStart: true,
  requires: [ILibrary, IEditorServices],
  optional: [ILayoutRestorer, ISettingRegistry, ICommandPalette, ILauncher, INotebookTracker],
  activate: (
    app: JupyterFrontEnd,
    library: Library,
    editors: IEditorServices,
    restorer: ILayoutRestorer | null,
    settings: ISettingRegistry | null,
    palette: ICommandPalette | null,
    launcher: ILauncher | null,
    notebooks: INotebookTracker | null
  ) => {
    const trash = new Trash(library);
    const tabs = new Tabs(app, library);
    const sidebar = new Sidebar(new Feed(library, trash), library.api, app.commands);
    const context = { app, editors, library, notebooks, sidebar, tabs, trash };

    addGeneralCommands(context, palette, launcher);
    addSnippetCommands(context, palette);
    notebooks?.currentChanged.connect(() => app.commands.notifyCommandChanged(CommandIDs.insert));
    settings?.load(sidebarPlugin.id).then(loaded => addAutoOpen(context, palette, loaded), console.error);

    app.shell.add(sidebar, 'left', { rank: 450, type: 'Panel Live Server' });
    restorer?.add(sidebar, sidebar.id);
    void restorer?.restore(tabs.tracker, {
      command: CommandIDs.open,
      // The layout says which tab is in front. The others must not load, which would run their code.
      args: tab => ({ ...tab.target, activate: false }),
      name: tab => tab.target.id
    });
  }
};

export default [libraryPlugin, outputPlugin, sidebarPlugin];
