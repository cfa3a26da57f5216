// The columns that the user has made follow them to a table's other presets, and to a group's rows.

import type { FieldInfo } from '../protocol/results.js';
import type { ColumnDefinition, FullView, ViewColumn } from '../protocol/view.js';
import type { Analysis } from './analysis.js';
import type { Desk } from './desk.js';
import { isCancellation } from './failures.js';
import { showPreset } from './presets.js';

interface OwnColumns {
  definitions: ColumnDefinition[];
  columns: ViewColumn[];
}

/** By table, as they were when the user last left a view of it. */
const remembered = new WeakMap<Analysis, Map<string, OwnColumns>>();

/** The name under which a field can be renamed or deleted, if it is a column of the view's own. */
export function ownNameOf(
  { view }: Analysis,
  { givenName, column }: FieldInfo,
): string | undefined {
  return givenName || view.definitions?.find(({ name }) => name === column)?.name;
}

/** Turns each column's before, after and change back into the one column. */
function uncompared(columns: ViewColumn[]): ViewColumn[] {
  const sides = columns.filter(({ compare }) => compare !== undefined);
  const first = (side: ViewColumn) => sides.find(({ formula }) => formula === side.formula);
  return columns
    .filter((column) => column.compare === undefined || column === first(column))
    .map((column) => ({ ...column, compare: undefined }));
}

function ownColumnsOf(analysis: Analysis): OwnColumns {
  const { view, result, table } = analysis;
  const presets = table?.presets.map((preset) => preset.view) ?? [];
  const fields = presets.flatMap(({ groups, columns }) => [...groups, ...columns]);
  const given = new Set(['count()', ...fields.map(({ formula }) => formula)]);
  const givenNames = new Set(
    presets.flatMap((preset) => preset.definitions ?? []).map(({ name }) => name),
  );
  const defined = new Set(result.definedColumns.map(({ formula }) => formula));
  const own = new Set(
    [
      ...result.columns.filter((info) => info.column === null || ownNameOf(analysis, info)),
      ...result.hiddenColumns.filter(({ id }) => defined.has(id)),
    ].map(({ index }) => index),
  );
  // Other formulas may use a key such as `x / 10 as size`, so it carries over as a definition.
  const keys = result.keys
    .filter(({ givenName, index }) => givenName && !given.has(view.groups[index]?.formula ?? ''))
    .map(({ givenName, body }) => ({ name: givenName, formula: body }));
  return {
    definitions: [...(view.definitions ?? []).filter(({ name }) => !givenNames.has(name)), ...keys],
    columns: uncompared(
      view.columns.filter(({ formula }, at) => own.has(at) && !given.has(formula)),
    ),
  };
}

/** Any edit makes the engine list a view's default columns, and this one changes nothing else here. */
function withDefaultColumns({ session }: Analysis, view: FullView): Promise<FullView> {
  return session.editView(view, { kind: 'stop_comparing' });
}

export async function showPresetWithOwnColumns(
  desk: Desk,
  analysis: Analysis,
  preset: FullView,
): Promise<void> {
  const byTable = remembered.get(analysis) ?? new Map<string, OwnColumns>();
  remembered.set(analysis, byTable.set(analysis.view.table, ownColumnsOf(analysis)));
  const own = byTable.get(preset.table);
  if (!own || own.definitions.length + own.columns.length === 0) return showPreset(desk, preset);
  try {
    const { definitions = [], columns, ...rest } = await withDefaultColumns(analysis, preset);
    await showPreset(desk, {
      ...rest,
      definitions: [...definitions, ...own.definitions],
      columns: [...columns, ...own.columns],
    });
  } catch (thrown) {
    if (isCancellation(thrown)) throw thrown;
    await showPreset(desk, preset);
    analysis.noticed.emit('Your own columns do not fit this view. Undo brings them back.');
  }
}

/** Lists a group's rows in the view's order. The user's formulas, and what is sorted by, go first. */
export async function showRows(analysis: Analysis, drilled: FullView): Promise<void> {
  const { view, result } = analysis;
  const own = ownColumnsOf(analysis).columns.filter(({ hidden }) => !hidden);
  const rows = await withDefaultColumns(analysis, drilled);
  // A sort by a key or by the count is dropped: all these rows have the same key, and a count of 1.
  const constant = [...result.keys, ...result.columns.filter(({ body }) => body === 'count()')];
  const sort = view.sort
    .filter((_, at) => !constant.some(({ sortIndex }) => sortIndex === at))
    .map(({ formula, variant, descending }) => ({ formula, variant, descending }));
  const isIn = (columns: ViewColumn[], { formula, variant }: ViewColumn) =>
    columns.some((column) => column.formula === formula && column.variant === variant);
  const sorted = uncompared(view.columns)
    .filter(
      (column) => !column.hidden && isIn(sort, column) && !isIn([...own, ...rows.columns], column),
    )
    .map((column) => ({ ...column, aggregation: undefined }));
  const kept = [...own, ...sorted];
  // The engine has turned the columns' names into definitions, which would now be there twice.
  const named = result.columns
    .filter(({ index }) => isIn(kept, view.columns[index] ?? { formula: '' }))
    .map(({ givenName }) => givenName);
  const definitions = rows.definitions?.filter(({ name }) => !named.includes(name));
  await analysis.apply({ ...rows, definitions, columns: [...kept, ...rows.columns], sort });
}
