// A minifier leaves template literals alone, so this takes the layout out of those for Lit.

import { parseSync, Visitor } from 'rolldown/utils';

/** A line break stays, as the space between two inline elements shows. */
const compactHtml = (/** @type {string} */ text) => text.replace(/\n +/g, '\n');

/** Our styles hold no string with a brace, a semicolon or a colon in it. */
const compactCss = (/** @type {string} */ text) =>
  text
    .replace(/\/\*.*?\*\//gs, '')
    .replace(/\s+/g, ' ')
    .replace(/ ?([{};]) ?/g, '$1')
    .replaceAll(': ', ':')
    .replaceAll(';}', '}');

/** @type {Record<string, (text: string) => string>} */
const BY_TAG = { html: compactHtml, staticHtml: compactHtml, css: compactCss };

/** @type {import('rolldown').Plugin & { enforce: 'pre' }} */
export const compactTemplates = {
  name: 'compact-templates',
  enforce: 'pre',
  transform: {
    filter: { id: /web\/src\/.*\.ts$/, code: /from 'lit/ },
    handler(code, id) {
      /** @type {{ start: number, raw: string, compact: string }[]} */
      const pieces = [];
      new Visitor({
        TaggedTemplateExpression({ tag, quasi }) {
          const compact = tag.type === 'Identifier' && BY_TAG[tag.name];
          if (!compact) return;
          for (const { start, value } of quasi.quasis) {
            // In TypeScript's tree, a piece starts at the backtick or brace before it.
            pieces.push({ start: start + 1, raw: value.raw, compact: compact(value.raw) });
          }
        },
      }).visit(parseSync(id, code).program);
      let result = code;
      for (const { start, raw, compact } of pieces.sort((a, b) => b.start - a.start)) {
        if (!code.startsWith(raw, start))
          this.error(`A template of ${id} is not where it should be.`);
        result = result.slice(0, start) + compact + result.slice(start + raw.length);
      }
      return result;
    },
  },
};
