/** Bokeh's socket over tool calls. `panel_live_server/service/tunnels.py` describes the format. */

import { type Bytes, fromBase64, gunzip, gzip, join, toBase64, toText } from './bytes';
import type { Frame } from './messages';
import type { Presence } from './presence';
import type { Server } from './server';

const CHUNK_BYTES = 105_000;
const COMPRESS_FROM = 4096;
const HEAD_BYTES = 5;
const BINARY = 1;
const COMPRESSED = 2;

async function record(frame: Frame): Promise<Bytes> {
  const plain = typeof frame === 'string' ? new TextEncoder().encode(frame) : new Uint8Array(frame);
  const compress = plain.length >= COMPRESS_FROM;
  const data = compress ? await gzip(plain) : plain;
  const head = new DataView(new ArrayBuffer(HEAD_BYTES));
  head.setUint8(0, (typeof frame === 'string' ? 0 : BINARY) | (compress ? COMPRESSED : 0));
  head.setUint32(1, data.length);
  return join([new Uint8Array(head.buffer), data]);
}

/** Turns chunks, which end anywhere, back into frames. */
class Reader {
  offset = 0;
  private chunks: Bytes[] = [];
  private missing = 0;

  async read(chunk: Bytes): Promise<Frame[]> {
    this.offset += chunk.length;
    this.chunks.push(chunk);
    if ((this.missing -= chunk.length) > 0) {
      return [];
    }
    const frames: Frame[] = [];
    let rest = join(this.chunks);
    while (rest.length >= HEAD_BYTES) {
      const end = HEAD_BYTES + new DataView(rest.buffer, rest.byteOffset).getUint32(1);
      if ((this.missing = end - rest.length) > 0) {
        break;
      }
      const data = rest[0] & COMPRESSED ? await gunzip(rest.subarray(HEAD_BYTES, end)) : rest.slice(HEAD_BYTES, end);
      frames.push(rest[0] & BINARY ? data.buffer : toText(data));
      rest = rest.subarray(end);
    }
    this.chunks = [rest];
    return frames;
  }
}

export class Connection {
  private queued: Frame[] = [];
  private sent = 0;
  private sending = Promise.resolve();

  constructor(
    private readonly server: Server,
    private readonly name: string
  ) {}

  /** One call at a time keeps the order. What is sent meanwhile goes together in the next. */
  send(frames: Frame[]): Promise<void> {
    this.queued.push(...frames);
    return (this.sending = this.sending.then(() => this.flush()));
  }

  private async flush(): Promise<void> {
    const stream = join(await Promise.all(this.queued.splice(0).map(record)));
    for (let start = 0; start < stream.length; start += CHUNK_BYTES) {
      const chunk = stream.subarray(start, start + CHUNK_BYTES);
      await this.server.insist('send', { name: this.name, offset: this.sent, data: toBase64(chunk) });
      this.sent += chunk.length;
    }
  }

  /** Polls while the App is on screen, and says how the connection ended. */
  async listen(
    presence: Presence,
    signal: AbortSignal,
    deliver: (frames: Frame[]) => void
  ): Promise<'lost' | 'stopped'> {
    const reader = new Reader();
    for (await presence.onScreen(); !signal.aborted; await presence.onScreen()) {
      const { data, stopped } = await this.server.insist('receive', { name: this.name, offset: reader.offset });
      if (data === undefined) {
        return stopped ? 'stopped' : 'lost';
      }
      deliver(await reader.read(fromBase64(data)));
    }
    return 'lost';
  }

  close(): void {
    // If this is lost, the server ends the tunnel after its silence.
    this.server.call('close', { name: this.name }).catch(() => undefined);
  }
}
