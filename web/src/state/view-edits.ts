// The changes that the user can make to a view. Each returns a new view, and keeps the sort
// attached to the field that it was set on.

import type { FieldInfo } from '../protocol/results.js';
import type { Field, FullView, ViewColumn, ViewSort } from '../protocol/view.js';

/** The two lists of fields in a view. */
export type FieldList = 'groups' | 'columns';

const COUNT: Field = { formula: 'count()' };

/** The settings that decide a field's value, without those that decide its looks. */
export function valueOf({ formula, variant, aggregation, compare }: Field): Field {
  return { formula, variant, aggregation, compare };
}

/** The same text for fields that have the same value, to look one up among thousands. */
export function valueKey(field: Field): string {
  return JSON.stringify(valueOf(field));
}

export function sameValue(a: Field, b: Field): boolean {
  return (
    a.formula === b.formula &&
    a.variant === b.variant &&
    a.aggregation === b.aggregation &&
    a.compare === b.compare
  );
}

/** Whether a view asks a preset's question, whatever its range, sort, expansion and looks. */
export function sameQuestion(preset: FullView, shown: FullView): boolean {
  const question = (view: FullView) =>
    JSON.stringify([
      view.table,
      view.groups.map(valueOf),
      // A preset without columns leaves them to the engine.
      preset.columns.length > 0 && [...new Set(view.columns.map((column) => column.formula))],
      view.filter ?? '',
      view.having ?? '',
    ]);
  return question(preset) === question(shown);
}

/** What the other sides of a compared column take over, so that they still measure the same. */
function withSharedChanges(side: ViewColumn, changes: Partial<ViewColumn>): ViewColumn {
  const { width, hidden, bar } = side;
  const unit = side.compare === 'change_percent' ? { unit: side.unit } : {};
  return { ...side, ...changes, width, hidden, bar, ...unit };
}

/** A change to `undefined` removes that setting. */
export function changeField(
  view: FullView,
  list: FieldList,
  info: Pick<FieldInfo, 'index' | 'sortIndex'>,
  changes: Partial<ViewColumn>,
): FullView {
  const old = view[list][info.index];
  if (!old) return view;
  const field = { ...old, ...changes };
  const isSide = ({ compare, ...other }: Field) =>
    !!compare && !!old.compare && sameValue({ ...other, compare: old.compare }, old);
  const sort = view.sort.map((entry, index) =>
    index === info.sortIndex || isSide(entry)
      ? { ...entry, ...valueOf(field), compare: entry.compare }
      : entry,
  );
  const fields = view[list].map((other) =>
    isSide(other) ? withSharedChanges(other, changes) : other,
  );
  return { ...view, [list]: fields.with(info.index, field), sort };
}

export function removeField(view: FullView, list: FieldList, info: FieldInfo): FullView {
  const sort = view.sort.filter((_, index) => index !== info.sortIndex);
  const next = { ...view, [list]: view[list].toSpliced(info.index, 1), sort };
  const key = list === 'groups' ? view.groups[info.index] : undefined;
  if (!key) return next;
  // Rows that are no longer beneath any key need its column to say what they are.
  const isLost = next.groups.length === 0 && !view.columns.some((column) => sameValue(column, key));
  const columns = isLost ? [key, ...view.columns] : withHidden(view.columns, key, undefined);
  return regrouped({ ...next, columns });
}

export function moveField(view: FullView, list: FieldList, from: number, to: number): FullView {
  const field = view[list][from];
  if (!field || from === to) return view;
  const next = { ...view, [list]: view[list].toSpliced(from, 1).toSpliced(to, 0, field) };
  return list === 'groups' ? regrouped(next) : next;
}

/** The paths of other groupings mean nothing, and a focus needs its hierarchy. */
function regrouped(view: FullView): FullView {
  return { ...view, expansion: undefined, focus: undefined };
}

