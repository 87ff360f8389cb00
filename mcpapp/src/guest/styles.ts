/** Stylesheets as inline `<style>` elements, the only kind that every host allows. */

import { assetName, type Files, urlOf } from './files';

const NAMED_IN_JSON = /"(\.\/assets\/[^"?]+\.css)[?"]/g;
const IMPORT = /@import\s+(?:url\()?["']?([^"')]+)["']?\)?\s*;/g;
const FONT_FACE = /@font-face\s*{[^}]*}/g;
const WOFF2 = /url\(["']?([^"')]+\.woff2)/;
const IMAGE = /url\(["']?(?!data:)([^"')]+\.(?:svg|png|gif|jpg))[^)]*\)/g;

async function replaced(
  text: string,
  pattern: RegExp,
  by: (match: RegExpExecArray) => Promise<string>
): Promise<string> {
  const parts = await Promise.all([...text.matchAll(pattern)].map(match => by(match).catch(() => '')));
  return text.replace(pattern, () => parts.shift()!);
}

export class Styles {
  private readonly loading = new Map<string, Promise<string>>();
  private readonly loaded = new Map<string, string>();

  constructor(private readonly files: Files) {}

  /** Bokeh measures a component as soon as it is made, so its styles have to be here before it is. */
  async preloadNamedIn(json: string): Promise<void> {
    const urls = new Set([...json.matchAll(NAMED_IN_JSON)].map(match => match[1]));
    await Promise.all([...urls].flatMap(url => assetName(url) ?? []).map(name => this.load(name)));
  }

  load(name: string): Promise<string> {
    if (!this.loading.has(name)) {
      const css = this.selfContained(name).catch(() => '');
      this.loading.set(
        name,
        css.then(text => (this.loaded.set(name, text), text))
      );
    }
    return this.loading.get(name)!;
  }

  private async selfContained(name: string): Promise<string> {
    const near = (url: string) => assetName(url, urlOf(name));
    const own = (await this.files.text(name)).replace(FONT_FACE, rule => {
      const font = near(WOFF2.exec(rule)?.[1] ?? 'data:');
      return font ? (this.addFont(rule, font).catch(console.warn), '') : rule;
    });
    const withImages = await replaced(own, IMAGE, async ([whole, url]) =>
      near(url) ? `url(${await this.files.imageUrl(near(url)!)})` : whole
    );
    return replaced(withImages, IMPORT, async ([whole, url]) => (near(url) ? this.load(near(url)!) : whole));
  }

  private async addFont(rule: string, name: string): Promise<void> {
    const [family = '', weight, style] = ['family', 'weight', 'style'].map(
      property => new RegExp(`font-${property}:\\s*["']?([^"';}]+)`).exec(rule)?.[1]
    );
    document.fonts.add(new FontFace(family, await this.files.bytes(name), { weight, style }));
  }

  /** A `<style>` that can be used as the `<link>` that a library asked for. */
  standInForLink(): HTMLStyleElement {
    const style = document.createElement('style');
    let href = '';
    const follow = (url: string) => {
      const name = assetName((href = url));
      style.textContent = name ? (this.loaded.get(name) ?? '') : `@import ${JSON.stringify(url)};`;
      if (name && !this.loaded.has(name)) {
        void this.load(name).then(css => href === url && (style.textContent = css));
      }
    };
    const setAttribute = style.setAttribute.bind(style);
    style.setAttribute = (name, value) => (name === 'href' ? follow(value) : setAttribute(name, value));
    return Object.defineProperty(style, 'href', { get: () => href, set: follow });
  }
}
