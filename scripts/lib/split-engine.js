// Splits the linked module in two: what every file needs, and the importers of rare formats and the
// compiler to SQL, which web/src/libraries/rare-formats.ts brings on first use.
//
// The first part gets all that direct calls reach from its exports and from its indirect targets. An
// indirect target is left out only if rare plugins, or the sources of core/ named sql_*.cc, alone
// define it. A source file that has a function in the first part, as a sniffer's has, brings its
// indirect targets too, but for its importers.

import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { listFiles, root, wasmFolder } from './paths.js';
import { capture, run, ScriptError } from './run.js';
import { toolchainEnv as env } from './toolchain.js';

const linked = join(wasmFolder, 'tracepivot.wasm');
export const commonPart = join(wasmFolder, 'common.wasm');
export const rarePart = join(wasmFolder, 'rare.wasm');

/** What the compiler's flags allow. Binaryen must know them, and must use no others. */
const FEATURES = [
  'bulk-memory',
  'exception-handling',
  'multivalue',
  'mutable-globals',
  'nontrapping-float-to-int',
  'reference-types',
  'sign-ext',
  'simd',
].map((name) => `--enable-${name}`);

/** @param {string} name */
const binaryen = (name) => join(env.EM_BINARYEN_ROOT, 'bin', name);

/**
 * @param {string} program
 * @param {string[]} args
 */
async function outputOf(program, args) {
  const { succeeded, output } = await capture(program, args, { env });
  if (!succeeded) throw new ScriptError(output);
  return output;
}

/**
 * Whether a function is a member of an importer, or creates one. A plugin's `create` is copied and
 * destroyed before its code is loaded, so of that std::function only the call counts.
 *
 * @param {string} mangledName
 */
function isImporting(mangledName) {
  const isOfCreate = /__function6__(func|base)I.*unique_ptr.*13ImportContext/.test(mangledName);
  return isOfCreate ? /EclE/.test(mangledName) : /Importer|13ImportContext/.test(mangledName);
}

/** Each function of each object file. One that is not `own` may be in other objects too. */
async function definitions() {
  const plugins = readFileSync(join(wasmFolder, 'rare_plugins.txt'), 'utf8').trim().split(';');
  const archives = listFiles([wasmFolder], /\.a$/).map((path) => join(root, path));
  const bindings = listFiles([join(wasmFolder, 'wasm')], /\.o$/).map((path) => join(root, path));
  const listing = await outputOf('llvm-nm', ['--defined-only', '-A', ...archives, ...bindings]);
  const lines = listing.matchAll(/^(.*): \w+ ([tTW]) (\S+)$/gm);
  return [...lines].map(([, object = '', kind, name = '']) => ({
    object,
    name,
    own: kind !== 'W',
    rare:
      /libcore_\w+\.a:sql_/.test(object) ||
      plugins.some((plugin) => object.includes(`libplugin_${plugin}.a`)),
  }));
}

async function callGraph() {
  const graph = await outputOf(binaryen('wasm-opt'), [linked, ...FEATURES, '--print-call-graph']);
  /** @type {Map<string, string[]>} */
  const callees = new Map();
  for (const [, name = ''] of graph.matchAll(/"(.*)" \[style="filled", fillcolor="white"\]/g)) {
    callees.set(name, []);
  }
  for (const [, from = '', to = ''] of graph.matchAll(/"(.*)" -> "(.*)"; \/\/ call/g)) {
    callees.get(from)?.push(to);
  }
  const entries = graph.matchAll(/"(.*)" \[style="filled(", fillcolor="gray|, rounded)"\]/g);
  return { callees, entries: [...entries].map(([, name = '']) => name) };
}

async function functionsToSplitOff() {
  const { callees, entries } = await callGraph();
  const defined = await definitions();
  /** @type {Set<string>} */
  let kept = new Set();
  for (let sizeBefore = -1; kept.size > sizeBefore;) {
    sizeBefore = kept.size;
    // MakePlugin() and Sniff() are needed even before, or without, being in the graph.
    const needed = defined.filter(
      ({ name, own }) => (own && kept.has(name)) || /10MakePluginEv$|5SniffE/.test(name),
    );
    const earlyObjects = new Set(needed.map(({ object }) => object));
    const late = new Set(defined.map(({ name }) => name));
    for (const { object, name, rare } of defined) {
      if (!rare || (earlyObjects.has(object) && !isImporting(name))) late.delete(name);
    }
    kept = new Set(entries.filter((name) => !late.has(name)));
    for (const name of kept) for (const callee of callees.get(name) ?? []) kept.add(callee);
  }
  return [...callees.keys()].filter((name) => !kept.has(name));
}

/** @param {{ optimise: boolean }} options */
export async function splitEngine({ optimise }) {
  const inputs = [linked, fileURLToPath(import.meta.url)];
  const madeAt = existsSync(rarePart) ? statSync(rarePart).mtimeMs : 0;
  if (inputs.every((path) => statSync(path).mtimeMs < madeAt)) return;

  const list = join(wasmFolder, 'rare_functions.txt');
  writeFileSync(list, (await functionsToSplitOff()).join('\n'));
  // In the order of their names, like functions lie together and compress better.
  const sorting = ['--reorder-functions-by-name', '--debuginfo', '-o', commonPart];
  if (optimise) await run(binaryen('wasm-opt'), [linked, ...FEATURES, ...sorting]);
  // Without debug information, the two parts know each other's functions by short names.
  await run(binaryen('wasm-split'), [
    ...(optimise ? [commonPart] : [linked, '--debuginfo']),
    ...FEATURES,
    `--split-funcs=@${list}`,
    ...['-o1', commonPart, '-o2', rarePart, '--no-placeholders'],
  ]);
  if (!optimise) return;
  for (const part of [commonPart, rarePart]) {
    await run(binaryen('wasm-opt'), [
      part,
      ...FEATURES,
      '--optimize-level=2',
      '--shrink-level=2',
      '--duplicate-function-elimination',
      '--merge-similar-functions',
      '--strip-debug',
      '--strip-producers',
      '--strip-target-features',
      '-o',
      part,
    ]);
  }
}
