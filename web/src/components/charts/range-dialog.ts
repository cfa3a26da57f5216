// Sets the view's range from typed times.

import { html } from 'lit';
import type { ViewRange } from '../../protocol/view.js';
import { define } from '../define.js';
import { Dialog } from '../dialogs/dialog.js';
import { editableRange, type Span } from './framing.js';

/** Rejects if the times are no range. */
type SetRange = (range: ViewRange) => Promise<void>;

class RangeDialog extends Dialog {
  range!: ViewRange;
  setRange!: SetRange;

  protected readonly heading = 'Time range';

  protected override get action() {
    return { label: 'Set range', run: () => this.setRange(this.range) };
  }

  protected override firstUpdated(): void {
    super.firstUpdated();
    this.querySelector('input')?.select();
  }

  protected renderBody() {
    const field = (label: string, edge: keyof ViewRange) => {
      const onInput = (text: string) => (this.range[edge] = text.trim());
      return this.renderTextField(label, this.range[edge], onInput, { required: true });
    };
    return html`<div class="inline">${field('From', 'start')} ${field('To', 'end')}</div>
      <p class="muted">Times count from the start of the trace, in ns, us, ms, s or min.</p>`;
  }
}

define('tp-range-dialog', RangeDialog);

export function showRangeDialog(from: Element, span: Span, setRange: SetRange): void {
  Object.assign(new RangeDialog(), { range: editableRange(span), setRange }).show(from);
}
