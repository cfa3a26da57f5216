// What counts as source, and which of our files a source file names.

import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { root } from '../lib/paths.js';

export const CPP_FOLDERS = ['core', 'plugins', 'wasm', 'tests', 'fuzz'];
export const CPP_FILE = /\.(h|cc|cpp)$/;

/**
 * The quoted includes of a C++ file, as paths from the root.
 * @param {string} path
 * @param {string} text
 */
export function includesOf(path, text) {
  return [...text.matchAll(/^\s*#\s*include\s*"(.+?)"/gm)].map(([, name = '']) => {
    const candidates = [posix.dirname(path), '.', 'core'].map((base) => posix.join(base, name));
    return candidates.find((candidate) => existsSync(join(root, candidate))) ?? name;
  });
}

/**
 * A C++ file and all of our headers that it includes, however indirectly.
 * @param {string} path
 */
export function includeClosure(path) {
  const found = new Set([path]);
  for (const file of found) {
    for (const header of includesOf(file, readFileSync(join(root, file), 'utf8'))) {
      if (existsSync(join(root, header))) found.add(header);
    }
  }
  return [...found];
}

/**
 * The relative imports of a TypeScript file, dynamic ones too, as paths from the root.
 * @param {string} path
 * @param {string} text
 */
export function importsOf(path, text) {
  return [...text.matchAll(/\b(?:from|import)\s*\(?\s*['"](\.\.?\/[^'"]+)['"]/g)].map(
    ([, name = '']) => posix.join(posix.dirname(path), name),
  );
}
