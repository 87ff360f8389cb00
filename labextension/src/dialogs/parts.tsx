import { Dialog } from '@jupyterlab/apputils';
import { Button } from '@jupyterlab/ui-components';
import * as React from 'react';

import { copy } from '../messages';

/** A dialog whose body has buttons of its own. JupyterLab's takes Enter to mean its default button. */
class ToolDialog extends Dialog<unknown> {
  override handleEvent(event: Event): void {
    const inBody = event.target instanceof Element && event.target.closest('.jp-Dialog-body');
    if (!(inBody && event instanceof KeyboardEvent && event.key === 'Enter')) {
      super.handleEvent(event);
    }
  }
}

export async function showToolDialog(title: string, body: JSX.Element): Promise<void> {
  const dialog = new ToolDialog({ title, body, buttons: [Dialog.cancelButton({ label: 'Close' })] });
  dialog.addClass('pls-Dialog');
  await dialog.launch();
}

export function CopyButton({ text }: { text: string }): JSX.Element {
  const [copied, setCopied] = React.useState<string>();
  return (
    <Button className="jp-mod-styled jp-mod-accept" onClick={() => void copy(text).then(() => setCopied(text))}>
      {copied === text ? 'Copied' : 'Copy'}
    </Button>
  );
}

interface IChoiceProps<T> {
  label: string;
  options: readonly T[];
  value: T;
  onChange: (value: T) => void;
}

/** A few options side by side, of which one is chosen. */
export function Choice<T extends string>({ label, options, value, onChange }: IChoiceProps<T>): JSX.Element {
  return (
    <div className="pls-Choice" role="group" aria-label={label}>
      {options.map(option => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {option}
        </button>
      ))}
    </div>
  );
}
