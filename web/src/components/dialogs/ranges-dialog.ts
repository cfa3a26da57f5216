// Compares two time ranges of the open trace.

import { html } from 'lit';
import type { Analysis } from '../../state/analysis.js';
import { compareRanges } from '../../state/comparing.js';
import type { Desk } from '../../state/desk.js';
import { lengthOf, type Span, spanOf } from '../charts/framing.js';
import { readRange, TIMES_HINT, type TypedRange, typedRange } from '../charts/typed-times.js';
import { define } from '../define.js';
import { Dialog } from './dialog.js';

/** The view's range against the stretch just before it, or else the two halves of what shows. */
function suggestRanges({ view, info }: Analysis): [Span, Span] {
  const shown = spanOf(view.range) ?? { start: 0n, end: info.duration };
  const baseline = spanOf(view.baselineRange);
  if (baseline) return [baseline, shown];
  const before = { start: shown.start - lengthOf(shown), end: shown.start };
  if (before.start >= (info.recording?.start ?? 0n)) return [before, shown];
  const middle = (shown.start + shown.end) / 2n;
  return [
    { ...shown, end: middle },
    { ...shown, start: middle },
  ];
}

function labelsOf(side: string): TypedRange {
  return { start: `${side}: from`, end: `${side}: to` };
}

class RangesDialog extends Dialog {
  desk!: Desk;
  earlier!: TypedRange;
  later!: TypedRange;

  protected readonly heading = 'Compare two ranges';

  protected override get action() {
    const run = () => {
      const before = readRange(this.earlier, labelsOf('Before'));
      return compareRanges(this.desk, readRange(this.later, labelsOf('After')), before);
    };
    return { label: 'Compare', run };
  }

  protected renderBody() {
    const field = (label: string, range: TypedRange, edge: keyof TypedRange) =>
      this.renderTextField(label, range[edge], (text) => (range[edge] = text), { required: true });
    const fields = ({ start, end }: TypedRange, range: TypedRange) =>
      html`<div class="inline">${field(start, range, 'start')} ${field(end, range, 'end')}</div>`;
    return html`${fields(labelsOf('Before'), this.earlier)} ${fields(labelsOf('After'), this.later)}
      <p class="muted">${TIMES_HINT} Brushing the timeline moves the range after.</p>`;
  }
}

define('tp-ranges-dialog', RangesDialog);

export function showRangesDialog(from: Element, desk: Desk, analysis: Analysis): void {
  const [earlier, later] = suggestRanges(analysis).map(typedRange);
  Object.assign(new RangesDialog(), { desk, earlier, later }).show(from);
}
