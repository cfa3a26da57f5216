// The limits that no test of the engine or of archives reaches. `npm run scale` has the slow ones.

import type { TableMode } from '../../web/src/protocol/table-definition.js';
import { answer, bytesSource, expect, numberedLines, open, test } from '../support/command.js';
import { chromeTrace } from '../support/small-inputs.js';

function sameSlices(count: number, pidOf: (index: number) => number) {
  const slice = (_: unknown, at: number) => ({ name: 'f', pid: pidOf(at), start: 0, duration: 10 });
  return bytesSource('run.json', chromeTrace({}, Array.from({ length: count }, slice)));
}

test('the fields of a record', async () => {
  const wide = bytesSource('wide.csv', `${numberedLines(200)}${','.repeat(100_001)}\n`);
  expect(await answer(wide, { columns: ['count()'] })).toMatchObject({
    rows: [[200n]],
    diagnostics: [{ severity: 'error', message: expect.stringContaining('100000 fields') }],
  });
});

test('the nesting of a view', async () => {
  const closed = JSON.parse('['.repeat(64) + ']'.repeat(64)) as string[][];
  const asked = answer(bytesSource('a.csv', numberedLines(3)), { expansion: { closed } });
  await expect(asked).rejects.toThrow('nested over 64 deep');
});

test('the nesting of variants', async () => {
  const modeAt = (depth: number): TableMode => ({
    name: `level${depth}`,
    values: [depth],
    toggledModes: depth > 0 ? { label: 'More', modes: [modeAt(depth - 1)] } : undefined,
  });
  const nested = (depth: number) => open({ table: { id: 'own', columns: [modeAt(depth)] } });
  const engine = await nested(16);
  expect(await engine.variants('own', 'level16')).toHaveLength(16);
  engine.close();
  await expect(nested(17)).rejects.toThrow('limit of 16 deep');
});

test('the lines of a page', async () => {
  const engine = await open(bytesSource('long.csv', numberedLines(100_000)));
  await engine.setView({ version: 1, columns: ['n'] });
  await expect(engine.page(0, 100_001)).rejects.toThrow('at most 100000 lines');
  engine.close();
});

test('the lanes, series and buckets of a chart', async () => {
  const engine = await open(sameSlices(310, (at) => at + 1));
  await engine.setView({ version: 1, groups: ['process'] });
  const { lanes, omittedLanes } = await engine.lanes({ pixels: 100 });
  expect([lanes.length, omittedLanes]).toEqual([300, 10]);
  const { groups } = await engine.series({ buckets: 1, top: 100 });
  const { total } = await engine.series({ buckets: 20_000, top: 0 });
  expect([groups.length, total.values.length]).toEqual([64, 10_000]);
  engine.close();
});

test('the pieces of rows in a timeline', async () => {
  const engine = await open(sameSlices(5100, () => 1));
  await engine.setView({ version: 1, columns: ['count()'] });
  await expect(engine.series({ buckets: 10_000, top: 0 })).rejects.toThrow(
    'limit of 50000000 pieces',
  );
  expect((await engine.series({ buckets: 1, top: 0 })).total.values).toHaveLength(1);
  engine.close();
});
