// The menus of a column's header and of a group's chip.

import { AGGREGATION_LABELS } from '../protocol/generated/choices.js';
import type { FieldInfo } from '../protocol/results.js';
import type { FieldList, ViewColumn, ViewEdit } from '../protocol/view.js';
import { plural } from '../state/amounts.js';
import type { Analysis, Edit } from '../state/analysis.js';
import { expandToLevel } from '../state/expand-to-level.js';
import { isAmount, marginColumns, sortTargetOf, targetOf } from '../state/fields.js';
import { ownNameOf } from '../state/own-columns.js';
import { variantChoices } from '../state/variants.js';
import { showDefinitionDialog } from './dialogs/definition-dialog.js';
import { showFilterDialog } from './dialogs/filter-dialog.js';
import { showFormulaDialog } from './dialogs/formula-dialog.js';
import { showPrompt } from './dialogs/prompt-dialog.js';
import { showsBar } from './grid/lines.js';
import type { MenuAction, MenuItem, MenuSpec } from './menu.js';

function editItem(analysis: Analysis, label: string, edit: Edit): MenuAction {
  return { label, run: () => analysis.edit(edit) };
}

/** Makes the items that edit one field. */
function itemsOn(analysis: Analysis, list: FieldList, info: FieldInfo) {
  return (label: string, edit: ViewEdit) =>
    editItem(analysis, label, { ...edit, target: targetOf(list, info) });
}

function variantItems(analysis: Analysis, list: FieldList, info: FieldInfo): MenuItem[] {
  const column = analysis.columnOf(info);
  if (!column || column.variants.kind === 'null') return [];
  const item = itemsOn(analysis, list, info);
  const items = variantChoices(column.variants, info.variant).map((choice) => ({
    ...choice,
    ...item(choice.label, { kind: 'variant', variant: choice.target }),
    indent: choice.depth,
  }));
  return [{ heading: 'Show as' }, ...items, 'separator'];
}

function sortItems(analysis: Analysis, list: FieldList, info: FieldInfo): MenuItem {
  const isSortedByOthers = analysis.view.sort.length > (info.sortIndex === null ? 0 : 1);
  const isChange =
    list === 'columns' && !!analysis.view.columns[info.index]?.compare?.startsWith('change');
  const target = sortTargetOf(analysis.result, list, info);
  const item = (label: string, descending: boolean, adding: boolean, absolute?: true) =>
    editItem(analysis, label, { kind: 'sort', target, descending, adding, absolute });
  return {
    label: 'Sort',
    submenu: [
      isChange && item('Largest first, up or down', true, false, true),
      item('Descending', true, false),
      item('Ascending', false, false),
      isSortedByOthers && item('Then descending', true, true),
      isSortedByOthers && item('Then ascending', false, true),
    ],
  };
}

function moveItems(analysis: Analysis, list: FieldList, info: FieldInfo): MenuItem[] {
  const fields = list === 'groups' ? analysis.result.keys : marginColumns(analysis.result);
  const item = (label: string, neighbour: FieldInfo | undefined) =>
    neighbour !== undefined &&
    itemsOn(analysis, list, info)(label, { kind: 'move', to: neighbour.index });
  const at = fields.findIndex(({ index }) => index === info.index);
  return [item('Move left', fields[at - 1]), item('Move right', fields[at + 1])];
}

function editorItem(from: Element, analysis: Analysis, list: FieldList, info: FieldInfo): MenuItem {
  const definition = analysis.view.definitions?.find(({ name }) => name === info.column);
  return definition
    ? { label: 'Edit variants…', run: () => showDefinitionDialog(from, analysis, definition) }
    : { label: 'Edit formula…', run: () => showFormulaDialog(from, analysis, list, info) };
}

function ownColumnItems(from: Element, analysis: Analysis, info: FieldInfo): MenuItem[] {
  const column = ownNameOf(analysis, info);
  if (!column) return [];
  const rename = () =>
    showPrompt(from, {
      heading: `Rename ${column}`,
      label: 'Name',
      placeholder: column,
      note: 'The formulas that use it are changed too.',
      button: () => 'Rename',
      run: (name) => analysis.change({ kind: 'rename', column, name }),
    });
  return [
    { label: 'Rename…', run: rename },
    editItem(analysis, 'Delete', { kind: 'delete', column }),
  ];
}

function filterItem(from: Element, analysis: Analysis, list: FieldList, info: FieldInfo): MenuItem {
  const isOfGroups = list === 'columns' && (info.composed || info.column === null);
  const start = `${info.operand} ${isAmount(info) ? '>' : '='} `;
  const part = isOfGroups && analysis.result.keys.length > 0 ? 'having' : 'filter';
  return { label: 'Filter…', run: () => showFilterDialog(from, analysis, part, start) };
}

