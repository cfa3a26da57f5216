// Edits the filter on rows, or the one on groups.

import { html } from 'lit';
import { state } from 'lit/decorators.js';
import type { TracepivotError } from '../../protocol/errors.js';
import type { Analysis } from '../../state/analysis.js';
import { define } from '../define.js';
import type { FormulaInput } from '../formula-input.js';
import '../formula-input.js';
import { Dialog } from './dialog.js';

type Part = 'filter' | 'having';

const WORDS = {
  filter: { heading: 'Filter rows', lead: 'Keep the rows for which', example: 'duration > 1ms' },
  having: { heading: 'Filter groups', lead: 'Keep the groups for which', example: 'count() > 100' },
};

class FilterDialog extends Dialog {
  analysis!: Analysis;
  target: Part = 'filter';
  @state() formula = '';

  protected get heading(): string {
    return WORDS[this.target].heading;
  }

  protected override get action() {
    const formula = this.formula.trim() === '' ? undefined : this.formula;
    const run = () => this.analysis.change((view) => ({ ...view, [this.target]: formula }));
    return { label: 'Apply', run };
  }

  protected override showFailure(failure: TracepivotError): void {
    this.querySelector<FormulaInput>('tp-formula-input')?.showFault(failure);
  }

  protected renderBody() {
    const { lead, example } = WORDS[this.target];
    return html`<div class="field">
      <span>${lead}</span>
      <tp-formula-input
        data-first
        label=${lead}
        use=${this.target}
        placeholder=${example}
        .analysis=${this.analysis}
        .value=${this.formula}
        @tp-input=${(event: CustomEvent<string>) => (this.formula = event.detail)}
      ></tp-formula-input>
    </div>`;
  }
}

define('tp-filter-dialog', FilterDialog);

/** `start` begins a further condition, for the user to finish. */
export function showFilterDialog(
  from: Element,
  analysis: Analysis,
  target: Part,
  start = '',
): void {
  const current = analysis.view[target] ?? '';
  const joined = /\bor\b/i.test(current) ? `(${current}) and ${start}` : `${current} and ${start}`;
  const formula = current && start ? joined : current + start;
  Object.assign(new FilterDialog(), { analysis, target, formula }).show(from);
}
