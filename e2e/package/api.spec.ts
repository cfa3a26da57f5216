import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import type * as BrowserApi from '../../web/src/api/browser.js';
import { answer, bytesSource, expect, open, test } from '../support/command.js';
import { docExample } from '../support/doc-examples.js';
import { browserTrace, cacheLog } from '../support/small-inputs.js';

const trace = bytesSource('run.json', browserTrace());
const caches = bytesSource('cache.csv', cacheLog());

test('opens every kind of source as one data set', async ({ writeInput, serveSite }) => {
  const origin = await serveSite({ routes: { '/url.csv': cacheLog() } });
  const sources = [
    writeInput('path.csv', cacheLog()),
    pathToFileURL(writeInput('file url.csv', cacheLog())),
    new URL('/url.csv', origin),
    new File([cacheLog()], 'file.csv'),
    bytesSource('bytes.gz', gzipSync(cacheLog())),
    { name: 'stream.csv', data: new Blob([cacheLog()]).stream() },
  ];
  const { rows } = await answer(sources, { groups: ['file'], columns: ['hits'] });
  const names = ['bytes.gz', 'file url.csv', 'file.csv', 'path.csv', 'stream.csv', 'url.csv'];
  expect(rows).toEqual(names.map((name) => [name, 145n]));
});

test('fetches a variant by its name or its GUID, with its own type', async () => {
  const engine = await open(trace);
  const variants = await engine.variants('slices', 'process');
  expect(variants.map(({ name, type }) => `${name} ${type}`)).toEqual([
    'name text',
    'pid id',
    'both text',
  ]);
  const byName = await engine.fetchColumn('slices', 'process', { variant: 'pid' });
  expect(byName.values.toSorted((a, b) => Number(a) - Number(b))).toEqual([1n, 1n, 1n, 2n, 2n, 3n]);
  const lastTwo = { variant: variants[1]?.guid, first: 4, count: 100 };
  expect(await engine.fetchColumn('slices', 'process', lastTwo)).toEqual({
    type: 'id',
    values: byName.values.slice(4),
  });
  await expect(engine.fetchColumn('slices', 'process', { variant: 'pdi' })).rejects.toThrow(/pid/);
});

test('a composed function is right in rows, groups and the total, a batch at a time', async () => {
  const engine = await open(caches);
  const batches: number[] = [];
  await engine.defineColumn('rows', {
    name: 'rate',
    dependsOn: ['hits', 'lookups'],
    compose(hits, lookups) {
      batches.push(hits.length);
      return hits.map((count, index) => count / (lookups[index] ?? NaN));
    },
  });
  const rates = async (columns: string[], groups: string[] = []) =>
    (await engine.query({ version: 1, groups, columns })).rows.map((row) => row.at(-1));
  expect(await rates(['rate'])).toEqual([0.9, 10 / 900, 0.75, 0.75]);
  expect(await rates(['rate'], ['service'])).toEqual([0.75, 0.1]);
  expect(await rates(['count()', 'rate'])).toEqual([145 / 1060]);
  expect(batches).toEqual([4, 2, 1]);
});

test('a wrong call rejects with its code, and leaves the engine usable', async () => {
  const engine = await open(trace);
  await engine.setView({ version: 1, groups: ['name'] });
  const window = { start: 0.5, end: 9 } as never;
  const calls: [() => Promise<unknown>, string][] = [
    [() => engine.query({ version: 99 }), 'view'],
    [() => engine.query(undefined as never), 'view'],
    [() => engine.query({ version: 1 }, { limit: -1 }), 'input'],
    [() => engine.variants('slices', 7 as never), 'input'],
    [() => engine.defineColumn('slices', { name: 'a', formula: 'a + 1' }), 'formula'],
    [() => engine.defineColumn('slices', { name: 'a' }), 'input'],
    [() => engine.series({ buckets: 10, top: 1, window }), 'input'],
    [() => engine.lanes({ pixels: -1 }), 'input'],
    [() => engine.flame(undefined as never), 'input'],
    [
      () =>
        engine
          .export({ version: 1 }, 'xml' as never)
          .getReader()
          .read(),
      'input',
    ],
    [() => engine.openBaseline(null as never), 'input'],
  ];
  for (const [call, code] of calls) {
    await expect
      .soft(call(), String(call))
      .rejects.toMatchObject({ name: 'TracepivotError', code });
  }
  await expect(engine.query({ version: 1, columns: ['1 + duraton'] })).rejects.toMatchObject({
    code: 'formula',
    location: { field: 'columns[0]', position: 4, length: 7, suggestion: 'duration' },
  });
  expect((await engine.query({ version: 1, columns: ['count()'] })).rows).toEqual([[6n]]);

  engine.close();
  await expect(engine.query({ version: 1 })).rejects.toMatchObject({ code: 'cancelled' });
});

test("the docs' example runs in a page, from another origin", async ({
  page,
  appUrl,
  serveSite,
}) => {
  const imports = JSON.stringify({ imports: { tracepivot: `${appUrl}api.js` } });
  const routes = {
    '/': `<script type="importmap">${imports}</script><script type="module" src="a.js"></script>`,
    '/a.js': docExample('api.md', 'query.mjs'),
    '/run.json': docExample('api.md', 'run.json'),
  };
  const logged: string[] = [];
  page.on('console', (message) => logged.push(message.text()));
  await page.goto(await serveSite({ routes }));
  await expect.poll(() => logged.slice(1)).toEqual(['1: 40000 ns, 0.25', '2: 10000 ns, 1']);
});

test('a browser reads every member of a gzip file', async ({ page, appUrl }) => {
  // With members of one length, the file's last bytes cannot show that there is more than one.
  const members = ['n,m\n1,1\n', '2,2\n4,4\n', '8,8\n9,9\n'].map((part) => gzipSync(part));
  await page.goto(`${appUrl}index.html`);
  const total = await page.evaluate(
    async ([url, bytes]) => {
      const api = (await import(url)) as typeof BrowserApi;
      const engine = await api.open({ name: 'parts.gz', data: Uint8Array.from(bytes) });
      return (await engine.query({ version: 1, columns: ['sum(n)'] })).rows;
    },
    [`${appUrl}api.js`, [...Buffer.concat(members)]] as const,
  );
  expect(total).toEqual([[24n]]);
});
