import { downloadIcon, MenuSvg } from '@jupyterlab/ui-components';
import type { CommandRegistry } from '@lumino/commands';

import { CommandIDs, EXPORT_FORMATS, type Target } from './ids';

const GROUPS = [
  [CommandIDs.open, CommandIDs.openInBrowser, CommandIDs.copyLink, CommandIDs.share],
  [CommandIDs.viewCode, CommandIDs.copyCode, CommandIDs.insert],
  [CommandIDs.rerun, CommandIDs.rename, CommandIDs.export],
  [CommandIDs.delete]
];

/** Open the menu of everything that can be done with a snippet. */
export function showMenu(commands: CommandRegistry, target: Target, x: number, y: number): void {
  const exports = new MenuSvg({ commands });
  exports.title.label = 'Export As';
  exports.title.icon = downloadIcon;
  for (const format of Object.keys(EXPORT_FORMATS)) {
    exports.addItem({ command: CommandIDs.export, args: { ...target, format } });
  }

  const menu = new MenuSvg({ commands });
  menu.addClass('jp-ThemedContainer');
  exports.addClass('jp-ThemedContainer');
  for (const group of GROUPS) {
    menu.addItem({ type: 'separator' });
    for (const command of group) {
      menu.addItem(command === CommandIDs.export ? { type: 'submenu', submenu: exports } : { command, args: target });
    }
  }

  const opener = document.activeElement as HTMLElement | null;
  menu.aboutToClose.connect(() => {
    opener?.focus({ preventScroll: true });
    // The menu is still in use until the chosen command has been started.
    window.setTimeout(() => [menu, exports].forEach(each => each.dispose()));
  });
  menu.open(x, y);
}
