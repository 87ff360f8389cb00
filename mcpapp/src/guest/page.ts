/** Writes the server's page into this frame, with its files inside, and catches those that it asks for later. */

import { assetName, BASE, type Files, urlOf } from './files';
import type { Modules } from './modules';
import type { Styles } from './styles';

/** As a script element, since `eval` would keep its `let` and `class` from the other scripts. */
function runScript(text: string, name: string): void {
  const script = Object.assign(document.createElement('script'), { text });
  // A library may look for its other files beside its own.
  document.head.appendChild(Object.defineProperty(script, 'src', { value: urlOf(name) })).remove();
}

export class Page {
  /** The page calls these where its scripts stood, which keeps their order and keeps their text out of HTML. */
  private readonly scripts: (() => unknown)[] = [];

  constructor(
    private readonly files: Files,
    private readonly styles: Styles,
    private readonly modules: Modules
  ) {}

  /** Opening a document removes its listeners, so `onOpen` is the time to add them. */
  async write(html: string, onOpen: () => void): Promise<void> {
    const page = new DOMParser().parseFromString(html, 'text/html');
    page.querySelectorAll('link:not([rel=stylesheet]), script[src*=es-module-shims]').forEach(each => each.remove());
    await Promise.all([
      ...[...page.querySelectorAll('script')].map((script, index) => this.inlineScript(script, index)),
      ...[...page.querySelectorAll('link')].map(link => this.inlineStylesheet(link)),
      ...[...page.querySelectorAll('img')].map(image => this.inlineImage(image).catch(console.warn))
    ]);
    Object.assign(window, { plsScripts: this.scripts });
    this.catchLateRequests();
    document.open();
    onOpen();
    document.write(`<!DOCTYPE html>${page.documentElement.outerHTML}`);
    document.close();
  }

  private async inlineScript(script: HTMLScriptElement, index: number): Promise<void> {
    const source = script.getAttribute('src');
    const name = assetName(source ?? '');
    if (script.type.startsWith('module') && (name || !source)) {
      const url = new URL(source ?? `#${index}`, BASE).href;
      script.type = 'module';
      try {
        await this.modules.fetch(url, source ? undefined : script.text);
        this.scripts[index] = () => this.modules.run(url);
      } catch (error) {
        this.scripts[index] = () => console.error(error); // As in a browser, the page goes on without it.
      }
    } else if (name) {
      const text = await this.files.text(name);
      this.scripts[index] = () => runScript(text, name);
    } else {
      return;
    }
    script.removeAttribute('src');
    script.text = `plsScripts[${index}]()`;
  }

  private async inlineStylesheet(link: HTMLLinkElement): Promise<void> {
    const name = assetName(link.getAttribute('href') ?? '');
    if (name) {
      link.replaceWith(Object.assign(document.createElement('style'), { textContent: await this.styles.load(name) }));
    }
  }

  private async inlineImage(image: HTMLImageElement): Promise<void> {
    const name = assetName(image.getAttribute('src') ?? '');
    if (name) {
      image.src = await this.files.imageUrl(name);
    }
  }

  private catchLateRequests(): void {
    const create = document.createElement.bind(document);
    document.createElement = (tag: string, options?: ElementCreationOptions) => {
      const element = tag === 'link' ? this.styles.standInForLink() : create(tag, options);
      return element instanceof HTMLScriptElement ? this.watchSource(element) : element;
    };
    const nativeFetch = fetch.bind(window);
    window.fetch = async (resource, options) => {
      const name = assetName(resource instanceof Request ? resource.url : String(resource));
      return name ? new Response(await this.files.bytes(name)) : nativeFetch(resource, options);
    };
  }

  private watchSource(script: HTMLScriptElement): HTMLScriptElement {
    const load = async (name: string, url: string) => {
      if (script.type === 'module') {
        await this.modules.fetch(url);
        this.modules.run(url);
      } else if (!name.includes('es-module-shims')) {
        runScript(await this.files.text(name), name);
      }
    };
    let source = '';
    const set = (url: string) => {
      const name = assetName((source = url));
      if (!name) {
        return script.setAttribute('src', url);
      }
      // Its type may be set after its source.
      Promise.resolve()
        .then(() => load(name, new URL(url, BASE).href))
        .then(
          () => script.dispatchEvent(new Event('load')),
          () => script.dispatchEvent(new Event('error'))
        );
    };
    return Object.defineProperty(script, 'src', { get: () => source, set, configurable: true });
  }
}
