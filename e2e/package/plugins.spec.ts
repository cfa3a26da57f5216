// Run-time plugins that go wrong. docs.spec.ts runs one that does not.

import type { Plugin } from '../../web/src/protocol/plugin.js';
import { answer, bytesSource, expect, open, test, words } from '../support/command.js';
import { PivotPage } from '../support/pivot-page.js';
import { browserTrace, cacheLog } from '../support/small-inputs.js';

const own = bytesSource('own.log', '\0own format');
const caches = bytesSource('cache.csv', cacheLog());
const HITS = { table: 'rows', columns: ['sum(hits)'] };

function fail(): never {
  throw new Error('Out of luck');
}

/** It counts a file's bytes. */
function counter(changes: Partial<Plugin> = {}): Plugin {
  return {
    id: 'counter',
    options: [{ name: 'unit', choices: ['bits', 'bytes'] }],
    sniff: ({ bytes }) => (bytes[0] === 0 ? 'certain' : 'no'),
    createImporter({ options }) {
      let size = 0;
      const columns = () => [
        { name: 'size', values: [options.unit === 'bits' ? 8 * size : size] },
        { name: 'broken', dependsOn: ['size'], compose: fail },
        { name: 'short', dependsOn: ['size'], compose: () => [] },
      ];
      return {
        feed: (chunk) => void (size += chunk.length),
        finish: () => [{ id: 'sizes', columns: columns() }],
      };
    },
    ...changes,
  };
}

test('gets every byte of each of its files, and its options', async () => {
  const sources = [own, caches, bytesSource('large.log', new Uint8Array(3_000_001))];
  const view = { table: 'sizes', groups: ['file'], columns: ['size'] };
  const options = { plugins: [counter()], importOptions: { unit: 'bits' } };
  expect((await answer(sources, view, options)).rows).toEqual([
    ['large.log', 24_000_008n],
    ['own.log', 88n],
  ]);
});

const FAULTS: Record<string, Partial<Plugin>> = {
  'has no importer': { createImporter: undefined },
  'throws in sniff': { sniff: fail },
  'answers sniff wrongly': { sniff: () => true as never },
  'throws in createImporter': { createImporter: fail },
  'throws in feed': { createImporter: () => ({ feed: fail, finish: () => [] }) },
  'throws in finish': { createImporter: () => ({ feed() {}, finish: fail }) },
  'is async': { createImporter: () => ({ feed() {}, finish: () => Promise.reject() as never }) },
  'returns a wrong table': { createImporter: () => ({ feed() {}, finish: () => [{ id: 't' }] }) },
};

for (const [fault, changes] of Object.entries(FAULTS)) {
  test(`one that ${fault} is named, and harms no other file`, async () => {
    const plugins = [counter(changes)];
    const { rows, diagnostics } = await answer([own, caches], HITS, { plugins });
    expect(rows).toEqual([[145n]]);
    expect(diagnostics.map(({ message }) => message).join()).toContain('plugin `counter`');
    await expect(open(own, { plugins })).rejects.toMatchObject({
      code: 'plugin',
      message: expect.stringContaining('plugin `counter`'),
    });
  });
}

test('a composed function that fails ends only its own query', async () => {
  const engine = await open(own, { plugins: [counter()] });
  const total = (column: string) => engine.query({ version: 1, columns: ['count()', column] });
  await expect(total('broken')).rejects.toMatchObject({
    code: 'plugin',
    message: 'The column `broken` of the plugin `counter` failed: Out of luck',
  });
  await expect(total('short')).rejects.toThrow(/must return an array of 1 numbers/);
  expect((await total('size')).rows).toEqual([[1n, 11n]]);
});

test('a module that does not load is named', async ({ run, writeInput }) => {
  writeInput('cache.csv', cacheLog());
  writeInput('typo.mjs', 'export default {');
  const query = 'query cache.csv --plugin typo.mjs --select sum(hits) --format csv';
  expect(await run(...words(query))).toEqual({
    code: 0,
    stdout: 'sum(hits)\n145\n',
    stderr: expect.stringMatching(/typo\.mjs cannot be loaded/),
  });
});

test('a link, a view or a trace loads no code', async ({
  page,
  serveApp,
  serveSite,
  writeInput,
}) => {
  const code = 'export default {};';
  let requests = 0;
  const origin = await serveSite({
    routes: { '/plugin.js': (_, response) => response.end(code, () => requests++) },
  });
  const url = `${origin}/plugin.js`;
  const names = { plugin: url, plugins: url };
  writeInput('run.json', JSON.stringify({ ...names, ...(JSON.parse(browserTrace()) as object) }));
  const parameters = new URLSearchParams(names).toString();
  await page.goto(`${await serveApp('run.json')}?${parameters}#${parameters}`);
  await expect(new PivotPage(page).line('Total')).toBeVisible();
  const refusal = await page.evaluate(
    (view) => document.querySelector('trace-pivot')?.setView(view).catch(String),
    { version: 1, plugins: [url] },
  );
  expect(refusal).toContain('`plugins`');
  expect(requests).toBe(0);
});