/** The key takes the place of its column, and the first group brings a count with it. */
export function addGroup(view: FullView, { formula, variant }: Field): FullView {
  const key = { formula, variant };
  const needsCount = view.groups.length === 0 && !view.columns.some(isCount);
  const columns = [...(needsCount ? [COUNT] : []), ...view.columns];
  const rest = withHidden(columns, key, true);
  const isAnyLeft = rest.some((column) => !column.hidden);
  return { ...view, groups: [...view.groups, key], columns: isAnyLeft ? rest : columns };
}

function isCount({ formula }: Field): boolean {
  return formula === COUNT.formula;
}

function withHidden(columns: ViewColumn[], field: Field, hidden: true | undefined): ViewColumn[] {
  return columns.map((column) => (sameValue(column, field) ? { ...column, hidden } : column));
}

export function addColumn(view: FullView, column: ViewColumn): FullView {
  return { ...view, columns: [...view.columns, column] };
}

/** Adds a column, or else hides or shows it. The last visible one stays. */
export function toggleColumn(view: FullView, field: Field): FullView {
  const index = view.columns.findIndex((column) => sameValue(column, field));
  if (index < 0) return addColumn(view, field);
  const others = view.columns.filter((column, at) => at !== index && !column.hidden);
  const hidden = !view.columns[index]?.hidden && others.length > 0 ? true : undefined;
  return changeField(view, 'columns', { index, sortIndex: null }, { hidden });
}

/** Sorts by a field alone, or as well as by the others. */
export function sortBy(
  view: FullView,
  list: FieldList,
  info: FieldInfo,
  { adding, ...order }: Pick<ViewSort, 'descending' | 'absolute'> & { adding: boolean },
): FullView {
  const field = view[list][info.index];
  if (!field) return view;
  const entry: ViewSort = { ...valueOf(field), ...order };
  if (!adding) return { ...view, sort: [entry] };
  const index = info.sortIndex ?? view.sort.length;
  return { ...view, sort: view.sort.toSpliced(index, 1, entry) };
}

/** What a click on a header does: amounts start with the largest, the rest with the first. */
export function toggleSort(
  view: FullView,
  list: FieldList,
  info: FieldInfo,
  adding: boolean,
): FullView {
  const current = info.sortIndex === null ? undefined : view.sort[info.sortIndex];
  const descending = current ? !current.descending : isAmount(info);
  return sortBy(view, list, info, { descending, adding });
}

export type FieldEdit = (view: FullView, info: FieldInfo) => FullView;

/**
 * An edit of a field that is on display. Edits that the engine has not answered yet may have moved
 * the field, or removed it, so it is looked up again in the view that gets edited.
 */
export function onField(shown: FullView, list: FieldList, info: FieldInfo, edit: FieldEdit) {
  return (view: FullView): FullView => {
    const old = shown[list][info.index];
    if (!old || view === shown) return edit(view, info);
    const index = placeAmong(view[list], old, info.index);
    const field = view[list][index];
    if (!field) return view;
    const oldSort = shown.sort[info.sortIndex ?? -1] ?? field;
    const at = view.sort.findIndex((entry) => sameValue(entry, field) || sameValue(entry, oldSort));
    return edit(view, { ...info, index, sortIndex: at < 0 ? null : at });
  };
}

/** A field whose settings have changed is still known by its formula and its place. */
function placeAmong(fields: Field[], old: Field, oldIndex: number): number {
  const inPlace = fields[oldIndex];
  if (inPlace && sameValue(inPlace, old)) return oldIndex;
  const moved = fields.findIndex((field) => sameValue(field, old));
  return moved < 0 && inPlace?.formula === old.formula ? oldIndex : moved;
}

export function isAmount({ type }: Pick<FieldInfo, 'type'>): boolean {
  return ['integer', 'real', 'duration', 'bytes', 'percent', 'rate'].includes(type);
}

export function isText({ type }: Pick<FieldInfo, 'type'>): boolean {
  return type === 'text' || type === 'path';
}
