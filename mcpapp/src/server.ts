/** Calls to the server about one snippet, through the host. `panel_live_server/mcp/app.py` is the other end. */

import type { App } from '@modelcontextprotocol/ext-apps';

import { type Bytes, fromBase64, gunzip, join } from './bytes';

const RETRY_DELAYS_MS = [200, 1000, 3000];
/** Leaves room for the polls among the six connections that a browser allows a host. */
const PARALLEL_DOWNLOADS = 4;

interface Parcel {
  data: string;
  size: number;
  parcel?: string;
}

interface Answers {
  open: { frame?: string; failed?: string };
  controls: { since: number; controls: string };
  connect: { tunnel?: string };
  receive: { data?: string; stopped?: boolean };
  send: object;
  close: object;
  more: { data: string };
  picture: Parcel;
  code: Parcel;
  file: Parcel;
  page: Parcel & { run: string };
}

interface Details {
  name?: string;
  offset?: number;
  since?: number;
  data?: string;
}

export class Gone extends Error {}

/** The text of a tool result, which is all that every host passes on. */
export function textOf(content: { type: string; text?: string }[] = []): string {
  return content.find(block => block.type === 'text')?.text ?? '';
}

export class Server {
  private downloads = 0;
  private readonly waiting: (() => void)[] = [];
  private readonly files = new Map<string, Promise<Bytes>>();

  constructor(
    private readonly app: App,
    readonly id: string
  ) {}

  async call<A extends keyof Answers>(action: A, details: Details = {}): Promise<Answers[A]> {
    const result = await this.app.callServerTool({ name: 'live_view', arguments: { action, id: this.id, ...details } });
    if (result.isError) {
      throw new Error(textOf(result.content).replace(/^\[\w+\] /, ''));
    }
    const answer = JSON.parse(textOf(result.content)) as Answers[A] & { gone?: boolean };
    if (answer.gone) {
      throw new Gone('This visualization has been deleted.');
    }
    return answer;
  }

  /** For calls that name their offset, and so can be repeated when one is lost on the way. */
  async insist<A extends 'send' | 'receive' | 'more'>(action: A, details: Details): Promise<Answers[A]> {
    for (const delay of RETRY_DELAYS_MS) {
      try {
        return await this.call(action, details);
      } catch {
        await new Promise(resolve => setTimeout(resolve, delay));
      }
    }
    return this.call(action, details);
  }

  async unpack({ data, size, parcel }: Parcel): Promise<Bytes> {
    const first = fromBase64(data);
    const rest = Array.from({ length: Math.ceil(size / first.length) - 1 }, (_, index) =>
      this.inTurn(() => this.insist('more', { name: parcel, offset: (index + 1) * first.length }))
    );
    return gunzip(join([first, ...(await Promise.all(rest)).map(chunk => fromBase64(chunk.data))]));
  }

  /** A library file. It is kept, so that drawing the page again costs no download. */
  file(name: string): Promise<Bytes> {
    let file = this.files.get(name);
    if (!file) {
      file = this.inTurn(() => this.call('file', { name })).then(parcel => this.unpack(parcel));
      file.catch(() => this.files.delete(name));
      this.files.set(name, file);
    }
    return file;
  }

  private async inTurn<T>(download: () => Promise<T>): Promise<T> {
    if (this.downloads++ >= PARALLEL_DOWNLOADS) {
      await new Promise<void>(resolve => this.waiting.push(resolve));
    }
    try {
      return await download();
    } finally {
      this.downloads--;
      this.waiting.shift()?.();
    }
  }
}
