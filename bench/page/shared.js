// What the modules that run in the tab have in common.

/** @import { Answer } from '../harness/answers.js' */

/** How many lines each engine fetches: a screenful, and some to scroll into. */
export const PAGE_LINES = 100;

/** The file that the harness put in the page's input. */
export function inputFile() {
  const file = document.querySelector('input')?.files?.[0];
  if (!file) throw new Error('The page has no file.');
  return file;
}

/**
 * Imports a built or installed script, which the type checker cannot follow.
 * @param {string} url
 * @returns {Promise<unknown>}
 */
export function load(url) {
  return import(url);
}

/**
 * @param {(string | number | bigint | boolean | null)[][]} rows Each is a key, then values.
 * @returns {Answer}
 */
export function toAnswer(rows) {
  return rows.map(([key, ...values]) => [
    String(key ?? ''),
    values.map((value) => Number(value ?? NaN)),
  ]);
}

/** @param {import('../workloads/workload.js').Expected} expected */
export function totalsView({ table, group, columns }) {
  return { version: 1, table, groups: [group], columns };
}
