import { expect, test } from 'vitest';
import { fragmentOf, viewIn } from './view-link.js';

const view = { version: 1, filter: "name = '→ ?>&#😀'" };

test('a link carries any text in characters that need no escaping', () => {
  expect(fragmentOf(view)).toMatch(/^#view=1\.[\w-]+$/);
  expect(viewIn(fragmentOf(view))).toEqual(view);
  expect(viewIn('#other')).toBeNull();
});

test('a link that is cut short or too new says so', () => {
  expect(() => viewIn(fragmentOf(view).slice(0, -5))).toThrow(/cut short/);
  expect(() => viewIn('#view=2.abc')).toThrow(/newer/);
  expect(() => viewIn(fragmentOf({ version: 2 }))).toThrow(/newer/);
});

test('a link leaves out a list of open groups that would make it too long to use', () => {
  const path = Array.from({ length: 200 }, (_, at) => `frame ${at}`);
  const open = path.map((_, at) => path.slice(0, at + 1));
  const view = { version: 1, groups: ['stack'], expansion: { depth: 2, open } };
  expect(viewIn(fragmentOf(view))).toEqual({ ...view, expansion: { depth: 2 } });
});
