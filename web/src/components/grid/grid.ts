// The tree grid. Only the cells on screen exist, in a viewport that sticks to the top of a tall,
// empty track; scrolling the track changes which lines they are.

import { html, nothing, type PropertyValues } from 'lit';
import { query, state } from 'lit/decorators.js';
import type { FieldInfo, ViewResult } from '../../protocol/results.js';
import type { FullView } from '../../protocol/view.js';
import type { Analysis } from '../../state/analysis.js';
import { type ShownLines, LineWindow } from '../../state/line-window.js';
import { targetOf } from '../../state/fields.js';
import { AnalysisComponent } from '../component.js';
import { define } from '../define.js';
import { SizeObserver } from '../size-observer.js';
import { styled } from '../styled.js';
import type { CellTip } from './cell-tip.js';
import './cell-tip.js';
import { type Cell, cellId, cellOf, HEADER_LINE, KEY_COLUMN } from './cursor.js';
import { GridInput, type GridSurface } from './grid-input.js';
import { onColumnDrag, trackResize } from './header-gestures.js';
import { renderHeader } from './header.js';
import { barScalesOf, heatScalesOf, type LineContext, renderLine } from './lines.js';
import { ROW_HEIGHT, ScrollMap } from './scroll-map.js';
import { gridStyles, HEADER_HEIGHT, UPPER_HEIGHT } from './styles.js';
import { textRuler } from './text-ruler.js';
import { columnsBetween, ColumnWidths } from './widths.js';

/** The header and the total, which do not scroll. */
const HEAD_HEIGHT = HEADER_HEIGHT + ROW_HEIGHT;
const INDENT_WIDTH = 16;
/** How far columns exist beyond each side, in pixels. */
const SIDE_MARGIN = 1000;
const NOTHING_PASSES = 'Nothing passes the filter and range.';

function groupsOf({ groups }: FullView): string {
  return JSON.stringify(groups.map(({ formula }) => formula));
}

function columnsBeyond({ columns }: ViewResult, other: ViewResult): FieldInfo[] {
  const known = new Set(other.columns.map(({ name }) => name));
  return columns.filter(({ name }) => !known.has(name));
}

/** Lines in a new order start from the top. A variant or an expansion keeps the user's place. */
function orderOf(view: FullView): string {
  const { table, sort, focus, filter } = view;
  const sorts = sort.map(({ formula, descending }) => [formula, descending]);
  return JSON.stringify([table, groupsOf(view), sorts, focus, filter]);
}

export class Grid extends AnalysisComponent implements GridSurface {
  static override styles = gridStyles;

  /** How far the lines below the total have scrolled, in pixels. */
  @state() private offset = 0;
  /** How far the columns have scrolled, to the nearest `SIDE_MARGIN`. */
  @state() private across = 0;
  @state() private size = { width: 0, height: HEAD_HEIGHT + ROW_HEIGHT };
  @state() private keyWidth: number | null = null;
  /** The width of a column whose edge is being dragged. */
  @state() private dragged: { column: number; width: number } | null = null;
  @query('[role=treegrid]') private scroller!: HTMLElement;
  @query('tp-cell-tip') private tip!: CellTip;

  readonly #input = new GridInput(this);
  readonly #window = new LineWindow((lines, previous) => this.#onLines(lines, previous));
  readonly #resizes = new SizeObserver(() => this.#measure());
  /** Where this last saw or put the scroll bar, to tell the user's scrolling from its own. */
  #scrollTop = 0;
  #heard: Analysis | null = null;
  #columnWidths!: ColumnWidths;
  #barScales: number[] = [];
  #heatScales = new Map<string, number>();

