// Beneath the table: each run of the selected group as a dot, so that an outlier can be left out.

import { css, html, nothing } from 'lit';
import type { RunValues, SideRuns } from '../../protocol/results.js';
import { Latest } from '../charts/latest.js';
import { AnalysisComponent } from '../component.js';
import { define } from '../define.js';
import { openMenu } from '../menu.js';
import { styled } from '../styled.js';

/** Dots take turns among this many heights, so that equal values stay apart. */
const LEVELS = 3;

export class RunsPlot extends AnalysisComponent {
  static override styles = css`
    tp-runs-plot {
      flex: none;
      height: 98px;
      padding: 4px 14px;
      border-top: 1px solid var(--tracepivot-border);
      section {
        display: grid;
        grid-template-columns: min(200px, 25%) auto minmax(0, 520px);
        align-items: center;
        justify-content: start;
        gap: 0 12px;
      }
      p {
        grid-row: span 3;
        margin: 0;
        b {
          display: block;
        }
      }
      .muted {
        grid-column: 2;
      }
      .dots {
        position: relative;
        height: 36px;
        margin: 0 12px;
        border-bottom: 1px solid var(--tracepivot-border);
      }
      .dot {
        position: absolute;
        top: calc(6px * var(--level));
        left: calc(100% * var(--share) - 12px);
        width: 24px;
        height: 24px;
        padding: 0;
        border: 0;
        border-radius: 50%;
        background: radial-gradient(var(--color) 4px, transparent 5px);
        &:enabled:hover {
          background: radial-gradient(var(--color) 6px, transparent 7px);
        }
      }
      .ends {
        grid-column: 3;
        display: flex;
        justify-content: space-between;
        font-size: 11px;
      }
    }
  `;

  readonly #runs = new Latest<{ label: string; values: RunValues } | null>(this);

  protected override willUpdate(): void {
    const { handle, result, selection } = this.analysis;
    const isGroup = selection?.row === null;
    const path = isGroup ? selection.path : [];
    this.#runs.ask([result, JSON.stringify(path)], async () => {
      const line = await handle.lineOf(path);
      // The first column that is not a cell of a spread.
      const column = result.columns.findIndex(({ spreadIndex }) => spreadIndex === null);
      const label = (isGroup && line !== 0 && selection.label) || 'Total';
      return line === null ? null : { label, values: await handle.runValues(line, column) };
    });
  }

  protected override render() {
    const { answer, failure } = this.#runs;
    if (!answer) return html`<p class="muted">${failure ?? 'Select a group to see its runs.'}</p>`;
    const { main, baseline, formula } = answer.values;
    const known = [main, baseline]
      .flatMap((side) =>
        Array.from(side?.values ?? [], (value, run) => ({ value, text: side?.text[run] })),
      )
      .filter(({ value }) => !Number.isNaN(value))
      .sort((a, b) => a.value - b.value);
    const [least, most] = [known[0], known.at(-1)];
    const shareOf = (value: number) =>
      least && most && most.value > least.value
        ? (value - least.value) / (most.value - least.value)
        : 0.5;
    return html`<section aria-label="Each run">
      <p title=${formula}>
        <b class="clipped">${answer.label}</b> <span class="muted">in each run</span>
      </p>
      ${baseline ? this.#renderSide('Before', baseline, main, shareOf) : nothing}
      ${this.#renderSide(baseline ? 'After' : 'Runs', main, baseline, shareOf)}
      <div class="ends muted"><span>${least?.text}</span><span>${most?.text}</span></div>
    </section>`;
  }

  #renderSide(
    name: string,
    side: SideRuns,
    other: SideRuns | null,
    shareOf: (value: number) => number,
  ) {
    const color = `var(--tracepivot-series-${name === 'Before' ? 0 : 1})`;
    const dots = side.labels.map((label, run) => {
      const value = side.values[run] ?? NaN;
      const text = `${label}: ${side.text[run] ?? ''}`;
      const leaveOut = {
        label: `Leave out ${label}${other?.labels.includes(label) ? ' on both sides' : ''}`,
        run: () =>
          this.analysis.edit((view) => ({ ...view, run: { formula: side.without[run] ?? '' } })),
      };
      const open = (event: Event) =>
        openMenu(event.currentTarget as Element, { label: text, items: () => [leaveOut] });
      const place = {
        '--share': String(shareOf(value)),
        '--level': String(run % LEVELS),
        '--color': color,
      };
      return Number.isNaN(value)
        ? nothing
        : html`<button
            class="dot"
            aria-haspopup="menu"
            aria-label=${text}
            title=${text}
            ${styled(place)}
            @click=${open}
          ></button>`;
    });
    return html`<span class="muted">${name}</span>
      <div class="dots" role="group" aria-label=${name}>${dots}</div>`;
  }
}

define('tp-runs-plot', RunsPlot);
