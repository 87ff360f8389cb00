import type { JupyterFrontEnd } from '@jupyterlab/application';
import type { IEditorServices } from '@jupyterlab/codeeditor';
import type { INotebookTracker } from '@jupyterlab/notebook';

import type { Library } from '../server/library';
import type { Sidebar } from '../sidebar/sidebar';
import type { Trash } from '../sidebar/trash';
import type { Tabs } from '../views/tabs';

/** Our heading in the palette and the launcher. */
export const CATEGORY = 'Panel Live Server';

/** What commands work with. */
export interface IContext {
  app: JupyterFrontEnd;
  editors: IEditorServices;
  library: Library;
  notebooks: INotebookTracker | null;
  sidebar: Sidebar;
  tabs: Tabs;
  trash: Trash;
}