  get pageLines(): number {
    return Math.max(Math.floor(this.#bodyHeight / ROW_HEIGHT), 1);
  }

  get #bodyHeight(): number {
    const upper = this.analysis.result.spread ? UPPER_HEIGHT : 0;
    return Math.max(this.size.height - HEAD_HEIGHT - upper, ROW_HEIGHT);
  }

  get #map(): ScrollMap {
    return new ScrollMap(this.analysis.result.lineCount - 1, this.#bodyHeight);
  }

  get #widths(): number[] {
    const { result } = this.#window.lines ?? this.analysis;
    const widths = this.#columnWidths.of(result, this.size.width, this.keyWidth);
    return this.dragged ? widths.with(this.dragged.column + 1, this.dragged.width) : widths;
  }

  /** Resolves once the current view's lines are in the page. */
  async shown(): Promise<void> {
    this.requestUpdate();
    await this.updateComplete;
    await this.#window.idle;
    await this.updateComplete;
  }

  override focus(): void {
    this.scroller.focus({ preventScroll: true });
  }

  elementOf(cell: Cell): Element | null {
    return this.querySelector(`#${cellId(cell, this.analysis.key)}`);
  }

  async explain(cell: Cell): Promise<void> {
    // Lines that are on their way would hide the tip again.
    await this.shown();
    const element = this.elementOf(cell);
    if (element && cell.line !== HEADER_LINE) this.tip.show(cell, element, 0);
  }

  resizeKey(width: number): void {
    this.keyWidth = width;
  }

