// What could be typed at the caret of a formula: columns, their variants, and functions.

import type { ColumnInfo } from '../protocol/data-set.js';
import type { FunctionInfo } from '../protocol/results.js';
import { withVariant } from './formula-text.js';
import { variantsOf } from './variants.js';

const MAX_COMPLETIONS = 50;

export interface Completion {
  /** Replaces the word at the caret. */
  text: string;
  detail: string;
}

export interface Completions {
  /** Where the word at the caret starts. */
  start: number;
  items: Completion[];
}

/** Null inside a text literal. */
function wordStart(before: string): number | null {
  let quote = '';
  let start = 0;
  for (let index = 0; index < before.length; index++) {
    const character = before.charAt(index);
    if (quote !== '') quote = character === quote ? '' : quote;
    else if (character === '"' || character === "'") quote = character;
    else if (!/[\w.@\x80-\uffff]/.test(character)) start = index + 1;
  }
  return quote === "'" ? null : start;
}

function variantCompletions(columns: ColumnInfo[], formula: string): Completion[] {
  const column = columns.find((candidate) => candidate.formula === formula);
  return (column ? variantsOf(column.variants) : []).map(({ name, label }) => ({
    text: withVariant(formula, name),
    detail: label,
  }));
}

export function complete(
  before: string,
  columns: ColumnInfo[],
  functions: FunctionInfo[],
): Completions {
  const start = wordStart(before);
  if (start === null) return { start: before.length, items: [] };
  const word = before.slice(start);
  const variantAt = /^(?:[^"@]|"[^"]*")*(?=@)/.exec(word)?.[0].length;
  const candidates =
    variantAt === undefined
      ? [
          ...columns.map(({ formula, label }) => ({
            text: formula,
            detail: label === formula ? '' : label,
          })),
          ...functions.map(({ name, signature }) => ({
            text: signature.includes('(') ? `${name}(` : name,
            detail: signature,
          })),
        ]
      : variantCompletions(columns, word.slice(0, variantAt));
  const bare = (text: string) => text.replaceAll('"', '').toLowerCase();
  const typed = bare(word);
  const place = ({ text }: Completion) => bare(text).indexOf(typed);
  const items = /^\d/.test(word) ? [] : candidates.filter((item) => place(item) >= 0);
  items.sort((a, b) => Math.sign(place(a)) - Math.sign(place(b)));
  return { start, items: items.slice(0, MAX_COMPLETIONS) };
}
