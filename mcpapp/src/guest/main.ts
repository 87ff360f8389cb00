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

/** Following a link would replace the page with the host's refusal to load it. */
function divertLink(event: MouseEvent, tell: (message: FromGuest) => void): void {
  const link = event.composedPath().find(each => each instanceof HTMLAnchorElement);
  const url = link?.getAttribute('href');
  if (event.defaultPrevented || typeof url !== 'string' || /^(blob|data|javascript):/.test(url)) {
    return;
  }
  event.preventDefault();
  if (url.startsWith('#')) {
    (link!.getRootNode() as Document | ShadowRoot).getElementById(url.slice(1))?.scrollIntoView();
  } else {
    tell({ kind: 'link', url });
  }
}

function watchPage(tell: (message: FromGuest) => void): void {
  addEventListener('securitypolicyviolation', event => isMissed(event) && tell({ kind: 'blocked' }));
  addEventListener('click', event => divertLink(event, tell));
  addEventListener('pagehide', () => tell({ kind: 'left' }));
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

  new Page(files, styles, modules)
    .write(html, () => watchPage(tell))
    .catch(error => {
      console.error(error);
      tell({ kind: 'failed' });
    });
}

addEventListener(
  'message',
  ({ source, data, ports }: MessageEvent<string>) => source === parent && start(data, ports[0])
);
