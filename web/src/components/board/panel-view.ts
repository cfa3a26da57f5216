// One panel: its chart and its table and, once a board has more than a view, its heading and note.

import { css, html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import type { Panel } from '../../protocol/board.js';
import type { FullView, KeyPath } from '../../protocol/view.js';
import type { Analysis } from '../../state/analysis.js';
import type { LiveBoard } from '../../state/live-board.js';
import type { LivePanel } from '../../state/live-panel.js';
import { noticesOfView } from '../../state/notices.js';
import '../charts/charts-panel.js';
import '../charts/splitter.js';
import type { ChartSpot, SharedTime } from '../charts/time-overlays.js';
import { Component } from '../component.js';
import { define } from '../define.js';
import type { Grid } from '../grid/grid.js';
import '../grid/grid.js';
import { icons } from '../icons.js';
import { menuOpener } from '../menu.js';
import { messageText } from '../message-text.js';
import { nextTask } from '../next-task.js';
import { regionsText } from '../regions/regions-chip.js';
import '../runs/runs-plot.js';
import '../shell/details-panel.js';
import { openChartMenu } from './chart-menu.js';
import { panelMenu, showNoteDialog } from './panel-menu.js';

const SHORTEST = 120;
/** A board of more panels updates each in a task of its own. */
const MOST_AT_ONCE = 3;

/** "by Name · where depth = 0", for a panel's heading. The toolbar shows only the focused view. */
function questionOf({ result, view }: Analysis): string {
  return [
    result.keys.length > 0 && `by ${result.keys.map(({ label }) => label).join(' › ')}`,
    result.spread && `across ${result.spread.key.label}`,
    view.focus && `${view.focus.direction} of ${view.focus.frame}`,
    view.filter && `where ${view.filter}`,
    view.having && `having ${view.having}`,
    view.during && `during ${regionsText(result)}: ${view.during.filter}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

export class PanelView extends Component {
  static override styles = css`
    tp-panel {
      display: flex;
      flex: 1;
      flex-direction: column;
      min-height: 0;
      > .across {
        flex: 1 0 130px;
        margin-top: -1px;
      }
      > header {
        position: sticky;
        top: 0;
        z-index: 3;
        display: flex;
        flex: none;
        align-items: center;
        gap: 4px;
        padding: 2px 8px 2px 6px;
        border-bottom: 1px solid var(--tracepivot-rule);
        background: var(--tracepivot-surface);
        > .title {
          flex: 0 1 auto;
          min-width: 0;
          color: var(--tracepivot-text);
          font-weight: 600;
        }
        > .question {
          flex: 1 1 0;
        }
      }
      > p {
        flex: none;
        max-height: 30%;
        margin: 0;
        padding: 6px 14px;
        overflow-y: auto;
        border-bottom: 1px solid var(--tracepivot-rule);
        overflow-wrap: anywhere;
        white-space: pre-line;
        &.remark {
          background: color-mix(in srgb, var(--tracepivot-accent) 7%, transparent);
        }
      }
      @container (width < 700px) {
        > .across {
          flex-direction: column;
        }
        tp-details-panel {
          width: auto;
          height: 40%;
          border-left: 0;
        }
      }
    }
    .stacked > tp-panel {
      flex: 1 0 372px;
      border-bottom: 1px solid var(--tracepivot-border);
      &:not(:has(> .across)) {
        flex: none;
        > p {
          max-height: 160px;
        }
      }
      &.focused > header {
        background: var(--tracepivot-selection);
        box-shadow: inset 3px 0 var(--tracepivot-accent);
      }
      /* Charts with and without a scroll bar must be equally wide, to share one axis. */
      .chart > .viewport {
        scrollbar-gutter: stable;
      }
    }
  `;

  @property({ attribute: false }) board!: LiveBoard;
  @property({ attribute: false }) panel!: LivePanel;
  @property({ attribute: false }) settings!: Panel;
  @property({ attribute: false }) revision = 0;
  @property({ attribute: false }) isStacked = false;
  @property({ attribute: false }) showsCharts = true;
  @property({ attribute: false }) time!: SharedTime;
  @property() theme: 'light' | 'dark' = 'light';

  constructor() {
    super();
    const takeFocus = () => this.settings.folded ?? this.board.focus(this.panel);
    this.addEventListener('focusin', takeFocus);
    this.addEventListener('pointerdown', takeFocus);
  }

  get grid(): Grid | null {
    return this.querySelector('tp-grid');
  }

  override focus(): void {
    const target = this.grid ?? this.querySelector<HTMLElement>('tp-charts, button');
    target?.focus();
  }

  async shown(): Promise<void> {
    await this.updateComplete;
    await this.grid?.shown();
  }

  get #title(): string {
    const { title, view } = this.settings;
    const { tables, defaultPreset } = this.board.session.info;
    const table = tables.find(({ id }) => id === (view.table ?? defaultPreset.view.table));
    const preset = this.panel.analysis?.result.preset;
    return title ?? [table?.label ?? view.table, preset].filter(Boolean).join(': ');
  }

  /** On a large board, drawing all the panels in one task would hold up the next gesture. */
  protected override async scheduleUpdate(): Promise<void> {
    const isAside = this.panel !== this.board.focused && this.board.panels.length > MOST_AT_ONCE;
    if (isAside && this.hasUpdated) await nextTask();
    await super.scheduleUpdate();
  }

  protected override updated(): void {
    const { height } = this.settings;
    const isSized = this.isStacked && height !== undefined && this.grid !== null;
    this.style.flex = isSized ? `0 0 ${Math.max(height, SHORTEST)}px` : '';
    this.role = this.isStacked ? 'group' : null;
    this.ariaLabel = this.isStacked ? this.#title : null;
  }

  protected override render() {
    const { note, folded } = this.settings;
    return html`${this.isStacked ? this.#renderHeader() : nothing}
    ${note ? html`<p class="note" part="note" tabindex="0">${note}</p>` : nothing}
    ${folded ? nothing : this.#renderBody()}`;
  }

  #renderHeader() {
    const { board, panel } = this;
    const { folded, view } = this.settings;
    const question = panel.analysis && !folded ? questionOf(panel.analysis) : '';
    return html`<header>
      <button
        class="quiet"
        aria-label=${folded ? 'Unfold the panel' : 'Fold the panel'}
        aria-expanded=${!folded}
        @click=${() => board.changePanel(panel, { folded: folded ? undefined : true })}
      >
        ${folded ? icons.right : icons.down}
      </button>
      <button
        class="quiet title"
        title="Title and note (N)"
        @click=${() => showNoteDialog(this, board, panel)}
      >
        <span class="clipped">${this.#title}</span>
      </button>
      <span class="question muted clipped" title=${question}>${question}</span>
      ${view.range && board.panels.length > 1 ? html`<span class="muted">${icons.lock} Own range</span>` : nothing}
      ${
        this.settings.hidesTable && !folded
          ? html`<button
              class="quiet"
              @click=${() => board.changePanel(panel, { hidesTable: undefined })}
            >
              Show the table
            </button>`
          : nothing
      }
      <button
        class="quiet"
        aria-haspopup="menu"
        aria-label="Panel"
        @click=${menuOpener(panelMenu(this, board, panel))}
      >
        ${icons.more}
      </button>
    </header>`;
  }

  #renderBody() {
    const { analysis, refusal } = this.panel;
    if (refusal) {
      return html`<p class="error" role="alert">
        ${messageText(refusal.message)}
        <button @click=${() => this.board.retry(this.panel)}>Try again</button>
      </p>`;
    }
    if (!analysis) return html`<p class="muted">Working…</p>`;
    const notices = this.isStacked ? noticesOfView(analysis) : [];
    return html`${notices.map(({ text, action }) => html`<p class="remark">${messageText(text)} ${action ? html`<button @click=${action.run}>${action.label}</button>` : nothing}</p>`)}
    ${this.showsCharts ? this.#renderCharts(analysis) : nothing}
    ${this.settings.hidesTable && analysis.detailsRow === null ? nothing : this.#renderTable(analysis)}`;
  }

  #renderTable(analysis: Analysis) {
    const resize = (height: number | null) =>
      this.board.changePanel(
        this.panel,
        { height: height === null ? undefined : Math.max(height, SHORTEST) },
        { gesture: 'resize' },
      );
    // A brush that is being dragged draws the charts again, but not the tables.
    const table = guard(
      [analysis, this.revision],
      () =>
        html`<tp-grid .analysis=${analysis}></tp-grid>
          ${analysis.detailsRow === null ? nothing : html`<tp-details-panel part="details" .analysis=${analysis}></tp-details-panel>`}`,
    );
    return html`<div class="across">${table}</div>
      ${analysis.result.runs ? html`<tp-runs-plot .analysis=${analysis}></tp-runs-plot>` : nothing}
      ${
        this.isStacked
          ? html`<tp-splitter
              label="Height of the panel"
              .measure=${() => this.offsetHeight}
              .resize=${resize}
            ></tp-splitter>`
          : nothing
      }`;
  }

  #renderCharts(analysis: Analysis) {
    const { session, handle, info, result, selection } = analysis;
    const onViewChange = ({ detail }: CustomEvent<Partial<FullView>>) => {
      // Clearing the range is a step of its own, however soon it follows a zoom.
      const gesture = detail.range && !detail.filter ? 'range' : undefined;
      analysis.edit((view) => ({ ...view, ...detail }), { gesture });
    };
    const onSelect = ({ detail }: CustomEvent<{ path: KeyPath } | { row: number }>) =>
      'row' in detail
        ? analysis.showDetails(detail.row)
        : analysis.attempt(analysis.reveal(detail.path));
    const onMenu = ({ detail }: CustomEvent<ChartSpot>) =>
      analysis.attempt(openChartMenu(this, analysis, detail));
    return html`<tp-charts
      part="charts"
      .session=${session}
      .handle=${handle}
      .info=${info}
      .result=${result}
      .hasBaseline=${this.board.baseline.length > 0}
      .isComputing=${analysis.isComputing}
      .selection=${selection?.path.length ? selection.path : null}
      .row=${analysis.detailsRow ?? selection?.row ?? null}
      .time=${this.time}
      .isLocked=${this.settings.view.range !== undefined}
      .theme=${this.theme}
      @tp-view-change=${onViewChange}
      @tp-select=${onSelect}
      @tp-chart-menu=${onMenu}
    ></tp-charts>`;
  }
}

define('tp-panel', PanelView);
