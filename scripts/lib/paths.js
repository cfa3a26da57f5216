// Where things live: the checkout, and the user's cache folder, which outlives any one checkout.

import { existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = resolve(fileURLToPath(import.meta.url), '../../..');
export const distFolder = join(root, 'dist');
export const wasmFolder = join(root, 'build', 'wasm');

const userCache =
  process.env.XDG_CACHE_HOME ||
  join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
export const cacheFolder = join(userCache, 'tracepivot');

/**
 * The full path of the first of these programs that is on PATH.
 * @param {string[]} names
 */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

/**
 * A path as the repository spells it: from the root, with forward slashes.
 * @param {string} path
 */
export function fromRoot(path) {
  return relative(root, resolve(root, path)).split(sep).join('/');
}

/**
 * The files at or below some paths whose names match, from the root and sorted.
 * @param {string[]} paths
 * @param {RegExp} pattern
 * @returns {string[]}
 */
export function listFiles(paths, pattern) {
  return paths
    .map((path) => resolve(root, path))
    .filter((path) => existsSync(path))
    .flatMap((path) => {
      if (!statSync(path).isDirectory()) return pattern.test(path) ? [fromRoot(path)] : [];
      const names = readdirSync(path).filter((name) => name !== 'node_modules');
      return listFiles(
        names.map((name) => join(path, name)),
        pattern,
      );
    })
    .sort();
}
