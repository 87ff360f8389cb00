/** Runs first in a tunnelled page's frame, and stands in for the network that the page expects. */

import type { Frame, FromGuest, ToGuest } from '../messages';
import { BASE, Files } from './files';
import { Modules } from './modules';
import { Page } from './page';
import { replaceSocket } from './socket';
import { Styles } from './styles';

/** An inline frame has no address to resolve URLs against, and none that it may change. */
function standInForAddress(): void {
  Object.defineProperty(document, 'baseURI', { value: BASE });
  const replaceState = history.replaceState.bind(history);
  history.replaceState = history.pushState = state => replaceState(state, '');
}

/** Map tiles and a CDN's scripts are missed. A web font is not. */
function isMissed({ blockedURI, effectiveDirective }: SecurityPolicyViolationEvent): boolean {
  return /^(http|ws)/.test(blockedURI) && !/^(font|style)-src/.test(effectiveDirective);
}

function start(html: string, port: MessagePort): void {
  const tell = (message: FromGuest) => port.postMessage(message);
  const files = new Files(tell);
  const styles = new Styles(files);
  const modules = new Modules(files);
  const deliver = replaceSocket(tell);
  modules.install();
  standInForAddress();

  let delivered = Promise.resolve();
  async function handOver(frames: Frame[]): Promise<void> {
    for (const frame of frames) {
      // Also lets Bokeh act on one message before it gets the next.
      await styles.preloadNamedIn(typeof frame === 'string' ? frame : '');
      deliver(frame);
    }
  }
  port.onmessage = ({ data }: MessageEvent<ToGuest>) => {
    if (data.kind === 'file') {
      files.arrived(data.name, data.bytes);
    } else {
      delivered = delivered.then(() => handOver(data.frames));
    }
  };

  const listen = () =>
    addEventListener('securitypolicyviolation', event => isMissed(event) && tell({ kind: 'blocked' }));
  new Page(files, styles, modules).write(html, listen).catch(error => {
    console.error(error);
    tell({ kind: 'failed' });
  });
}

addEventListener(
  'message',
  ({ source, data, ports }: MessageEvent<string>) => source === parent && start(data, ports[0])
);
