/** What passes between the App and the page inside it. */

import type { Bytes } from './bytes';

export type Frame = string | ArrayBuffer;

/** Every live page tells its parent these; see `panel_live_server/web/static/page.js`. */
export interface PageNews {
  pls?: 'page' | 'drawn' | 'reloading';
  height?: number | null;
}

/** A tunnelled page can ask for these, and for nothing else. */
export type FromGuest =
  | { kind: 'file'; name: string }
  | { kind: 'connect' }
  | { kind: 'frames'; frames: Frame[] }
  | { kind: 'link'; url: string }
  | { kind: 'blocked' }
  | { kind: 'left' }
  | { kind: 'failed' };

export type ToGuest = { kind: 'file'; name: string; bytes: Bytes | null } | { kind: 'frames'; frames: Frame[] };
