import { readFileSync } from 'node:fs';

/**
 * Reads a JSON file. The caller states its type.
 * @param {string} path
 * @returns {unknown}
 */
export function readJson(path) {
  return JSON.parse(readFileSync(path, 'utf8'));
}
