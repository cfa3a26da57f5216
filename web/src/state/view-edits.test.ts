import { expect, test } from 'vitest';
import type { FieldInfo } from '../protocol/results.js';
import type { FullView } from '../protocol/view.js';
import { compareColumn, stopComparing } from './comparison.js';
import { expandLevels, expandTo, setExpanded } from './expansion.js';
import {
  addGroup,
  changeField,
  moveField,
  onField,
  removeField,
  toggleSort,
} from './view-edits.js';

const view: FullView = {
  version: 1,
  table: 'slices',
  groups: [{ formula: 'process' }, { formula: 'name' }],
  columns: [{ formula: 'count()' }, { formula: 'duration', width: 90 }],
  sort: [{ formula: 'duration', descending: true }],
  expansion: { open: [['Renderer']] },
};
const count = { index: 0, sortIndex: null, type: 'integer' } as FieldInfo;
const duration = { index: 1, sortIndex: 0, type: 'duration' } as FieldInfo;

test('the sort follows its column to another aggregation, and goes with it', () => {
  expect(changeField(view, 'columns', duration, { aggregation: 'p95' }).sort).toEqual([
    { formula: 'duration', aggregation: 'p95', descending: true },
  ]);
  expect(removeField(view, 'columns', duration).sort).toEqual([]);
  expect(removeField(view, 'columns', count).sort).toEqual(view.sort);
});

test('a click reverses a sort, replaces it, or adds to it', () => {
  const byCount = { formula: 'count()', descending: true };
  expect(toggleSort(view, 'columns', duration, false).sort).toEqual([
    { formula: 'duration', descending: false },
  ]);
  expect(toggleSort(view, 'columns', count, false).sort).toEqual([byCount]);
  expect(toggleSort(view, 'columns', count, true).sort).toEqual([...view.sort, byCount]);
});

test('reordering the groups forgets the expansion, and reordering the columns does not', () => {
  expect(moveField(view, 'groups', 0, 1)).toMatchObject({
    groups: view.groups.toReversed(),
    expansion: undefined,
  });
  expect(moveField(view, 'columns', 1, 0).expansion).toEqual(view.expansion);
});

test('the expansion lists only the exceptions to its depth', () => {
  const closed = setExpanded(expandLevels(view, 2), ['a'], false);
  expect(closed.expansion).toEqual({ depth: 2, open: [], closed: [['a']] });
  expect(expandTo(closed, ['a', null, 'c']).expansion).toEqual({
    depth: 2,
    open: [['a', null]],
    closed: [],
  });
});

test('comparing a column and stopping again gives the view back', () => {
  const compared = compareColumn(view, 1);
  expect(compared.columns.map(({ compare }) => compare)).toEqual([
    undefined,
    'before',
    'after',
    'change',
    'change_percent',
  ]);
  expect(stopComparing(compared)).toEqual(view);
  const both = compareColumn(compared, 0);
  expect(stopComparing(both, both.columns[2])).toEqual(compared);
});

test('the sides of a compared column change their value together, and their width alone', () => {
  const before = { index: 1, sortIndex: null };
  const changes = { aggregation: 'p95', unit: 'ms', width: 200 } as const;
  const { columns, sort } = changeField(compareColumn(view, 1), 'columns', before, changes);
  expect(columns.map(({ aggregation, unit, width }) => [aggregation, unit, width])).toEqual([
    [undefined, undefined, undefined],
    ['p95', 'ms', 200],
    ['p95', 'ms', 90],
    ['p95', 'ms', 90],
    ['p95', undefined, 90],
  ]);
  expect(sort).toEqual([
    { formula: 'duration', aggregation: 'p95', compare: 'after', descending: true },
  ]);
});

test('the last key to be ungrouped becomes a column, so that the rows keep their names', () => {
  const one = removeField(view, 'groups', count);
  expect(one.columns).toEqual(view.columns);
  expect(removeField(one, 'groups', count).columns).toEqual([{ formula: 'name' }, ...view.columns]);
});

test('grouping rows brings a count and hides the key column, until it is ungrouped', () => {
  const rows = { ...view, groups: [], columns: [{ formula: 'name' }, { formula: 'duration' }] };
  const grouped = addGroup(rows, { formula: 'name' });
  const shown = ({ columns }: FullView) => columns.filter((c) => !c.hidden).map((c) => c.formula);
  expect(shown(grouped)).toEqual(['count()', 'duration']);
  expect(shown(removeField(grouped, 'groups', count))).toEqual(['count()', 'name', 'duration']);
});

test('an edit finds its field after edits that are still being computed', () => {
  const remove = onField(view, 'columns', duration, (next, info) =>
    removeField(next, 'columns', info),
  );
  const left = { columns: [{ formula: 'count()' }], sort: [] };
  expect(remove(moveField(view, 'columns', 1, 0))).toMatchObject(left);
  expect(remove(changeField(view, 'columns', duration, { aggregation: 'p95' }))).toMatchObject(
    left,
  );
  const replaced = { ...view, columns: [{ formula: 'count()' }, { formula: 'depth' }] };
  expect(remove(replaced)).toBe(replaced);
});
