// The menu that chooses what a chart measures, or what it is coloured by.

import type { TableInfo } from '../../protocol/data-set.js';
import type { ViewResult } from '../../protocol/results.js';
import type { ViewHandle } from '../../protocol/view-handle.js';
import type { Field } from '../../protocol/view.js';
import { isAmount, marginColumns } from '../../state/fields.js';
import { showPrompt } from '../dialogs/prompt-dialog.js';
import type { MenuAction, MenuItem } from '../menu.js';

export interface Candidate {
  id: string;
  label: string;
  hint: string;
  field: Field;
}

export interface FieldChoice {
  /** `Value` or `Colour`. */
  label: string;
  /** The name of the item that leaves the choice to the engine. */
  automatic: string;
  current: Field | undefined;
  currentId: string | null;
  candidates: Candidate[];
  handle: ViewHandle;
  choose(field: Field | undefined): void;
}

/** The numbers that the table shows, then the others that it has. */
export function candidatesOf(result: ViewResult, table: TableInfo | undefined): Candidate[] {
  const shown = marginColumns(result)
    .filter(isAmount)
    .map(({ index, id, body, label, detail }) => {
      const { variant, aggregation, compare } = result.view.columns[index] ?? {};
      // It takes the formula and not the column's name, so it still works if the column is removed.
      return { id, label, hint: detail, field: { formula: body, variant, aggregation, compare } };
    });
  const shownIds = new Set(shown.map(({ id }) => id));
  const count = { label: 'Count', formula: 'count()' };
  const others = [count, ...(table?.columns.filter(isAmount) ?? [])]
    .filter(({ formula }) => !shownIds.has(formula))
    .map(({ label, formula }) => ({ id: formula, label, hint: '', field: { formula } }));
  return [...shown, ...others];
}

export function chosenLabel({ current, currentId, candidates }: FieldChoice): string | undefined {
  if (!current) return undefined;
  return candidates.find(({ id }) => id === currentId)?.label ?? current.formula;
}

function askForFormula(from: Element, choice: FieldChoice): void {
  showPrompt(from, {
    heading: `${choice.label} of the chart`,
    label: 'Formula',
    placeholder: 'p95(duration)',
    note: 'It is computed for each group or bucket of time, as a column of the table would be.',
    button: () => 'Chart it',
    run: async (formula) => {
      await choice.handle.checkFormula(formula, 'column');
      choice.choose({ formula });
    },
  });
}

export function choiceItems(from: Element, choice: FieldChoice): MenuItem[] {
  const { currentId, candidates } = choice;
  const item = (label: string, hint: string, id: string | null, field?: Field): MenuAction => ({
    label,
    hint,
    kind: 'radio',
    checked: id === currentId,
    run: () => choice.choose(field),
  });
  return [
    item(choice.automatic, '', null),
    ...candidates.map(({ label, hint, id, field }) => item(label, hint, id, field)),
    'separator',
    { label: 'A formula…', run: () => askForFormula(from, choice) },
  ];
}
