import { Clipboard, Dialog, Notification, showDialog } from '@jupyterlab/apputils';
import { ServerConnection } from '@jupyterlab/services';

/** JupyterLab cuts a notification off at this length. */
const NOTIFICATION_CHARS = 140;

export function messageOf(error: unknown): string {
  if (error instanceof ServerConnection.NetworkError) {
    return 'The Jupyter server cannot be reached.';
  }
  return error instanceof Error ? error.message : String(error);
}

/** Say something in full: in a notification if it fits, else in a dialog. */
export function tell(type: 'warning' | 'error', message: string): void {
  if (message.length <= NOTIFICATION_CHARS) {
    Notification.emit(message, type, { autoClose: 10_000 });
  } else {
    void showDialog({ title: 'Panel Live Server', body: message, buttons: [Dialog.okButton()] });
  }
}

export function quoted(name: string): string {
  const letters = [...name];
  return `“${letters.length > 60 ? letters.slice(0, 59).join('') + '…' : name}”`;
}

export async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    Clipboard.copyToSystem(text); // Browsers offer the first way only on HTTPS and localhost.
  }
}
