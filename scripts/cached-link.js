// CMake's linker launcher for the Wasm build: what ccache does for objects, this does for the link,
// which is where the whole program is optimised.
//
//   node cached-link.js em++ ARGUMENT... -o NAME.mjs

import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { join, parse } from 'node:path';
import { hashOf } from './lib/hash.js';
import { cacheFolder, root } from './lib/paths.js';

const OUTPUT_EXTENSIONS = ['.mjs', '.wasm', '.d.ts', '.wasm.map'];
const KEPT_LINKS = 20;
const linksFolder = join(cacheFolder, 'links');

const [linker = '', ...args] = process.argv.slice(2);
const output = parse(args[args.indexOf('-o') + 1] ?? '');
const outputNames = OUTPUT_EXTENSIONS.map((extension) => output.name + extension);

/**
 * An argument, and the content of the input file that it names, if any.
 * @param {string} argument
 * @returns {(string | Uint8Array)[]}
 */
function inputsOf(argument) {
  if (argument.startsWith('@')) {
    return readFileSync(argument.slice(1), 'utf8').split(/\s+/).flatMap(inputsOf);
  }
  const path = argument.replace(/^-[^=]*=@?/, '');
  const isInput =
    !outputNames.includes(parse(path).base) && existsSync(path) && statSync(path).isFile();
  return [argument.replaceAll(root, ''), isInput ? readFileSync(path) : ''];
}

/** @param {string} entry */
function store(entry) {
  mkdirSync(linksFolder, { recursive: true });
  // An entry appears whole or not at all.
  const draft = mkdtempSync(`${entry}-`);
  for (const name of outputNames) {
    if (existsSync(join(output.dir, name))) cpSync(join(output.dir, name), join(draft, name));
  }
  if (!existsSync(entry)) renameSync(draft, entry);

  const newestFirst = readdirSync(linksFolder)
    .map((name) => join(linksFolder, name))
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  for (const old of newestFirst.slice(KEPT_LINKS)) rmSync(old, { recursive: true, force: true });
}

const entry = join(
  linksFolder,
  hashOf([linker, process.env.EMCC_CFLAGS ?? '', ...args.flatMap(inputsOf)]),
);
if (existsSync(entry)) {
  cpSync(entry, output.dir || '.', { recursive: true });
} else {
  const { status } = spawnSync(linker, args, { stdio: 'inherit' });
  if (status === 0) store(entry);
  process.exitCode = status ?? 1;
}
