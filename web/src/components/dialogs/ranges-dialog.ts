// Compares two time ranges of the open trace.

import { html } from 'lit';
import type { ViewRange } from '../../protocol/view.js';
import { exactTimeText } from '../../state/amounts.js';
import type { Analysis } from '../../state/analysis.js';
import type { Workspace } from '../../state/workspace.js';
import { define } from '../define.js';
import { Dialog } from './dialog.js';

type Span = [start: bigint, end: bigint];

/** The view's range against the stretch just before it, or else the two halves of what shows. */
function suggestRanges({ view: { range, baselineRange }, info }: Analysis): [Span, Span] {
  const spanOf = ({ start, end }: ViewRange): Span => [BigInt(start), BigInt(end)];
  const [start, end] = range ? spanOf(range) : [0n, info.duration];
  if (baselineRange) return [spanOf(baselineRange), [start, end]];
  const earlier = start - (end - start);
  if (earlier >= (info.recording?.start ?? 0n))
    return [
      [earlier, start],
      [start, end],
    ];
  const middle = (start + end) / 2n;
  return [
    [start, middle],
    [middle, end],
  ];
}

class RangesDialog extends Dialog {
  workspace!: Workspace;
  earlier!: ViewRange;
  later!: ViewRange;

  protected readonly heading = 'Compare two ranges';

  protected override get action() {
    return { label: 'Compare', run: () => this.workspace.compareRanges(this.later, this.earlier) };
  }

  protected renderBody() {
    const field = (label: string, range: ViewRange, edge: keyof ViewRange) =>
      this.renderTextField(label, range[edge], (text) => (range[edge] = text), { required: true });
    const fields = (name: string, range: ViewRange) =>
      html`<div class="inline">
        ${field(`${name}: from`, range, 'start')} ${field(`${name}: to`, range, 'end')}
      </div>`;
    return html`${fields('Before', this.earlier)} ${fields('After', this.later)}
      <p class="muted">
        Times count from the start of the trace, in ns, us, ms, s or min. Brushing the timeline
        moves the range after.
      </p>`;
  }
}

define('tp-ranges-dialog', RangesDialog);

export function showRangesDialog(from: Element, workspace: Workspace, analysis: Analysis): void {
  const [earlier, later] = suggestRanges(analysis).map(([start, end]) => ({
    start: exactTimeText(start),
    end: exactTimeText(end),
  }));
  Object.assign(new RangesDialog(), { workspace, earlier, later }).show(from);
}
