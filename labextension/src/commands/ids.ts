export const CommandIDs = {
  showSidebar: 'panel-live-server:show-sidebar',
  refresh: 'panel-live-server:refresh',
  feed: 'panel-live-server:open-feed',
  add: 'panel-live-server:open-editor',
  connect: 'panel-live-server:connect-assistant',
  autoOpen: 'panel-live-server:toggle-auto-open',
  undoDelete: 'panel-live-server:undo-delete',
  open: 'panel-live-server:open',
  openInBrowser: 'panel-live-server:open-in-browser',
  copyLink: 'panel-live-server:copy-link',
  share: 'panel-live-server:share',
  viewCode: 'panel-live-server:view-code',
  copyCode: 'panel-live-server:copy-code',
  insert: 'panel-live-server:insert-code',
  rerun: 'panel-live-server:rerun',
  rename: 'panel-live-server:rename',
  export: 'panel-live-server:export',
  delete: 'panel-live-server:delete'
} as const;

/** The snippet that a command acts on, as its arguments. */
export type Target = { id: string; name: string };

export const EXPORT_FORMATS: Record<string, string> = {
  png: 'PNG Image',
  html: 'HTML Page',
  py: 'Python Script',
  ipynb: 'Notebook'
};
