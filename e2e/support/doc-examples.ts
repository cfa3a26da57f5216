// Reads the examples out of a page of docs/, so that the tests run what the reader is shown.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/lib/paths.js';

/** The fenced block that follows `<!-- example: NAME -->`. */
export function docExample(page: string, name: string): string {
  const text = readFileSync(join(root, 'docs', page), 'utf8');
  const [, after = ''] = text.split(`<!-- example: ${name} -->`);
  const block = /^\s*```\w*\n(.*?)^```/ms.exec(after)?.[1];
  if (block === undefined) throw new Error(`docs/${page} has no example ${name}.`);
  return block;
}
