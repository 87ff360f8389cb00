import type { JupyterFrontEnd } from '@jupyterlab/application';
import { MainAreaWidget } from '@jupyterlab/apputils';
import { CodeViewerWidget, type IEditorServices } from '@jupyterlab/codeeditor';
import { codeIcon, CommandToolbarButton } from '@jupyterlab/ui-components';

import { CommandIDs } from '../commands/ids';
import { type ISnippet, nameOf } from '../server/api';

/** Show a snippet's code in a read-only tab. A shown snippet's code never changes, so an open tab will do. */
export function showCode(app: JupyterFrontEnd, editors: IEditorServices, snippet: ISnippet & { code: string }): void {
  const { commands, shell } = app;
  const tabId = `panel-live-server-code-${snippet.id}`;
  if (![...shell.widgets('main')].some(widget => widget.id === tabId)) {
    const content = CodeViewerWidget.createCodeViewer({
      content: snippet.code,
      mimeType: 'text/x-python',
      factory: options => editors.factoryService.newDocumentEditor(options)
    });
    content.title.icon = codeIcon;
    content.title.label = `Code: ${nameOf(snippet)}`;
    const tab = new MainAreaWidget({ content });
    tab.id = tabId;
    tab.addClass('pls-Code');
    for (const id of [CommandIDs.copyCode, CommandIDs.insert]) {
      tab.toolbar.addItem(id, new CommandToolbarButton({ commands, id, args: { id: snippet.id } }));
    }
    shell.add(tab, 'main');
  }
  shell.activateById(tabId);
}
