// The searchable lists of a table's columns: to show, and to group by.

import type { ColumnInfo } from '../protocol/data-set.js';
import type { Field } from '../protocol/view.js';
import type { Analysis } from '../state/analysis.js';
import { splitName } from '../state/formula-text.js';
import { addGroup, toggleColumn, valueKey } from '../state/view-edits.js';
import { showDefinitionDialog } from './dialogs/definition-dialog.js';
import { showFormulaDialog } from './dialogs/formula-dialog.js';
import type { MenuAction, MenuItem, MenuSpec } from './menu.js';

const COUNT = { name: 'count()', formula: 'count()', label: 'Count', description: '' };

type Listed = Pick<ColumnInfo, 'label' | 'formula' | 'description'>;

function describe({ label, formula, description }: Listed): MenuAction {
  return { label, hint: formula === label ? '' : formula, description };
}

/** The view's own columns, hidden ones too, and then the table's others. */
function candidatesOf({ view, result, columns }: Analysis): [MenuAction, Field][] {
  const byFormula = new Map(columns.map((column) => [column.formula, column]));
  const byIndex = new Map(result.columns.map((info) => [info.index, info]));
  const inView = view.columns.map((column, index): [MenuAction, Field] => {
    const info = byIndex.get(index);
    const { body, name } = splitName(column.formula);
    const label = info?.label ?? column.label ?? (name || (byFormula.get(body)?.label ?? body));
    const hint = [body, column.aggregation, column.compare].filter(Boolean).join(' · ');
    return [{ label, hint }, column];
  });
  const used = new Set(view.columns.flatMap(({ formula }) => [formula, splitName(formula).name]));
  const others = [COUNT, ...columns]
    .filter(({ formula, name }) => !used.has(formula) && !used.has(name))
    .map((column): [MenuAction, Field] => [describe(column), { formula: column.formula }]);
  return [...inView, ...others];
}

export function columnList(from: Element, analysis: Analysis): MenuSpec {
  // Listed once, so that ticking an item does not move it from under the pointer.
  const candidates = candidatesOf(analysis);
  const itemOf = ([action, field]: [MenuAction, Field], shown: Set<string>): MenuAction => ({
    ...action,
    kind: 'checkbox',
    checked: shown.has(valueKey(field)),
    toggle: () =>
      analysis
        .change((view) => toggleColumn(view, field))
        .catch((thrown: unknown) => analysis.failed.emit(thrown)),
  });
  const define = {
    label: 'New column with variants…',
    run: () => showDefinitionDialog(from, analysis),
  };
  const items = (): MenuItem[] => {
    const shown = new Set(analysis.view.columns.filter(({ hidden }) => !hidden).map(valueKey));
    return [define, 'separator', ...candidates.map((candidate) => itemOf(candidate, shown))];
  };
  return { label: 'Columns', searchable: true, items };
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
