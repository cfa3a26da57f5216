// The searchable lists of a table's columns: to show, and to group by.

import type { ColumnInfo } from '../protocol/data-set.js';
import type { Analysis } from '../state/analysis.js';
import { splitName } from '../state/formula-text.js';
import { addColumn, addGroup, changeField } from '../state/view-edits.js';
import { showDefinitionDialog } from './dialogs/definition-dialog.js';
import { showFormulaDialog } from './dialogs/formula-dialog.js';
import type { MenuAction, MenuSpec } from './menu.js';

type Listed = Pick<ColumnInfo, 'label' | 'formula' | 'description'>;

function describe({ label, formula, description }: Listed): MenuAction {
  return { label, hint: formula === label ? '' : formula, description };
}

function visibilityItems(analysis: Analysis): MenuAction[] {
  const { view, result } = analysis;
  const byFormula = new Map(analysis.columns.map((column) => [column.formula, column]));
  const shown = new Map(result.columns.map((info) => [info.index, info]));
  const toggle = (edit: Parameters<Analysis['change']>[0]) => () => {
    const done = analysis.change(edit);
    analysis.attempt(done);
    return done;
  };
  const inView = view.columns.map((column, index): MenuAction => {
    const info = shown.get(index);
    const { body, name } = splitName(column.formula);
    const changes = { hidden: info && shown.size > 1 ? true : undefined };
    const target = { index, sortIndex: null };
    return {
      label: info?.label ?? column.label ?? (name || (byFormula.get(body)?.label ?? body)),
      hint: column.compare ? info?.detail : body,
      checked: info !== undefined,
      toggle: toggle((current) => changeField(current, 'columns', target, changes)),
    };
  });
  const used = new Set(view.columns.flatMap(({ formula }) => [formula, splitName(formula).name]));
  const count = { formula: 'count()', name: 'count()', label: 'Count', description: '' };
  const others = [count, ...analysis.columns]
    .filter(({ formula, name }) => !used.has(formula) && !used.has(name))
    .map((column) => ({
      ...describe(column),
      toggle: toggle((current) => addColumn(current, { formula: column.formula })),
    }));
  return [...inView, ...others].map((item) => ({ ...item, kind: 'checkbox' }));
}

export function columnList(from: Element, analysis: Analysis): MenuSpec {
  return {
    label: 'Columns',
    searchable: true,
    items: () => [
      { label: 'New column with variants…', run: () => showDefinitionDialog(from, analysis) },
      'separator',
      ...visibilityItems(analysis),
    ],
  };
}

export function groupList(from: Element, analysis: Analysis): MenuSpec {
  const items = analysis.columns
    .filter((column) => !column.composed || analysis.result.definedColumns.includes(column))
    .map((column) => ({
      ...describe(column),
      run: () => analysis.edit((view) => addGroup(view, { formula: column.formula })),
    }));
  const formula = { label: 'A formula…', run: () => showFormulaDialog(from, analysis, 'groups') };
  return { label: 'Group by', searchable: true, items: () => [...items, 'separator', formula] };
}
