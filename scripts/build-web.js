// Builds dist/ from web/ and the engine in build/wasm/.
//
// Each script is one self-contained file, and finds its neighbours through a literal
// `new URL('./NAME', import.meta.url)`. That form works from any static host, and is also what a
// consumer's bundler recognises as an asset to carry along.

import { chmodSync, copyFileSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build as bundle } from 'rolldown';
import { build as buildPage, createLogger } from 'vite';
import { embeddedWasm } from './lib/bundler-plugins.js';
import { compactTemplates } from './lib/compact-templates.js';
import { distFolder, root } from './lib/paths.js';
import { pinAppFiles } from './lib/pin-files.js';
import { main, ScriptError } from './lib/run.js';
import { commonPart } from './lib/split-engine.js';
import { buildTypings } from './lib/typings.js';
import { Notices, NOTICES_FILE } from './notices/notices.js';

/** A consumer's Vite would turn a smaller file into a data URL, which a strict policy forbids. */
const MIN_LIBRARY_BYTES = 4096;

/** @type {{ input: string, output: string, platform: 'browser' | 'node' }[]} */
const SCRIPTS = [
  { input: 'widget/index.ts', output: 'trace-pivot.js', platform: 'browser' },
  { input: 'frame/main.ts', output: 'embed.js', platform: 'browser' },
  { input: 'worker/main.ts', output: 'worker.js', platform: 'browser' },
  { input: 'api/browser.ts', output: 'api.js', platform: 'browser' },
  { input: 'api/node.ts', output: 'node/api.js', platform: 'node' },
  { input: 'report/main.ts', output: 'report.js', platform: 'browser' },
  { input: 'cli/main.ts', output: 'node/cli.js', platform: 'node' },
];

const notices = new Notices();

/**
 * @param {(typeof SCRIPTS)[number]} script
 * @param {Record<string, string>} [define] Code to put in place of global names.
 */
async function buildScript({ input, output, platform }, define) {
  await bundle({
    input: join(root, 'web', 'src', input),
    platform,
    external: [/^node:/],
    plugins: [compactTemplates, embeddedWasm, notices.plugin],
    transform: { target: 'es2023', define },
    output: {
      file: join(distFolder, output),
      format: 'esm',
      codeSplitting: false,
      minify: platform === 'browser',
      comments: { legal: true, annotation: true, jsdoc: false },
    },
  });
}

/** Builds each library whose URL the index names. */
async function buildLibraries() {
  const index = readFileSync(join(root, 'web', 'src', 'libraries', 'index.ts'), 'utf8');
  for (const [, output = '', name] of index.matchAll(/'\.\/(library-([\w-]+)\.js)'/g)) {
    await buildScript({ input: `libraries/${name}.ts`, output, platform: 'browser' });
    if (statSync(join(distFolder, output)).size < MIN_LIBRARY_BYTES) {
      throw new ScriptError(`${output} is too small to be a library. Import it directly.`);
    }
  }
}

async function buildApp() {
  const customLogger = createLogger('warn');
  // The worker and the engine are built separately, so their URLs are meant to stay as written.
  customLogger.warnOnce = (message) => {
    if (!message.includes("doesn't exist at build time")) customLogger.warn(message);
  };
  await buildPage({
    configFile: false,
    root: join(root, 'web'),
    base: './',
    customLogger,
    plugins: [compactTemplates, notices.plugin],
    logLevel: 'warn',
    build: {
      outDir: distFolder,
      emptyOutDir: false,
      assetsDir: '',
      target: 'es2023',
      modulePreload: { polyfill: false },
      reportCompressedSize: false,
      rolldownOptions: { output: { entryFileNames: 'app.js', assetFileNames: 'app[extname]' } },
    },
  });
}

await main(async () => {
  rmSync(distFolder, { recursive: true, force: true });
  await buildApp();
  for (const script of SCRIPTS) await buildScript(script);
  await buildLibraries();
  await buildTypings();
  writeFileSync(join(distFolder, NOTICES_FILE), notices.text());
  copyFileSync(commonPart, join(distFolder, 'tracepivot.wasm'));
  await buildScript(
    { input: 'app/service-worker.ts', output: 'service-worker.js', platform: 'browser' },
    { RELEASE: JSON.stringify(pinAppFiles(distFolder)) },
  );
  chmodSync(join(distFolder, 'node', 'cli.js'), 0o755);
});
