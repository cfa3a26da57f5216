// What the grid's lines are called, and its cells as text for the clipboard.

import { LineFlag, type Page } from '../protocol/results.js';
import { countText } from './amounts.js';

/** A key's text, or else what the line is. `at` counts within the page. */
export function lineLabel(page: Page, at: number): string {
  const flags = page.flags[at] ?? 0;
  if (page.depths[at] === 0) return 'Total';
  if (flags & LineFlag.row) return countText((page.ranks[at] ?? 0) + 1);
  return page.labels[at] || (flags & LineFlag.nullKey ? '(none)' : '(empty)');
}

/** Whether a text looks like a file's path or a URL, and not like a name that mentions one. */
export function isLocation(text: string): boolean {
  const name = text.slice(Math.max(text.lastIndexOf('/'), text.lastIndexOf('\\')) + 1);
  return /^[^\s<(;]*[\\/]/.test(text) && /^[^\s<>();]+$/.test(name);
}

function escaped(text: string, isNumber: boolean): string {
  // A spreadsheet would run pasted text that starts like a formula.
  const inert = !isNumber && /^\s*[=+\-@]/.test(text) ? `'${text}` : text;
  return /["\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** A block of cells, separated by tabs. Column -1 is the key. */
export function clipboardText(page: Page, firstColumn: number, lastColumn: number): string {
  const cell = (at: number, index: number) => {
    const column = page.columns[index];
    if (!column) return escaped(lineLabel(page, at), false);
    return escaped(column.text[at] ?? '', !Number.isNaN(column.values[at]));
  };
  const width = lastColumn - firstColumn + 1;
  return Array.from({ length: page.count }, (_, at) =>
    Array.from({ length: width }, (_, offset) => cell(at, firstColumn + offset)).join('\t'),
  ).join('\n');
}
