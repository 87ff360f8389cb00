// Bundles the App into one HTML file inside the Python package.

import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';

import { build } from 'esbuild';

const near = path => new URL(path, import.meta.url);

const bundled = new Set();

async function bundle(entry, define) {
  const entryPoints = [fileURLToPath(near(entry))];
  const { outputFiles, metafile } = await build({
    entryPoints,
    define,
    bundle: true,
    metafile: true,
    minify: true,
    target: 'es2022',
    write: false
  });
  for (const input of Object.keys(metafile.inputs)) {
    const folder = /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0];
    if (folder) bundled.add(folder);
  }
  // esbuild escapes a closing tag. The start of a comment can also keep an inline script from ending.
  return outputFiles[0].text.replaceAll('<!--', '\\x3C!--');
}

async function licence(folder) {
  const file = (await readdir(folder)).find(name => /^licen[cs]e/i.test(name));
  const manifest = JSON.parse(await readFile(`${folder}/package.json`, 'utf8'));
  return `${manifest.name} ${manifest.version}\n\n${file ? await readFile(`${folder}/${file}`, 'utf8') : manifest.license}`;
}

const GUEST_SCRIPT = JSON.stringify(await bundle('src/guest/main.ts'));
const parts = {
  '<style></style>': `<style>${await bundle('app.css')}</style>`,
  '<script></script>': `<script>${await bundle('src/main.ts', { GUEST_SCRIPT })}</script>`
};
const html = (await readFile(near('app.html'), 'utf8')).replace(/<(style|script)><\/\1>/g, empty => parts[empty]);
await mkdir(near('../panel_live_server/mcp/static'), { recursive: true });
await writeFile(near('../panel_live_server/mcp/static/app.html'), html);
const licences = await Promise.all([...bundled].sort().map(licence));
await writeFile(near('../panel_live_server/mcp/static/LICENSES.txt'), licences.join(`\n${'-'.repeat(80)}\n`));
