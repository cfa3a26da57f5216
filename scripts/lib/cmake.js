// Configures and builds the CMake presets.

import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fromRoot, root, wasmFolder } from './paths.js';
import { announce, run, ScriptError } from './run.js';
import { splitEngine } from './split-engine.js';
import { toolchainEnv as env } from './toolchain.js';

export const JOBS = Number(process.env.CMAKE_BUILD_PARALLEL_LEVEL) || availableParallelism();
const GENERATED_TYPINGS = join(wasmFolder, 'tracepivot.d.ts');
/** Committed, so that the source type-checks without a build. */
const COMMITTED_TYPINGS = join(root, 'wasm', 'tracepivot.d.ts');

/** @typedef {'native' | 'fuzz' | 'wasm'} Preset */

/**
 * Configures a preset, or brings its configuration up to date, and returns its folder.
 * @param {Preset} preset
 */
export async function configure(preset) {
  const folder = join(root, 'build', preset);
  if (existsSync(join(folder, 'build.ninja'))) {
    await run('ninja', ['--quiet', '-C', folder, 'build.ninja'], { env });
  } else if (preset !== 'wasm') {
    await run('cmake', ['--preset', preset], { env });
  } else {
    const launcher = `-DCMAKE_CXX_LINKER_LAUNCHER=node;${join(root, 'scripts', 'cached-link.js')}`;
    await run('emcmake', ['cmake', '--preset', preset, launcher], { env });
  }
  return folder;
}

/** @param {Preset} preset */
async function build(preset) {
  await run('cmake', ['--build', await configure(preset), `-j${JOBS}`], { env });
}

/** @param {string[]} [cmakeOptions] They hold for later builds too. */
export async function buildWasm(cmakeOptions = []) {
  announce('Building the engine (the first time, Emscripten also compiles its own libraries)');
  if (cmakeOptions.length > 0) {
    await run('cmake', [...cmakeOptions, await configure('wasm')], { env });
  }
  await build('wasm');
  const cache = readFileSync(join(wasmFolder, 'CMakeCache.txt'), 'utf8');
  await splitEngine({ optimise: !cache.includes('TRACEPIVOT_QUICK_LINK:BOOL=ON') });
}

export async function testNative() {
  await build('native');
  const options = ['--output-on-failure', '--no-tests=error', `-j${JOBS}`];
  await run('ctest', ['--test-dir', join(root, 'build', 'native'), ...options], { env });
}

/** The property tests and the faults again, linked with the libraries of the Wasm module. */
export async function testWasm() {
  const folder = await configure('wasm');
  for (const program of ['properties', 'faults']) {
    await run('cmake', ['--build', folder, '--target', program, `-j${JOBS}`], { env });
    await run('node', [join(folder, 'tests', program, `${program}.cjs`)], { env });
  }
}

/** Returns the program's path. */
export async function buildFuzzer() {
  const folder = await configure('fuzz');
  await run('cmake', ['--build', folder, '--target', 'fuzzer', `-j${JOBS}`], { env });
  return join(folder, 'fuzz', 'fuzzer');
}

function typingsAreCurrent() {
  return (
    existsSync(COMMITTED_TYPINGS) &&
    readFileSync(COMMITTED_TYPINGS).equals(readFileSync(GENERATED_TYPINGS))
  );
}

export function updateTypings() {
  if (!typingsAreCurrent()) copyFileSync(GENERATED_TYPINGS, COMMITTED_TYPINGS);
}

export function checkTypings() {
  if (typingsAreCurrent()) return;
  throw new ScriptError(
    `${fromRoot(COMMITTED_TYPINGS)} is behind the bindings: run \`npm run build\` and commit it.`,
  );
}
