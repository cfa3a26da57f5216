// Memory, cancelling, and sources that break while they are read.

import { spawn } from 'node:child_process';
import { rmSync, truncateSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { gzipSync } from 'node:zlib';
import type * as BrowserApi from '../../web/src/api/browser.js';
import { cancellingAfter } from '../support/cancelling-source.js';
import {
  answer,
  API_URL,
  bytesSource,
  expect,
  finished,
  numberedLines,
  open,
  test,
  words,
} from '../support/command.js';
import { browserTrace } from '../support/small-inputs.js';

const ROWS = 300_000;
const long = bytesSource('long.csv', numberedLines(ROWS));
const TOTALS = { table: 'rows', columns: ['count(name)', 'sum(n where name is not null)'] };
const COUNT = { version: 1, columns: ['count()'] };

/** The rows that were read are the file's first, with none missing or made up. */
function expectPrefix([totals = []]: unknown[][]): void {
  const count = Number(totals[0]);
  expect(count).toBeGreaterThan(0);
  expect(count).toBeLessThan(ROWS);
  expect(Number(totals[1])).toBe((count * (count + 1)) / 2);
}

test('out of memory says how far the file got, and offers that', async ({ run, writeInput }) => {
  writeInput('long.csv', long.data);
  const selections = TOTALS.columns.flatMap((column) => ['--select', column]);
  const query = words('query long.csv --memory-budget 12 --format json');
  const { stdout, stderr } = await run(...query, ...selections);
  expect(stderr).toMatch(/^tracepivot: error: long\.csv: Memory ran out after \d+ MB of the file/);
  expectPrefix((JSON.parse(stdout) as { rows: unknown[][] }).rows);
});

test('whatever the budget, the answer is right or the error is `memory`', async () => {
  const slice = (index: number) =>
    `{"ph":"X","pid":1,"tid":${index % 7},"name":"n${index}","ts":${index},"dur":1}`;
  const trace = `[${Array.from({ length: 60_000 }, (_, index) => slice(index)).join()}]`;
  const view = { groups: ['stack'], columns: ['self_time', 'median(duration)'] };
  const outcomes = new Set<string>();
  for (let memoryBudget = 1e4; !outcomes.has('whole'); memoryBudget *= 1.5) {
    try {
      const result = await answer(bytesSource('run.json', trace), view, { memoryBudget });
      const isPart = result.diagnostics.some(({ kind }) => kind === 'out_of_memory');
      expect(result.rows.length < 60_000).toBe(isPart);
      expect(result.rows.find(([, self, median]) => `${self} ${median}` !== '1000 1000')).toBe(
        undefined,
      );
      outcomes.add(isPart ? 'part' : 'whole');
    } catch (thrown) {
      expect(thrown, `with ${memoryBudget} bytes`).toMatchObject({ code: 'memory' });
      outcomes.add('refused');
    }
  }
  expect(outcomes).toContain('refused');
});

test('a query that does not fit leaves the engine usable', async () => {
  const values = Int32Array.from({ length: 1_000_000 }, (_, index) => index);
  const table = { id: 'own', columns: [{ name: 'n', values }] };
  const engine = await open({ table }, { memoryBudget: 20e6 });
  const view = { version: 1, groups: ['n'], columns: ['median(n)'] };
  await expect(engine.query(view)).rejects.toMatchObject({ code: 'memory' });
  expect((await engine.query(COUNT)).rows).toEqual([[1_000_000n]]);
});

test('a load can be cancelled at any chunk, even one that never comes', async () => {
  const engine = await open(bytesSource('run.json', browserTrace()));
  await engine.openBaseline(bytesSource('old.json', browserTrace()));
  for (const bytes of [long.data.subarray(0, 900_000), gzipSync(long.data.subarray(0, 900_000))]) {
    for (let chunks = 0; chunks <= 3; chunks++) {
      const { source, signal } = cancellingAfter(chunks, bytes);
      await expect(engine.openBaseline(source, { signal })).rejects.toMatchObject({
        code: 'cancelled',
      });
    }
  }
  expect((await engine.query({ version: 1, columns: ['baseline(count())'] })).rows).toEqual([[6n]]);
});

test('the newest view wins, and a cancelled one leaves the last in place', async () => {
  const engine = await open(long);
  const byBucket = (width: number) => ({ version: 1, groups: [`bucket(n - 1, ${width})`] });
  const views = [1, 2, ROWS / 3].map((width) => engine.setView(byBucket(width)));
  expect(await Promise.allSettled(views)).toMatchObject([
    { reason: { code: 'cancelled' } },
    { reason: { code: 'cancelled' } },
    { value: { lineCount: 4 } },
  ]);

  const cancel = new AbortController();
  const { signal } = cancel;
  const calls = [engine.setView(byBucket(1), signal), engine.query(byBucket(1), { signal })];
  setImmediate(() => cancel.abort());
  const [view, query] = await Promise.allSettled(calls);
  expect([view, query]).toMatchObject(Array(2).fill({ reason: { code: 'cancelled' } }));
  expect((await engine.page(0, 10)).count).toBe(4);
});

test('a file that shrinks while it is read gives its start, and an error', async ({
  writeInput,
}) => {
  const path = writeInput('long.csv', long.data);
  const onProgress = () => truncateSync(path, 5_000_000);
  const { rows, diagnostics } = await answer(path, TOTALS, { onProgress });
  expect(diagnostics).toContainEqual(
    expect.objectContaining({ severity: 'error', message: expect.stringMatching(/shorter/) }),
  );
  expectPrefix(rows);
});

test('a picked file that is gone when the page reads it is named', async ({
  page,
  appUrl,
  serveSite,
  writeInput,
}) => {
  const paths = [writeInput('gone.csv', long.data), writeInput('run.json', browserTrace())];
  await page.goto(await serveSite({ routes: { '/': '<input type="file" multiple>' } }));
  const input = page.locator('input');
  await input.setInputFiles(paths);
  await input.evaluate(({ files }: HTMLInputElement) => files?.[0]?.size);
  rmSync(paths[0] ?? '');
  const diagnostics = await input.evaluate(async ({ files }: HTMLInputElement, url) => {
    const api = (await import(url)) as typeof BrowserApi;
    return (await api.open([...(files ?? [])])).info.diagnostics;
  }, `${appUrl}api.js`);
  expect(diagnostics).toMatchObject([{ file: 'gone.csv', kind: 'read_failed', severity: 'error' }]);
});

test('a download that breaks off is an error, not a shorter file', async ({ serveSite }) => {
  const cut: RequestListener = (_, response) => {
    response.write(long.data.subarray(0, 500_000), () => response.destroy());
  };
  const url = `${await serveSite({ routes: { '/cut.csv': cut } })}/cut.csv?token=hidden`;
  await expect(open({ url })).rejects.toMatchObject({
    code: 'network',
    message: expect.stringMatching(/cut\.csv was cut short/),
  });
  const { diagnostics } = await answer([{ url }, bytesSource('run.json', browserTrace())], COUNT);
  expect(diagnostics).toContainEqual(
    expect.objectContaining({ file: 'cut.csv', kind: 'network', severity: 'error' }),
  );
});

test('opening and closing 50 times keeps no heap and no file', async ({ writeInput }) => {
  const script = `
    import { readdirSync } from 'node:fs';
    import { setImmediate } from 'node:timers/promises';
    import { open } from ${JSON.stringify(API_URL)};

    const heaps = [];
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (...args) => {
      const instance = await instantiate(...args);
      const heap = Object.values(instance.exports).find((it) => it instanceof WebAssembly.Memory);
      heaps.push(new WeakRef(heap));
      return instance;
    };
    const engines = [];
    async function use() {
      const engine = await open(process.argv[2]);
      await engine.setView(engine.info.defaultPreset.view);
      engines.push(engine);
    }
    async function countHeaps() {
      await setImmediate();
      await gc({ type: 'major', execution: 'async' });
      return heaps.filter((heap) => heap.deref()).length;
    }
    await use();
    const files = readdirSync('/dev/fd').length;
    while (engines.length < 50) await use();
    const whileOpen = await countHeaps();
    for (const engine of engines) engine.close();
    console.log([whileOpen, await countHeaps(), readdirSync('/dev/fd').length - files].join());`;
  const paths = [writeInput('cycle.mjs', script), writeInput('run.json', browserTrace())];
  expect(await finished(spawn(process.execPath, ['--expose-gc', ...paths]))).toMatchObject({
    code: 0,
    stdout: '50,0,0\n',
  });
});
