/**
 * ES modules, rewritten as functions. A browser imports only from URLs, and a host may allow none,
 * not even `blob:`. Fast templates, Material UI and every `JSComponent` need this.
 */

import { transform } from 'sucrase';

import { assetName, BASE, type Files } from './files';

type Exports = Record<string, unknown>;
type Body = (exports: Exports, require: (specifier: string) => Exports) => Promise<void>;

interface Module {
  body: Body;
  imports: Map<string, string>;
  exports?: Exports;
  finished?: Promise<void>;
}

const REQUIRED = /(?:var _\w+ = |^|[;\s])require\('([^']+)'\);/g;
const AsyncFunction = (async () => {}).constructor as new (...parts: string[]) => Body;

export class Modules {
  private readonly fetching = new Map<string, Promise<Module>>();
  private readonly ready = new Map<string, Module>();
  private readonly blobs = new Map<string, Blob>();
  private readonly aliases = new Map<string, string>();

  constructor(private readonly files: Files) {}

  /** Takes the place of es-module-shims, through which Panel imports its components. */
  install(): void {
    const createObjectURL = URL.createObjectURL.bind(URL);
    URL.createObjectURL = object => {
      const url = createObjectURL(object);
      if (object instanceof Blob && object.type.endsWith('javascript')) {
        this.blobs.set(url, object);
      }
      return url;
    };
    const importShim = async (specifier: string) => {
      const url = this.resolve(specifier, BASE);
      await this.fetch(url);
      const exports = this.run(url);
      await this.ready.get(url)!.finished;
      return exports;
    };
    const addImportMap = ({ imports = {} }: { imports?: Record<string, string> }) =>
      Object.entries(imports).forEach(([name, url]) => this.aliases.set(name, url));
    Object.assign(window, { importShim: Object.assign(importShim, { addImportMap }) });
  }

  /** Fetch a module and all that it imports, so that `run` does not have to wait. */
  async fetch(url: string, source?: string, seen = new Set<string>()): Promise<void> {
    if (seen.has(url)) {
      return;
    }
    seen.add(url);
    if (!this.fetching.has(url)) {
      this.fetching.set(url, this.compile(url, source));
    }
    const module = await this.fetching.get(url)!;
    this.ready.set(url, module);
    await Promise.all([...module.imports.values()].map(imported => this.fetch(imported, undefined, seen)));
  }

  run(url: string): Exports {
    const module = this.ready.get(url)!;
    if (!module.exports) {
      module.exports = {};
      module.finished = module.body(module.exports, specifier => this.run(module.imports.get(specifier)!));
    }
    return module.exports;
  }

  private async compile(url: string, source?: string): Promise<Module> {
    const options = { disableESTransforms: true, preserveDynamicImport: true };
    const { code } = transform(source ?? (await this.source(url)), { transforms: ['imports'], ...options });
    const specifiers = [...code.matchAll(REQUIRED)].map(match => match[1]);
    return {
      body: new AsyncFunction(
        'exports',
        'require',
        code.replaceAll('import.meta', `({ url: ${JSON.stringify(url)} })`)
      ),
      imports: new Map(specifiers.map(specifier => [specifier, this.resolve(specifier, url)]))
    };
  }

  private async source(url: string): Promise<string> {
    const name = assetName(url);
    return name ? this.files.text(name) : (this.blobs.get(url) ?? (await fetch(url))).text();
  }

  private resolve(specifier: string, importer: string): string {
    const folder = [...this.aliases.keys()].find(name => name.endsWith('/') && specifier.startsWith(name));
    const alias = this.aliases.get(specifier) ?? (folder && this.aliases.get(folder) + specifier.slice(folder.length));
    return new URL(alias ?? specifier, alias || importer.startsWith('blob:') ? BASE : importer).href;
  }
}
