// Bundles the App into one HTML file inside the Python package.

import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';

import { build } from 'esbuild';

const near = path => new URL(path, import.meta.url);

async function bundle(entry, define) {
  const entryPoints = [fileURLToPath(near(entry))];
  const { outputFiles } = await build({
    entryPoints,
    define,
    bundle: true,
    minify: true,
    target: 'es2022',
    write: false
  });
  // esbuild escapes a closing tag. The start of a comment can also keep an inline script from ending.
  return outputFiles[0].text.replaceAll('<!--', '\\x3C!--');
}

const GUEST_SCRIPT = JSON.stringify(await bundle('src/guest/main.ts'));
const parts = {
  '<style></style>': `<style>${await bundle('app.css')}</style>`,
  '<script></script>': `<script>${await bundle('src/main.ts', { GUEST_SCRIPT })}</script>`
};
const html = (await readFile(near('app.html'), 'utf8')).replace(/<(style|script)><\/\1>/g, empty => parts[empty]);
await mkdir(near('../panel_live_server/mcp/static'), { recursive: true });
await writeFile(near('../panel_live_server/mcp/static/app.html'), html);
