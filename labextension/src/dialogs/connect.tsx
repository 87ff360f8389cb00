import { PageConfig, URLExt } from '@jupyterlab/coreutils';
import * as React from 'react';

import type { Api } from '../server/api';
import { CLIENTS } from './clients';
import { Choice, CopyButton, showToolDialog } from './parts';

const NAMES = Object.keys(CLIENTS) as (keyof typeof CLIENTS)[];
const LOCAL = 'On Jupyter’s machine';
const REMOTE = 'Elsewhere, over HTTP';

export async function showConnectDialog(api: Api): Promise<void> {
  await showToolDialog('Connect an assistant', <Connect root={api.url('')} interpreter={await api.interpreter()} />);
}

function Connect({ root, interpreter }: { root: string; interpreter: string }): JSX.Element {
  const [name, setName] = React.useState(NAMES[0]);
  const [place, setPlace] = React.useState(seemsLocal(root) ? LOCAL : REMOTE);
  const client = CLIENTS[name];
  const text = JSON.stringify(place === LOCAL ? client.local(interpreter) : client.remote(root), null, 2);
  return (
    <>
      <Choice label="Assistant" options={NAMES} value={name} onChange={setName} />
      <Choice label="Where the assistant runs" options={[LOCAL, REMOTE]} value={place} onChange={setPlace} />
      <div className="pls-Dialog-row">
        <p>
          Add this to <strong>{client.file}</strong>, then restart {name}.
        </p>
        <CopyButton text={text} />
      </div>
      <pre tabIndex={0}>{text}</pre>
      {place === LOCAL ? (
        <p>No token is needed. If Jupyter runs in a container or behind an SSH tunnel, choose “{REMOTE}”.</p>
      ) : (
        <p>
          {client.token} <TokenSource />
        </p>
      )}
    </>
  );
}

function TokenSource(): JSX.Element {
  const hub = PageConfig.getOption('hubPrefix');
  return hub ? (
    <>
      Get a token on{' '}
      <a href={PageConfig.getOption('hubHost') + URLExt.join(hub, 'token')} target="_blank" rel="noreferrer">
        the hub’s token page
      </a>
      .
    </>
  ) : (
    <>
      To see the token, run <code>jupyter server list</code> where Jupyter runs.
    </>
  );
}

/** A guess, since a tunnel looks the same. A hub's servers belong to other accounts even on this machine. */
function seemsLocal(root: string): boolean {
  return /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(root).hostname) && !PageConfig.getOption('hubPrefix');
}
