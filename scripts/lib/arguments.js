// Checks what a script was given on its command line.

import { ScriptError } from './run.js';

/**
 * @param {string} option
 * @param {string} text
 */
export function positiveInteger(option, text) {
  if (!/^[1-9]\d*$/.test(text)) throw new ScriptError(`${option} takes a whole number above 0.`);
  return Number(text);
}

/**
 * The items that are named, each once and in the order asked, or all if none is.
 * @template {{ name: string }} T
 * @param {string} noun
 * @param {T[]} items
 * @param {string[]} names
 */
export function choose(noun, items, names) {
  if (names.length === 0) return items;
  return [...new Set(names)].map((wanted) => {
    const item = items.find(({ name }) => name === wanted);
    if (item) return item;
    const known = items.map(({ name }) => name).join(', ');
    throw new ScriptError(`No ${noun} is called ${wanted}. Try ${known}.`);
  });
}
