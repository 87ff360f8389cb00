import { URLExt } from '@jupyterlab/coreutils';
import { ServerConnection } from '@jupyterlab/services';

export interface ISnippet {
  id: string;
  name: string;
  description: string;
  status: 'pending' | 'success' | 'error';
  error_message: string;
  seed: number;
  created_at: string;
  thumbnail: boolean;
}

export interface IPage {
  snippets: ISnippet[];
  next_offset: number | null;
}

export interface IShare {
  share_id: string;
  path: string;
  expires_at: string;
}

export interface IShares {
  enabled: boolean;
  shares: IShare[];
}

export interface IExport {
  content: Blob;
  filename: string;
  /** What the user should know about the file, or nothing. */
  note: string;
}

type Query = Record<string, string>;

export function nameOf(snippet: { name?: string }): string {
  return snippet.name?.trim() || 'Untitled';
}

/** Whether a request failed because its snippet does not exist. */
export function isGone(error: unknown): boolean {
  return error instanceof ServerConnection.ResponseError && error.response.status === 404;
}

/** The server extension's REST API. */
export class Api {
  constructor(private readonly _settings: ServerConnection.ISettings) {}

  /** An address as this browser reaches it. Behind a proxy, the server's own idea of it may be wrong. */
  url(path: string): string {
    return new URL(URLExt.join(this._settings.baseUrl, 'pls/'), location.href).href + path;
  }

  /** A lasting link, which asks for the login. */
  link(id: string): string {
    return this.url(`view?${new URLSearchParams({ id })}`);
  }

  /** An address for an iframe. Its key is short-lived: use it at once and never save it. */
  async frameUrl(id: string): Promise<string> {
    const { path } = await this._json<{ path: string }>('snippet/frame', { id }, { method: 'POST' });
    return this.url(path);
  }

  list(q: string, offset: number, limit: number): Promise<IPage> {
    return this._json('snippets', { q, offset: `${offset}`, limit: `${limit}` });
  }

  /** A snippet, with its code exactly as stored. */
  get(id: string): Promise<ISnippet & { code: string }> {
    return this._json('snippet', { id, raw: '1' });
  }

  async thumbnail(id: string, signal: AbortSignal): Promise<Blob> {
    return (await this._request('snippet/thumbnail', { id }, { signal })).blob();
  }

  rename(id: string, name: string): Promise<ISnippet> {
    return this._json('snippet', { id }, { method: 'PATCH', body: JSON.stringify({ name }) });
  }

  rerun(id: string): Promise<Pick<ISnippet, 'status'>> {
    return this._json('snippet/rerun', { id }, { method: 'POST' });
  }

  /** The request outlives the page, so it can be made while the page is being left. */
  async delete(id: string): Promise<void> {
    await this._request('snippet', { id }, { method: 'DELETE', keepalive: true });
  }

  async export(id: string, format: string): Promise<IExport> {
    const response = await this._request('snippet/export', { id, format });
    return {
      content: await response.blob(),
      filename: filenameIn(response.headers.get('Content-Disposition') ?? '') ?? `snippet.${format}`,
      note: decodeURIComponent(response.headers.get('X-PLS-Note') ?? '')
    };
  }

  shares(id: string): Promise<IShares> {
    return this._json('shares', { id });
  }

  share(id: string, hours: number): Promise<IShare> {
    return this._json('shares', {}, { method: 'POST', body: JSON.stringify({ id, hours }) });
  }

  async revoke(share: IShare): Promise<void> {
    await this._request('shares', { share_id: share.share_id }, { method: 'DELETE' });
  }

  async interpreter(): Promise<string> {
    return (await this._json<{ interpreter: string }>('health', {})).interpreter;
  }

  private async _json<T>(route: string, query: Query, init?: RequestInit): Promise<T> {
    return (await this._request(route, query, init)).json() as Promise<T>;
  }

  private async _request(route: string, query: Query, init: RequestInit = {}): Promise<Response> {
    const url = this.url(`api/${route}?${new URLSearchParams(query)}`);
    const response = await ServerConnection.makeRequest(url, init, this._settings);
    if (!response.ok) {
      throw await ServerConnection.ResponseError.create(response);
    }
    return response;
  }
}

function filenameIn(disposition: string): string | undefined {
  const encoded = /filename\*=utf-8''([^;]+)/i.exec(disposition);
  return encoded ? decodeURIComponent(encoded[1]) : /filename="?([^";]+)/i.exec(disposition)?.[1];
}
