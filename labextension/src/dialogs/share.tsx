import { Button } from '@jupyterlab/ui-components';
import * as React from 'react';

import { messageOf, quoted } from '../messages';
import { type Api, type IShares, type ISnippet, nameOf } from '../server/api';
import { Choice, CopyButton, showToolDialog } from './parts';

const HOURS = { '1 hour': 1, '1 day': 24, '7 days': 168 };
const LIFETIMES = Object.keys(HOURS) as (keyof typeof HOURS)[];

export async function showShareDialog(api: Api, snippet: ISnippet): Promise<void> {
  const body = <Share api={api} id={snippet.id} initial={await api.shares(snippet.id)} />;
  await showToolDialog(`Share ${quoted(nameOf(snippet))}`, body);
}

function Share({ api, id, initial }: { api: Api; id: string; initial: IShares }): JSX.Element {
  const [{ enabled, shares }, setShares] = React.useState(initial);
  const [lifetime, setLifetime] = React.useState(LIFETIMES[1]);
  const [error, setError] = React.useState('');

  const change = async (request: Promise<unknown>) => {
    try {
      await request;
      setShares(await api.shares(id));
      setError('');
    } catch (failure) {
      setError(messageOf(failure));
    }
  };

  if (!enabled) {
    return <p>The operator of this server has turned sharing off.</p>;
  }
  return (
    <>
      <p>
        Anyone who has a share link and can reach this server can use the visualization without logging in. They do not
        see its code.
      </p>
      <div className="pls-Dialog-row">
        <span>Expires after</span>
        <Choice label="Expires after" options={LIFETIMES} value={lifetime} onChange={setLifetime} />
        <Button className="jp-mod-styled jp-mod-accept" onClick={() => void change(api.share(id, HOURS[lifetime]))}>
          Make a link
        </Button>
      </div>
      {error && <p role="alert">{error}</p>}
      {shares.map(share => (
        <div className="pls-Dialog-row pls-Share" key={share.share_id}>
          <label>
            Until {new Date(share.expires_at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
            <input readOnly value={api.url(share.path)} onFocus={event => event.target.select()} />
          </label>
          <CopyButton text={api.url(share.path)} />
          <Button className="jp-mod-styled jp-mod-warn" onClick={() => void change(api.revoke(share))}>
            Revoke
          </Button>
        </div>
      ))}
    </>
  );
}