function valueItems(analysis: Analysis, info: FieldInfo, column: ViewColumn): MenuItem[] {
  const item = itemsOn(analysis, 'columns', info);
  const setting = (label: string, checked: boolean, edit: ViewEdit): MenuAction => ({
    ...item(label, edit),
    kind: 'radio',
    checked,
  });
  const hasBar = showsBar(info, column);
  return [
    info.aggregations.length > 1 && {
      label: 'Aggregate',
      hint: info.aggregation ? AGGREGATION_LABELS[info.aggregation] : '',
      submenu: info.aggregations.map((aggregation) =>
        setting(AGGREGATION_LABELS[aggregation], aggregation === info.aggregation, {
          kind: 'aggregate',
          aggregation,
        }),
      ),
    },
    info.units.length > 0 && {
      label: 'Unit',
      hint: column.unit ?? 'Automatic',
      submenu: [undefined, ...info.units].map((unit) =>
        setting(unit ?? 'Automatic', unit === column.unit, { kind: 'style', unit: unit ?? '' }),
      ),
    },
    isAmount(info) && {
      ...setting(analysis.result.spread ? 'Shade as a heat table' : 'Bars', hasBar, {
        kind: 'style',
        bar: !hasBar,
      }),
      kind: 'checkbox',
    },
    analysis.result.compared &&
      isAmount(info) && {
        ...item('Before, after and change', {
          kind: column.compare ? 'stop_comparing' : 'compare',
        }),
        kind: 'checkbox',
        checked: column.compare !== undefined,
      },
  ];
}

export function columnMenu(from: Element, analysis: Analysis, info: FieldInfo): MenuSpec {
  const column = analysis.view.columns[info.index] ?? { formula: '' };
  // Grouping by a ratio would use each row's own ratio, and not the ratio of sums that it shows.
  const isRatio = info.composed && isAmount(info) && !ownNameOf(analysis, info);
  const isGroupable = info.groupable && !isRatio;
  const isOnly = marginColumns(analysis.result).length === 1;
  const item = itemsOn(analysis, 'columns', info);
  const items: MenuItem[] = [
    ...variantItems(analysis, 'columns', info),
    ...valueItems(analysis, info, column),
    'separator',
    sortItems(analysis, 'columns', info),
    isGroupable && editItem(analysis, 'Group by this', { kind: 'group', field: column }),
    isGroupable && item('Spread across columns', { kind: 'spread' }),
    filterItem(from, analysis, 'columns', info),
    editorItem(from, analysis, 'columns', info),
    ...ownColumnItems(from, analysis, info),
    'separator',
    ...moveItems(analysis, 'columns', info),
    !isOnly && item('Hide', { kind: 'style', hidden: true }),
    !isOnly && item('Remove', { kind: 'remove' }),
  ];
  return { label: info.label, items: () => items };
}

export function groupMenu(from: Element, analysis: Analysis, info: FieldInfo): MenuSpec {
  const items: MenuItem[] = [
    ...variantItems(analysis, 'groups', info),
    sortItems(analysis, 'groups', info),
    filterItem(from, analysis, 'groups', info),
    editorItem(from, analysis, 'groups', info),
    ...ownColumnItems(from, analysis, info),
    'separator',
    ...moveItems(analysis, 'groups', info),
    itemsOn(analysis, 'groups', info)('Spread across columns', { kind: 'spread' }),
    itemsOn(analysis, 'groups', info)('Ungroup', { kind: 'remove' }),
  ];
  return { label: info.label, items: () => items };
}

export function spreadMenu(from: Element, analysis: Analysis, info: FieldInfo): MenuSpec {
  const item = itemsOn(analysis, 'spread', info);
  const items: MenuItem[] = [
    ...variantItems(analysis, 'spread', info),
    filterItem(from, analysis, 'spread', info),
    editorItem(from, analysis, 'spread', info),
    'separator',
    item('Group by this instead', { kind: 'group' }),
    item('Stop spreading', { kind: 'remove' }),
  ];
  return { label: info.label, items: () => items };
}

export function expansionItem(analysis: Analysis): MenuItem {
  const { keys } = analysis.result;
  const isTree = keys.some((key) => key.type === 'path');
  const depths = isTree ? [2, 3, 5, 10, 25, 100] : keys.map((_, at) => at + 2);
  const item = (label: string, depth: number) => ({
    label,
    hint: depth <= 9 ? String(depth) : '',
    run: () => analysis.attempt(expandToLevel(analysis, depth)),
  });
  const labelOf = (depth: number) =>
    isTree ? plural(depth, 'level') : (keys[depth - 1]?.label ?? 'Rows');
  return (
    keys.length > 0 && {
      label: 'Expand to',
      submenu: [item('Collapse all', 1), ...depths.map((depth) => item(labelOf(depth), depth))],
    }
  );
}

/** The header above the keys stands for all of them, and offers the variants of each. */
export function keyHeaderMenu(from: Element, analysis: Analysis): MenuSpec {
  const { keys } = analysis.result;
  const [only] = keys;
  const items: MenuItem[] =
    only && keys.length === 1
      ? groupMenu(from, analysis, only).items()
      : keys.flatMap((key) => {
          const [heading, ...variants] = variantItems(analysis, 'groups', key);
          return heading ? [{ heading: key.label }, ...variants] : [];
        });
  const unsort = editItem(analysis, 'Clear the sort', (view) => ({ ...view, sort: [] }));
  return { label: 'Groups', items: () => [...items, 'separator', expansionItem(analysis), unsort] };
}
