import * as React from 'react';

import { chartIcon } from '../icons';
import type { Api } from '../server/api';
import type { Entry } from './feed';
import { useNear } from './hooks';

/** A card's picture, or words in its place. Only cards near the view hold theirs, so a long list stays light. */
export function Thumbnail({ api, entry }: { api: Api; entry: Entry }): JSX.Element {
  const { id, revision, status } = entry;
  const pictured = entry.thumbnail && status !== 'error';
  const [url, setUrl] = React.useState('');
  const ref = React.useRef<HTMLDivElement>(null);
  const near = useNear(ref);

  React.useEffect(() => {
    if (!near || !pictured) {
      return setUrl('');
    }
    // A plain `src` would go without the token, which is the only login that some deployments have.
    const request = new AbortController();
    api.thumbnail(id, request.signal).then(
      png => setUrl(URL.createObjectURL(png)),
      () => undefined
    );
    return () => request.abort();
  }, [api, id, revision, pictured, near]);
  React.useEffect(() => () => URL.revokeObjectURL(url), [url]);

  const words = status === 'error' ? entry.error_message.trim().split('\n').at(-1) : entry.description;
  return (
    <div className="pls-Thumbnail" ref={ref}>
      {url && <img src={url} alt="" draggable={false} />}
      {!pictured && (words ? <p>{words}</p> : <chartIcon.react tag="span" width="32px" />)}
    </div>
  );
}
