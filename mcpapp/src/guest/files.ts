/** The library files that the page names, fetched through the App. */

import { type Bytes, toBase64, toText } from '../bytes';
import type { FromGuest } from '../messages';

/** Stands in for the server's address, so that relative URLs can be resolved. Nothing is ever sent there. */
export const BASE = 'https://tunnel.invalid/';

const IMAGE_TYPES: Record<string, string> = { svg: 'svg+xml', jpg: 'jpeg', ico: 'x-icon' };

/** The `<environment>/<path>` of a library file, or undefined for any other URL. */
export function assetName(url: string, base = BASE): string | undefined {
  if (!URL.canParse(url, base)) {
    return undefined;
  }
  const { href, pathname } = new URL(url, base);
  return href.startsWith(`${BASE}assets/`) ? decodeURIComponent(pathname.slice('/assets/'.length)) : undefined;
}

export const urlOf = (name: string): string => `${BASE}assets/${name}`;

export class Files {
  private readonly asked = new Map<string, Promise<Bytes | null>>();
  private readonly waiting = new Map<string, (bytes: Bytes | null) => void>();

  constructor(private readonly tell: (message: FromGuest) => void) {}

  arrived(name: string, bytes: Bytes | null): void {
    this.waiting.get(name)?.(bytes);
  }

  async bytes(name: string): Promise<Bytes> {
    if (!this.asked.has(name)) {
      this.asked.set(name, new Promise(resolve => this.waiting.set(name, resolve)));
      this.tell({ kind: 'file', name });
    }
    const bytes = await this.asked.get(name);
    if (!bytes) {
      throw new Error(`The file ${name} could not be fetched.`);
    }
    return bytes;
  }

  async text(name: string): Promise<string> {
    return toText(await this.bytes(name));
  }

  async imageUrl(name: string): Promise<string> {
    const suffix = name.split('.').at(-1)!;
    return `data:image/${IMAGE_TYPES[suffix] ?? suffix};base64,${toBase64(await this.bytes(name))}`;
  }
}