  scrollToCell({ line, column }: Cell): void {
    if (line > 0) this.offset = this.#map.showing(line - 1, this.offset);
    if (column !== KEY_COLUMN) {
      const [, ...widths] = this.#widths;
      const left = widths.slice(0, column).reduce((sum, width) => sum + width, 0);
      const overhang = left + (widths[column] ?? 0) + (this.#widths[0] ?? 0) - this.size.width;
      this.scroller.scrollLeft = Math.min(Math.max(this.scroller.scrollLeft, overhang), left);
    }
    this.requestUpdate();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    void this.updateComplete.then(() => {
      if (!this.isConnected) return;
      this.#resizes.observe(this.scroller);
      // An element that is moved loses its scroll position, and gets no event for that.
      this.scroller.scrollTop = this.#scrollTop;
    });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#resizes.disconnect();
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (this.#heard !== this.analysis) {
      this.#heard = this.analysis;
      this.analysis.revealed.listen((line) => this.#input.reveal(line));
    }
    if (!this.hasUpdated) {
      this.size = { width: this.clientWidth, height: this.clientHeight };
      this.#columnWidths = new ColumnWidths(textRuler(this));
    }
    if (changed.has('offset')) this.tip?.hide();
    this.#window.want(this.analysis, 1 + Math.floor(this.offset / ROW_HEIGHT), this.pageLines + 2);
  }

  protected override updated(): void {
    const scrollTop = this.#map.scrollTopAt(this.offset);
    if (Math.abs(scrollTop - this.#scrollTop) < 1) return;
    this.scroller.scrollTop = scrollTop;
    this.#scrollTop = this.scroller.scrollTop;
  }

  protected override render() {
    const { lines } = this.#window;
    const { result } = lines ?? this.analysis;
    const input = this.#input;
    const { first, count, shift } = this.#linesOnScreen(lines);
    const widths = this.#widths;
    const { columns, template } = this.#columnsOnScreen(widths);
    const context = lines && { ...this.#lineContext(lines, first, count), columns };
    const { line, column } = input.cursor;
    const hasLine = lines && (line <= 0 || (line >= first && line < first + count));
    const hasCursor = hasLine && (column === KEY_COLUMN || columns.includes(column));
    const { maxScroll } = new ScrollMap(result.lineCount - 1, this.#bodyHeight);
    const track = {
      height: `${this.size.height + maxScroll}px`,
      '--width': `${widths.reduce((sum, width) => sum + width, 0)}px`,
      '--columns': template,
    };
    const onDrag = (event: DragEvent) => onColumnDrag(event, this.analysis);
    return html`
      <div
        role="treegrid"
        part="grid"
        tabindex="0"
        aria-label=${this.analysis.table?.label ?? 'Table'}
        aria-rowcount=${result.lineCount + 1}
        aria-colcount=${result.columns.length + 1}
        aria-busy=${lines?.result !== this.analysis.result || this.analysis.isComputing}
        aria-activedescendant=${hasCursor ? cellId(input.cursor, this.analysis.key) : nothing}
        @scroll=${this.#onScroll}
        @wheel=${this.#map.isScaled ? this.#onWheel : nothing}
        @keydown=${this.#onKeyDown}
        @pointerdown=${this.#onPointerDown}
        @pointerover=${this.#onPointerOver}
        @pointerleave=${() => this.tip.hide()}
        @click=${(event: MouseEvent) => input.onClick(event)}
        @contextmenu=${(event: MouseEvent) => input.onContextMenu(event)}
      >
        <div class="track" ${styled(track)}>
          <div class="viewport" ${styled({ height: `${this.size.height}px` })}>
            <div
              role="rowgroup"
              class="head"
              @dragstart=${onDrag}
              @dragover=${onDrag}
              @dragleave=${onDrag}
              @drop=${onDrag}
            >
              ${renderHeader(result, columns, input.cursor, this.analysis.key)}
              ${context ? renderLine(context, lines.total, 0) : nothing}
            </div>
            <div role="rowgroup" ?hidden=${count === 0} ${styled({ 'margin-top': `${-shift}px` })}>
              ${
                context &&
                Array.from({ length: count }, (_, at) =>
                  renderLine(context, lines.page, first - lines.page.first + at),
                )
              }
            </div>
          </div>
        </div>
      </div>
      ${
        result.lineCount === 1 && (result.keys.length > 0 || result.matchedRows === 0)
          ? html`<p class="nothing muted">
              ${result.tableRows === 0 ? 'This table is empty.' : NOTHING_PASSES}
            </p>`
          : nothing
      }
      <tp-cell-tip .analysis=${this.analysis}></tp-cell-tip>
    `;
  }

  /** While the wanted lines are on their way, the nearest that are at hand stand in for them. */
  #linesOnScreen(lines: ShownLines | null): { first: number; count: number; shift: number } {
    if (!lines) return { first: 1, count: 0, shift: 0 };
    const { page, result } = lines;
    const end = page.first + page.count;
    const wanted = 1 + Math.floor(this.offset / ROW_HEIGHT);
    const last = end === result.lineCount ? end - 1 : end - this.pageLines - 2;
    const first = Math.max(Math.min(wanted, last), page.first, 1);
    const count = Math.max(Math.min(this.pageLines + 2, end - first), 0);
    return { first, count, shift: Math.round(this.offset % ROW_HEIGHT) };
  }

  /** In the template, an empty track after the key stands for the columns before these. */
  #columnsOnScreen([key = 0, ...widths]: number[]): { columns: number[]; template: string } {
    const from = this.across - SIDE_MARGIN;
    const to = this.across + this.size.width + SIDE_MARGIN;
    const { first, end, left } = columnsBetween(widths, from, to);
    return {
      columns: Array.from({ length: end - first }, (_, at) => first + at),
      template: [key, left, ...widths.slice(first, end)].map((width) => `${width}px`).join(' '),
    };
  }

  #lineContext(lines: ShownLines, first: number, count: number): Omit<LineContext, 'columns'> {
    const { cursor, block } = this.#input;
    const at = first - lines.page.first;
    const deepest = Math.max(0, ...lines.page.depths.subarray(at, at + count));
    const levelsThatFit = Math.floor(((this.#widths[0] ?? 0) * 0.6) / INDENT_WIDTH);
    return {
      lines,
      cursor,
      block,
      selectedLine: this.analysis.selection && !block ? cursor.line : null,
      hiddenLevels: Math.max(deepest - 1 - levelsThatFit, 0),
      barScales: this.#barScales,
      heatScales: this.#heatScales,
    };
  }

  #onLines(lines: ShownLines, previous: ShownLines | null): void {
    const isOtherTable =
      previous?.analysis !== lines.analysis ||
      previous.result.view.table !== lines.result.view.table;
    if (isOtherTable) {
      this.#columnWidths = new ColumnWidths(textRuler(this));
      this.scroller.scrollLeft = 0;
    }
    this.#columnWidths.fit(lines);
    this.#barScales = barScalesOf(lines);
    this.#heatScales = heatScalesOf(lines);
    if (previous && previous.result !== lines.result) {
      const isNew = previous.analysis !== lines.analysis;
      if (isNew || orderOf(previous.result.view) !== orderOf(lines.result.view)) {
        this.offset = 0;
        this.#input.reset();
      }
      this.offset = this.#map.clamp(this.offset);
      this.dragged = null;
      this.tip.hide();
      this.#input.follow();
      if (!isOtherTable) this.#followColumns(previous.result, lines.result);
    }
    this.requestUpdate();
  }

  /**
   * Scrolls to a column that was added. A view with other groups or columns starts from the left,
   * since 1,250 with its first digit hidden beneath the keys would read as 250.
   */
  #followColumns(before: ViewResult, after: ViewResult): void {
    const [added, removed] = [columnsBeyond(after, before), columnsBeyond(before, after)];
    // A new variant or aggregation replaces only the columns of one label, and keeps the user's place.
    const isReplaced = added.length > 0 && new Set(removed.map(({ label }) => label)).size > 1;
    if (isReplaced || groupsOf(before.view) !== groupsOf(after.view)) {
      this.scroller.scrollLeft = 0;
      return;
    }
    if (!added[0] || added.length !== 1 || removed.length > 0) return;
    const column = after.columns.indexOf(added[0]);
    // The track has to grow before it can scroll that far.
    this.requestUpdate();
    void this.updateComplete.then(() => this.scrollToCell({ line: HEADER_LINE, column }));
  }

  #measure(): void {
    this.size = { width: this.scroller.clientWidth, height: this.scroller.clientHeight };
    this.offset = this.#map.clamp(this.offset);
    // Moving an element in the document resets its scroll bars.
    this.#scrollTop = this.scroller.scrollTop;
    this.#onScroll();
  }

  #onScroll(): void {
    const { scrollTop, scrollLeft } = this.scroller;
    this.across = Math.round(scrollLeft / SIDE_MARGIN) * SIDE_MARGIN;
    if (scrollTop === this.#scrollTop) return;
    this.#scrollTop = scrollTop;
    this.offset = this.#map.offsetAt(scrollTop);
  }

  /** With a scaled scroll bar, a notch of the wheel would otherwise skip thousands of lines. */
  #onWheel(event: WheelEvent): void {
    if (event.ctrlKey || event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) return;
    event.preventDefault();
    const unit = [1, ROW_HEIGHT, this.#bodyHeight][event.deltaMode] ?? 1;
    this.offset = this.#map.clamp(this.offset + event.deltaY * unit);
  }

  #onKeyDown(event: KeyboardEvent): void {
    this.tip.hide();
    this.#input.onKeyDown(event);
  }

  #onPointerOver(event: PointerEvent): void {
    const cell = cellOf(event);
    const element = cell && cell.line !== HEADER_LINE && this.elementOf(cell);
    if (element && event.buttons === 0) this.tip.show(cell, element);
    else this.tip.hide();
    this.#input.onPointerOver(event);
  }

  #onPointerDown(event: PointerEvent): void {
    this.tip.hide();
    const column = cellOf(event)?.column;
    if (column === undefined || !(event.target as Element).matches('.resizer')) {
      return this.#input.onPointerDown(event);
    }
    const field = this.analysis.result.columns[column];
    trackResize(event, this.#widths[column + 1] ?? 0, (width, isFinal) => {
      if (!field) return this.resizeKey(width);
      this.dragged = { column, width };
      if (isFinal) this.analysis.edit({ kind: 'style', target: targetOf('columns', field), width });
    });
  }
}

define('tp-grid', Grid);
