// Small memory budgets and cancels, for the work that needs the host's own code: Parquet, Arrow and
// regular expressions. tests/faults fails the engine's allocations one by one.

import { buffer } from 'node:stream/consumers';
import type { Engine, View } from '../../web/src/api/node.js';
import { cancellingAfter } from '../support/cancelling-source.js';
import { answer, bytesSource, expect, numberedLines, open, test } from '../support/command.js';

const ROWS = 40_000;
const csv = bytesSource('long.csv', numberedLines(ROWS));
const EVERY_ROW: View = { version: 1, columns: ['n', 'name'] };
const TOTALS = { table: 'rows', columns: ['count(name)', 'sum(n where name is not null)'] };

/** Raises the budget until `attempt` is whole. Returns all that it gave, and any error's code. */
async function underRisingBudgets(attempt: (memoryBudget: number) => Promise<string>) {
  const outcomes = new Set<string>();
  for (let budget = 2e5; !outcomes.has('whole') && budget < 1e9; budget *= 1.3) {
    outcomes.add(await attempt(budget).catch(codeOf));
  }
  return outcomes;
}

function codeOf(thrown: unknown): string {
  expect(thrown).toMatchObject({ code: 'memory' });
  return 'refused';
}

async function exported(format: 'parquet' | 'arrow') {
  const engine = await open(csv);
  const bytes = await buffer(engine.export(EVERY_ROW, format));
  engine.close();
  return bytes;
}

for (const format of ['parquet', 'arrow'] as const) {
  test(`whatever the budget, ${format} is read whole, in a right part, or not at all`, async () => {
    const source = bytesSource('input', await exported(format));
    const outcomes = await underRisingBudgets(async (memoryBudget) => {
      const { rows, diagnostics } = await answer(source, TOTALS, { memoryBudget });
      const [count = NaN, sum] = (rows[0] ?? []).map(Number);
      expect(sum).toBe((count * (count + 1)) / 2);
      const isPart = diagnostics.some(({ kind }) => kind === 'out_of_memory');
      if (!isPart) expect(count).toBe(ROWS);
      return isPart ? 'part' : 'whole';
    });
    expect([...outcomes]).toEqual(expect.arrayContaining(['refused', 'whole']));
  });

  test(`a load of ${format} can be cancelled at any chunk`, async () => {
    const bytes = await exported(format);
    const engine = await open(csv);
    for (let chunks = 0; chunks < 3; chunks++) {
      const { source, signal } = cancellingAfter(chunks, bytes);
      await expect(engine.openBaseline(source, { signal })).rejects.toMatchObject({
        code: 'cancelled',
      });
    }
    await engine.openBaseline(bytesSource('input', bytes));
    const { rows } = await engine.query({ version: 1, columns: ['n - baseline(n)'] });
    expect(rows).toEqual([[0n]]);
    engine.close();
  });
}

const HEAVY_WORK: Record<string, (engine: Engine) => Promise<unknown>> = {
  'a regular expression': async (engine) => {
    const groups = ["extract(name, 'number ([0-9]+)')"];
    const view: View = { version: 1, groups, filter: "matches(name, '[^7]$')", columns: ['n'] };
    return (await engine.query(view, { limit: 5 })).rows;
  },
  'a timeline': async (engine) => {
    await engine.setView({ version: 1, groups: ['bucket(n, 1000)'], columns: ['median(n)'] });
    return (await engine.series({ buckets: 5000, top: 40 })).total.values.join();
  },
  'an export to Parquet': async (engine) => {
    const view: View = { version: 1, groups: ['name'], columns: ['median(n)'] };
    return (await buffer(engine.export(view, 'parquet'))).toString('base64');
  },
};

for (const [name, work] of Object.entries(HEAVY_WORK)) {
  test(`whatever the budget, ${name} is right, or is refused and does no harm`, async () => {
    const n = Int32Array.from({ length: ROWS }, (_, index) => index);
    const columns = [
      { name: 'n', values: n },
      { name: 'start', type: 'timestamp' as const, values: BigInt64Array.from(n, BigInt) },
      { name: 'name', values: Array.from(n, (index) => `item number ${index}`) },
    ];
    const table = { id: 'own', columns, roles: { start: 'start' } };
    const ample = await open({ table });
    const expected = await work(ample);
    ample.close();

    const outcomes = await underRisingBudgets(async (memoryBudget) => {
      const engine = await open({ table }, { memoryBudget });
      const found = await work(engine).catch(codeOf);
      const { rows } = await engine.query({ version: 1, columns: ['max(n)'] });
      engine.close();
      expect(rows).toEqual([[BigInt(ROWS - 1)]]);
      if (found === 'refused') return 'opened, but refused';
      expect(found).toEqual(expected);
      return 'whole';
    });
    expect([...outcomes]).toEqual(expect.arrayContaining(['opened, but refused', 'whole']));
  });
}
