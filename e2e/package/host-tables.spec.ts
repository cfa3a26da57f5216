// Tables that a host hands over, as arrays or as Arrow.

import { buffer } from 'node:stream/consumers';
import * as arrow from '@uwdata/flechette';
import type { TableColumn, TableDefinition } from '../../web/src/protocol/table-definition.js';
import { answer, expect, open, test } from '../support/command.js';

const tableOf = (columns: TableColumn[], rest: Partial<TableDefinition> = {}) => ({
  table: { id: 'own', columns, ...rest },
});

const EVERY_TYPE: TableColumn[] = [
  { name: 'whole', values: [2n ** 62n + 1n, -3, null] },
  { name: 'fraction', values: Float64Array.of(0.5, -0, NaN) },
  { name: 'flag', values: [true, false, undefined] },
  { name: '__proto__', values: ['é😀\0', '', null] },
  { name: 'when', type: 'datetime', values: [new Date(1), 1_700_000_000_123_456_789n, null] },
  { name: 'took', type: 'duration', values: [1.6, 5n, null] },
];
const EVERY_TYPE_VIEW = { columns: EVERY_TYPE.map(({ name }) => name) };

test('values keep their types and every digit, also through Arrow', async () => {
  const { columns, rows } = await answer(tableOf(EVERY_TYPE), EVERY_TYPE_VIEW);
  expect(columns.map(({ type }) => type).join()).toBe(
    'integer,real,boolean,text,datetime,duration',
  );
  expect(rows).toEqual([
    [2n ** 62n + 1n, 0.5, true, 'é😀\0', 1_000_000n, 2n],
    [-3n, 0, false, '', 1_700_000_000_123_456_789n, 5n],
    [null, null, null, null, null, null],
  ]);

  const engine = await open(tableOf(EVERY_TYPE));
  const exported = await buffer(engine.export({ version: 1, ...EVERY_TYPE_VIEW }, 'arrow'));
  const again = await answer(tableOf([], { arrow: exported }), EVERY_TYPE_VIEW);
  expect([again.columns, again.rows]).toEqual([columns, rows]);
});

test('Arrow exports of no batch and of several are whole', async () => {
  const engine = await open(tableOf([{ name: 'n', values: new Int32Array(40_000).fill(1) }]));
  for (const [filter, rowCount] of [['n = 0', 0] as const, ['n = 1', 40_000] as const]) {
    const bytes = await buffer(engine.export({ version: 1, columns: ['n'], filter }, 'arrow'));
    const table = arrow.tableFromIPC(bytes);
    expect([table.names, table.numRows]).toEqual([['n'], rowCount]);
  }
});

test('Arrow fields can be refined and added to', async () => {
  const types = {
    stack: arrow.list(arrow.utf8()),
    took: arrow.duration(arrow.TimeUnit.MILLISECOND),
  };
  const data = { stack: [['main', 'read'], ['main']], took: [1, 3], moved: [100, 900] };
  const bytes = arrow.tableToIPC(arrow.tableFromArrays(data, { types }), { format: 'file' });
  const columns: TableColumn[] = [
    { name: 'moved', type: 'bytes' },
    { name: 'speed', formula: 'moved / took' },
  ];
  const result = await answer(tableOf(columns, { arrow: bytes ?? undefined }), {
    groups: ['stack'],
    columns: ['took', 'speed'],
  });
  expect(result.columns.at(-1)?.type).toBe('rate');
  expect(result.rows).toEqual([
    ['main', 4_000_000n, 1000 / 4e6],
    ['main;read', 1_000_000n, 100 / 1e6],
  ]);
});

test('variants of every shape are listed, and change the grouping', async () => {
  const parity = { name: 'parity', values: ['odd', 'even', 'odd'] };
  const tens = { name: 'tens', formula: 'bucket(n, 10)' };
  const own = tableOf([
    {
      name: 'n',
      values: [1, 2, 11],
      modes: [{ name: 'plain', toggledModes: { label: 'Folded', modes: [parity, tens] } }],
    },
    { name: 'key', values: ['a', 'A', 'b'], toggles: [{ name: 'lower', formula: 'lower(key)' }] },
  ]);
  const engine = await open(own);
  const names = (await engine.variants('own', 'n')).map(({ name }) => name);
  expect(names).toEqual(['plain', 'parity', 'tens']);
  const sums = async (key: string) =>
    (await engine.query({ version: 1, groups: [key], columns: ['sum(n)'] })).rows.join(' ');
  expect(await sums('n@parity')).toBe('even,2 odd,12');
  expect(await sums('n@tens')).toBe('0,3 10,11');
  expect(await sums('key@lower')).toBe('a,3 b,11');
});

test('roles give a table time ranges and lanes', async () => {
  const columns = [
    { name: 'at', values: [1000, 1010, 1020] },
    { name: 'took', values: [30, 10, 40] },
    { name: 'cpu', values: [0, 0, 1] },
  ];
  const own = tableOf(columns, { roles: { start: 'at', duration: 'took', lane: 'cpu' } });
  const { rows } = await answer(own, {
    columns: ['sum(took@clipped)', 'busy()', 'wall()'],
    range: { start: '5', end: '40' },
  });
  expect(rows).toEqual([[55n, 45n, 35n]]);
});

test('definitions with one id become one table', async () => {
  const first = tableOf([{ name: 'a', values: ['x', 'y'] }]);
  const second = tableOf([
    { name: 'a', values: ['y'] },
    { name: 'b', values: [5] },
  ]);
  const { rows } = await answer([first, second], { groups: ['a'], columns: ['count()', 'b'] });
  expect(rows.join(' ')).toBe('x,1, y,2,5');
});

test('a wrong definition is refused with its place', async () => {
  const n = { name: 'n', values: [1, 2] };
  const cases: [ReturnType<typeof tableOf>, RegExp][] = [
    [tableOf([]), /needs a column with `values`/],
    [tableOf([n, n]), /column `n`: another column has that name/],
    [tableOf([n, { name: 'm', values: [1] }]), /`m` has 1 values, but column `n` has 2/],
    [tableOf([{ name: 'n', type: 'bytes', values: [1, 0.5] }]), /`n`: row 1 holds `0.5`/],
    [tableOf([{ name: 'n', values: [2n ** 63n] }]), /row 0 holds `9223372036854775808`/],
    [tableOf([n], { roles: { start: 'when' } }), /start role needs a column `when`/],
    [tableOf([], { arrow: Uint8Array.of(9, 0, 0, 0, 1, 2) }), /Arrow data cannot be read/],
    [tableOf([n], { presets: [{ name: 'p', view: { grups: [] } as never }] }), /grups/],
  ];
  for (const [source, message] of cases) await expect.soft(open(source)).rejects.toThrow(message);
});

test('a refused column is left out, and a wrong formula fails its query', async () => {
  const toggle = { name: 'twice', values: [0] };
  const engine = await open(
    tableOf([
      { name: 'n', values: [7] },
      { name: 'bad', values: [1], toggles: [toggle, toggle] },
      { name: 'typo', formula: 'nn + 1' },
    ]),
  );
  expect(engine.info.diagnostics[0]?.message).toMatch(/`bad`.*`twice` is a duplicate/);
  await expect(engine.query({ version: 1, columns: ['typo'] })).rejects.toThrow(/`nn`/);
  expect((await engine.query({ version: 1, columns: ['n'] })).rows).toEqual([[7n]]);
});
