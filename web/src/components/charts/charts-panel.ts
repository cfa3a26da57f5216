// The panel above the table: a choice of chart, what it shows, and the view's time range.

import { html, nothing, type PropertyValues } from 'lit';
import { property, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { html as staticHtml } from 'lit/static-html.js';
import type { DataSetInfo, TableInfo } from '../../protocol/data-set.js';
import type { ViewResult } from '../../protocol/results.js';
import type { DataSession } from '../../protocol/session.js';
import type { ViewHandle } from '../../protocol/view-handle.js';
import type { ChartSettings, FullView, KeyPath } from '../../protocol/view.js';
import { Component } from '../component.js';
import { define } from '../define.js';
import { icons } from '../icons.js';
import type { Picture } from './chart-image.js';
import type { Chart, ChartOwner, Subject } from './chart.js';
import { type Kind, kindOf, kindsOf, TAGS, TITLES } from './chart-kinds.js';
import { ChartValues } from './chart-values.js';
import { chartsPanelStyles } from './charts-panel-styles.js';
import { renderChoiceButton } from './choice-button.js';
import { renderDistributionTools } from './distribution-tools.js';
import { candidatesOf, choiceItems, chosenLabel, type FieldChoice } from './field-choice.js';
import { rangeOf, sameSpan, type Span, spanOf } from './framing.js';
import { renderBaselineRange, renderRangeTools } from './range-tools.js';
import { showRangeDialog } from './range-dialog.js';
import { timeText } from './scales.js';
import './splitter.js';
import { TimeNavigator } from './time-navigator.js';
import type { SharedTime } from './time-overlays.js';

const TAB_STEPS: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

/** Whether a view differs from another, but only in what no chart shows. */
function differsInLooks(a: FullView, b: FullView): boolean {
  const charted = (view: FullView) =>
    JSON.stringify({
      ...view,
      expansion: undefined,
      columns: view.columns.map((column) => ({ ...column, width: undefined, bar: undefined })),
    });
  return JSON.stringify(a) !== JSON.stringify(b) && charted(a) === charted(b);
}

export class ChartsPanel extends Component {
  static override styles = chartsPanelStyles;

  @property({ attribute: false }) session!: DataSession;
  @property({ attribute: false }) handle!: ViewHandle;
  @property({ attribute: false }) info!: DataSetInfo;
  @property({ attribute: false }) result!: ViewResult;
  @property({ attribute: false }) selection: KeyPath | null = null;
  /** The row of the table that is selected, or whose details are on display. */
  @property({ attribute: false }) row: number | null = null;
  /** Whether files are open as a baseline. */
  @property({ attribute: false }) hasBaseline = false;
  /** Whether a newer view is on its way. */
  @property({ attribute: false }) isComputing = false;
  @property({ attribute: false }) time!: SharedTime;
  /** Whether it keeps to a range of its own, and not to the board's. */
  @property({ attribute: false }) isLocked = false;
  @property() theme: 'light' | 'dark' = 'light';

  @state() private valueName = '';
  @state() private per: bigint | null = null;
  @state() private heights: Partial<Record<Kind, number | null>> = {};

  #subject!: Subject;
  /** The chart that opens again after the panel was collapsed. */
  #lastKind: Kind | null = null;

  readonly #values = new ChartValues();

  readonly #ownNavigator = new TimeNavigator(this, (range) => {
    const isNew = this.isComputing || !sameSpan(range, spanOf(this.result.view.range));
    if (isNew) this.#owner.change({ range: rangeOf(range) });
  });

  readonly #owner: ChartOwner = {
    change: (changes) => this.#send('tp-view-change', changes),
    select: (selection) => this.#send('tp-select', selection),
    openMenu: (spot) => this.#send('tp-chart-menu', spot),
    name: (value, per) => {
      this.valueName = value;
      this.per = per;
    },
  };

  get #navigator(): TimeNavigator {
    return (!this.isLocked && this.time.navigator) || this.#ownNavigator;
  }

  get #table(): TableInfo | undefined {
    return this.info.tables.find(({ id }) => id === this.result.view.table);
  }

  get #kind(): Kind | null {
    return kindOf(this.result.view, this.#table);
  }

  /** The chart as it is on screen. Null while it is collapsed, or has nothing yet. */
  picture(): Picture | null {
    const picture = this.querySelector<Chart<unknown, unknown>>('.chart')?.picture();
    if (!picture || this.#kind === 'lanes') return picture ?? null;
    const per = this.#kind === 'timeline' && this.per ? ` per ${timeText(this.per)}` : '';
    return { ...picture, title: `${picture.title}: ${this.valueName}${per}` };
  }

  /** Goes to the chart, or to its tab if it is collapsed. */
  override focus(): void {
    const target = this.querySelector('.viewport') ?? this.querySelector('[role=tab]');
    (target as HTMLElement | null)?.focus();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    const { handle, info, result } = this;
    const before = changed.get('result');
    const isOther = changed.has('handle');
    if (isOther || (before && !differsInLooks(before.view, result.view))) {
      const { view, timeAxis, callTree } = result;
      const hasOtherFiles = result.compared && this.hasBaseline;
      this.#subject = { session: this.session, handle, view, timeAxis, callTree, hasOtherFiles };
    }
    if (isOther || ((before || changed.has('isComputing')) && !this.isComputing)) {
      this.#ownNavigator.follow(info, spanOf(result.view.range));
    }
    // A chart that fails never names its value, and must not keep the name of the last one.
    const valueOf = (view: FullView) => JSON.stringify(view.chart?.value);
    if (before && valueOf(before.view) !== valueOf(result.view)) this.valueName = '';
    this.#lastKind = this.#kind ?? this.#lastKind;
    this.#values.follow(this.#table, this.#kind);
  }

  protected override render() {
    const kind = this.#kind;
    const per = kind === 'timeline' && this.per;
    return html`<div class="chart-bar ${kind ?? ''}">
        ${this.#renderToggle(kind)}
        <div role="tablist" aria-label="Chart" @keydown=${this.#onTabKey}>
          ${kindsOf(this.#table).map((each, at) => this.#renderTab(each, kind ? each === kind : at === 0))}
        </div>
        ${kind === 'timeline' || kind === 'flame' ? this.#renderChoice('value') : nothing}
        ${per ? html`<span class="muted per">per ${timeText(per)}</span>` : nothing}
        ${kind === 'flame' ? this.#renderChoice('color') : nothing}
        ${kind === 'histogram' || kind === 'heat_map' ? this.#renderDistributionTools() : nothing}
        <span class="spacer"></span>
        ${this.#renderBaselineRange()}
        ${
          this.#table?.hasTime
            ? renderRangeTools(this.#navigator, {
                canZoom: kind === 'timeline' || kind === 'lanes' || kind === 'heat_map',
                edit: () => this.#editRange(),
              })
            : nothing
        }
      </div>
      ${kind ? this.#renderPanel(kind) : nothing}`;
  }

  #renderBaselineRange() {
    const { view, compared } = this.result;
    if (!compared || !this.#table?.hasTime || !(view.range ?? view.baselineRange)) return nothing;
    const span = spanOf(view.baselineRange ?? view.range) ?? this.#navigator.framing.whole;
    return renderBaselineRange(span, () => this.#editRange('baselineRange', span));
  }

  #renderToggle(kind: Kind | null) {
    const kinds = kindsOf(this.#table);
    const reopened = kinds.find((each) => each === this.#lastKind) ?? kinds[0];
    const label = kind ? 'Hide the chart' : 'Show the chart';
    return html`<button
      class="quiet"
      aria-label=${label}
      title=${label}
      @click=${() => this.#setChart({ kind: kind ? 'none' : reopened })}
    >
      ${kind ? icons.down : icons.right}
    </button>`;
  }

  #renderTab(kind: Kind, isTabStop: boolean) {
    return html`<button
      class="quiet"
      role="tab"
      aria-selected=${kind === this.#kind}
      tabindex=${isTabStop ? 0 : -1}
      @click=${() => this.#setChart({ kind })}
    >
      ${TITLES[kind]}
    </button>`;
  }

  #renderChoice(setting: 'value' | 'color') {
    const { result, handle } = this;
    const isValue = setting === 'value';
    const choice: FieldChoice = {
      label: isValue ? (this.#kind === 'flame' ? 'Width' : 'Value') : 'Colour',
      automatic: isValue ? 'Automatic' : result.compared ? 'Change' : 'Name',
      current: result.view.chart?.[setting],
      currentId: isValue ? result.chartValueId : result.chartColorId,
      candidates: candidatesOf(result, this.#table),
      handle,
      choose: (field) => this.#setChart({ [setting]: field }),
    };
    const text = (isValue && this.valueName) || (chosenLabel(choice) ?? choice.automatic);
    return renderChoiceButton(choice.label, text, () => choiceItems(this, choice));
  }

  #renderDistributionTools() {
    const { handle, result, valueName } = this;
    return renderDistributionTools({
      handle,
      valueName,
      chart: result.view.chart ?? {},
      columns: [...(this.#table?.columns ?? []), ...result.definedColumns],
      change: (changes) => this.#setChart(changes),
    });
  }

  #renderPanel(kind: Kind) {
    const resize = (height: number | null) => (this.heights = { ...this.heights, [kind]: height });
    const measure = () => this.querySelector('.viewport')?.clientHeight ?? 0;
    // A chart keeps its last answer, its cursor and its height, none of which suit another table.
    const chart = keyed(this.#table, this.#renderChart(kind));
    return html`<div role="tabpanel" aria-label=${TITLES[kind]} @keydown=${this.#onChartKey}>
        ${chart}
      </div>
      <tp-splitter .measure=${measure} .resize=${resize}></tp-splitter>`;
  }

  #renderChart(kind: Kind) {
    const tag = TAGS[kind];
    return staticHtml`<${tag}
      .owner=${this.#owner}
      .subject=${this.#subject}
      .selection=${this.selection}
      .row=${this.row}
      .theme=${this.theme}
      .height=${this.heights[kind] ?? null}
      .time=${this.time}
      .navigator=${this.#navigator}
      .framing=${this.#navigator.framing}
    ></${tag}>`;
  }

  #setChart(changes: ChartSettings): void {
    const { chart } = this.result.view;
    const value = this.#values.valueFor(changes.kind, chart?.value);
    this.#owner.change({ chart: { ...chart, value, ...changes } });
  }

  #editRange(member: 'range' | 'baselineRange' = 'range', current?: Span): void {
    const { range, whole } = this.#navigator.framing;
    showRangeDialog(this, current ?? range ?? whole, (typed) =>
      this.#owner.change({ [member]: typed }),
    );
  }

  #onTabKey(event: KeyboardEvent): void {
    const step = TAB_STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const tabs = [...this.querySelectorAll<HTMLElement>('[role=tab]')];
    const tab = tabs.at((tabs.indexOf(event.target as HTMLElement) + step) % tabs.length);
    tab?.focus();
    tab?.click();
  }

  #onChartKey(event: KeyboardEvent): void {
    const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
    const isTyping = event.target instanceof HTMLInputElement;
    if (event.key !== 'r' || !isPlain || isTyping || !this.#table?.hasTime) return;
    event.preventDefault();
    this.#editRange();
  }

  #send(type: 'tp-view-change' | 'tp-select' | 'tp-chart-menu', detail: object): void {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

define('tp-charts', ChartsPanel);
