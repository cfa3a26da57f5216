// Writes dist/types: the declarations that the entry points reach, which need no other package.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { importsOf } from '../lint/sources.js';
import { distFolder, root } from './paths.js';
import { runTool } from './run.js';

const ENTRY_POINTS = ['api/browser.js', 'api/node.js', 'widget/index.js'];

/**
 * Lit is bundled, and is no part of the promise: to a host the widget is an HTMLElement.
 * @param {string} declarations
 */
function withoutLit(declarations) {
  if (!declarations.includes('extends LitElement')) return declarations;
  return declarations
    .replace(/^import ('.*'|.* from 'lit');\n/gm, '')
    .replace(/^ +(static styles|protected ).*\n/gm, '')
    .replace('extends LitElement', 'extends HTMLElement');
}

export async function buildTypings() {
  await runTool('tsc', ['-p', 'web/tsconfig.types.json']);
  const reached = new Set(ENTRY_POINTS);
  for (const module of reached) {
    const name = module.replace(/\.js$/, '.d.ts');
    const declarations = withoutLit(readFileSync(join(root, 'build', 'types', name), 'utf8'));
    for (const used of importsOf(module, declarations)) reached.add(used);
    const output = join(distFolder, 'types', name);
    mkdirSync(dirname(output), { recursive: true });
    writeFileSync(output, declarations);
  }
}
