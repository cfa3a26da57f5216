// The view's groups as a flame graph, the total on top.

import { html, type PropertyValues } from 'lit';
import { state } from 'lit/decorators.js';
import type { FlameRequest } from '../../protocol/results.js';
import type { ViewHandle } from '../../protocol/view-handle.js';
import type { Focus, FullView, KeyPath } from '../../protocol/view.js';
import { define } from '../define.js';
import { type MenuItem, openMenu } from '../menu.js';
import { transformItems } from '../stack-transforms.js';
import { STEPS_ALONG } from './bar-rows.js';
import type { LegendEntry } from './chart-image.js';
import type { Tip } from './chart-tip.js';
import { Chart, type Point, type Subject } from './chart.js';
import { changeScale, type ColorScale, frameColor, nameColor, valueScale } from './flame-colors.js';
import { flameToolsStyles, omittedText, renderFlameTools } from './flame-tools.js';
import { FlameTree, type Matches, startsWith } from './flame-tree.js';
import type { Box, Painter } from './painter.js';

const ROW_HEIGHT = 18;
const MARGIN = 12;
const BOTTOM_MARGIN = 8;
/** A search also looks at frames that are far too narrow to see. */
const SEARCHED_SHARE = 1e-4;

interface Data {
  tree: FlameTree;
  scale: ColorScale | null;
}

type FrameAction = (frame: number, tree: FlameTree, event: MouseEvent) => void;

/** When this changes, a zoom's or a cursor's path no longer names the same group. */
function groupingOf({ view }: Subject): string {
  return JSON.stringify([view.table, view.groups, view.focus, view.transforms]);
}

/** Asks the view that the graph draws, which may be a call tree in place of the table's own. */
async function askDrawn<T>(
  subject: Subject,
  ask: (handle: ViewHandle) => Promise<T>,
  signal?: AbortSignal,
) {
  if (!subject.callTree) return ask(subject.handle);
  const stacks = await subject.session.openView(subject.callTree, signal);
  try {
    return await ask(stacks);
  } finally {
    stacks.close();
  }
}

function flameOf(subject: Subject, request: FlameRequest, signal: AbortSignal) {
  return askDrawn(subject, (handle) => handle.flame(request, signal), signal);
}

function scaleOf({ result }: FlameTree, { view }: Subject): ColorScale | null {
  if (!result.colors) return null;
  const { color } = view.chart ?? {};
  const isChange = !color || color.compare === 'change' || color.compare === 'change_percent';
  return isChange ? changeScale(result.colors) : valueScale(result, result.colors);
}

/** Its items are frames. */
export class FlameGraph extends Chart<Data, number> {
  static override styles = [Chart.styles, flameToolsStyles];

  protected readonly label = 'Flame graph';
  protected readonly tallest = 280;

  @state() private root: KeyPath = [];
  @state() private query = '';

  #shown: FlameTree | null = null;
  #search: { tree: FlameTree; query: string; matches: Matches } | null = null;
  #mustShowSelection = false;

  protected override contentHeight({ tree }: Data): number {
    return tree.bars.rowCount * ROW_HEIGHT + BOTTOM_MARGIN;
  }

  protected override willUpdate(changed?: PropertyValues<this>): void {
    const before = changed?.get('subject');
    const { subject, selection } = this;
    if (
      before &&
      (before.handle !== subject.handle || groupingOf(before) !== groupingOf(subject))
    ) {
      this.root = [];
      this.cursor = null;
    }
    if (changed?.has('selection') && selection) {
      if (!subject.callTree && !startsWith(selection, this.root)) this.root = [];
      this.#mustShowSelection = true;
    }
    this.#carryCursor();
    super.willUpdate();
  }

  protected override firstUpdated(): void {
    const listen = (type: 'click' | 'dblclick' | 'contextmenu', act: FrameAction) => {
      this.viewport.addEventListener(type, (event) => {
        const data = this.data.answer;
        const frame = data && this.itemAt(this.pointOf(event), data);
        if (!data || frame === null) return;
        event.preventDefault();
        this.cursor = frame;
        act.call(this, frame, data.tree, event);
      });
    };
    listen('click', this.#select);
    listen('dblclick', this.#zoom);
    listen(
      'contextmenu',
      (frame, tree, event) => void this.#showMenu(frame, tree, this.pointOf(event)),
    );
  }

  protected override updated(): void {
    super.updated();
    const data = this.data.answer;
    if (!this.#mustShowSelection || !data || this.data.isWaiting) return;
    this.#mustShowSelection = false;
    const selected = this.#selectedIn(data.tree);
    this.#moveTo(selected.find((frame) => frame === this.cursor) ?? selected[0] ?? null, data);
  }

  protected request(): void {
    const { subject, root } = this;
    const visibleShare = 1 / Math.max(this.size.width, 1);
    const minShare = this.query ? Math.min(SEARCHED_SHARE, visibleShare) : visibleShare;
    this.data.ask([subject, JSON.stringify(root), minShare], async (signal) => {
      const ask = async (path: KeyPath) =>
        new FlameTree(await flameOf(subject, { root: path, minShare }, signal), path);
      let tree = await ask(root);
      // A new filter or range may have left nothing of the group that was zoomed to.
      if (root.length > 0 && tree.isEmpty) tree = await ask([]);
      if (!signal.aborted) this.owner.name(tree.result.valueLabel, null);
      return { tree, scale: scaleOf(tree, subject) };
    });
  }

  protected emptyText({ tree }: Data): string | null {
    if (tree.isEmpty) return 'Nothing to draw: the rows of this view add up to no width.';
    return this.subject.view.groups.length > 0 ? null : 'Group the table to see its flame graph.';
  }

  protected override omission({ tree }: Data): string | null {
    return omittedText(tree.result);
  }

  protected override legend(painter: Painter, { tree, scale }: Data): LegendEntry[] {
    if (!scale) return [];
    return [scale.low, scale.high].map((value, place) => ({
      label: `${tree.result.colorLabel} ${value}`,
      color: scale.colorAt(place, (name) => painter.color(name)),
    }));
  }

  protected override renderAbove() {
    const data = this.data.answer;
    const frame = data && (this.cursor ?? this.#selectedIn(data.tree)[0] ?? null);
    const canFocus = data && frame !== null && data.tree.result.isFrame[frame];
    return html`${renderFlameTools({
      query: this.query,
      matches: data && this.#matchesIn(data.tree),
      isZoomed: Boolean(data?.tree.root.length),
      result: data?.tree.result,
      frame: canFocus ? data.tree.result.keys[frame] : null,
      focus: this.subject.view.focus,
      legend: data?.scale && { label: data.tree.result.colorLabel ?? '', scale: data.scale },
      search: (query) => (this.query = query),
      nextMatch: (step) => this.#nextMatch(step),
      resetZoom: () => {
        this.root = [];
        this.focus();
      },
      setFocus: (focus) => {
        this.#setFocus(focus);
        this.focus();
      },
    })}`;
  }

  protected draw(painter: Painter, data: Data): void {
    const { tree } = data;
    if (tree.isEmpty) return;
    const matches = this.#matchesIn(tree);
    const matched = new Set(matches?.frames);
    const first = Math.floor(this.scrolled / ROW_HEIGHT);
    for (let row = first; row <= first + this.size.height / ROW_HEIGHT + 1; row++) {
      for (const frame of tree.bars.in(row)) {
        this.#drawFrame(painter, frame, data, matches !== null && !matched.has(frame));
      }
    }
    const outline = (frame: number | null, color: string, width: number) => {
      if (frame !== null) painter.outline(this.boxOf(frame, data), painter.color(color), width);
    };
    outline(this.pointedItem, 'text', 1);
    for (const frame of this.#selectedIn(tree)) outline(frame, 'accent', 2);
  }

  protected itemAt({ x, y }: Point, { tree }: Data): number | null {
    if (tree.isEmpty) return null;
    const width = this.size.width - 2 * MARGIN;
    const row = Math.floor((y + this.scrolled) / ROW_HEIGHT);
    return tree.bars.nearest(row, (x - MARGIN) / width, 1 / width);
  }

  protected boxOf(frame: number, { tree }: Data): Box {
    const width = this.size.width - 2 * MARGIN;
    const left = MARGIN + tree.leftOf(frame) * width;
    const top = tree.rowOf(frame) * ROW_HEIGHT - this.scrolled;
    return { left, right: left + tree.widthOf(frame) * width, top, bottom: top + ROW_HEIGHT };
  }

  protected tipOf(frame: number, { tree }: Data): Tip {
    const { values, valueLabel, colors, colorLabel } = tree.result;
    const share = `${(tree.shareOf(frame) * 100).toFixed(1)}%`;
    const lines = [{ label: valueLabel, text: values.text[frame] ?? '' }];
    if (frame > 0 && tree.result.hasShares)
      lines.push({ label: `Share of ${this.#labelOf(0, tree)}`, text: share });
    if (colors) lines.push({ label: colorLabel ?? '', text: colors.text[frame] || '–' });
    const zoom = frame > 0 ? 'Double-click to zoom in' : 'Double-click to zoom out';
    const note = frame > 0 || tree.root.length > 0 ? zoom : undefined;
    return { title: this.#labelOf(frame, tree), lines, note };
  }

  protected onKey({ key }: KeyboardEvent, data: Data): boolean {
    const { tree } = data;
    const frame = this.cursor;
    const steps = STEPS_ALONG[key];
    if (key === '/') this.querySelector('input')?.focus();
    else if (key === 'Backspace' || key === '-') this.#zoom(0, tree);
    else if (key === '0') this.root = [];
    else if (tree.isEmpty) return false;
    else if (frame === null) {
      if (steps === undefined && !key.startsWith('Arrow')) return false;
      this.#moveTo(0, data);
    } else if (steps !== undefined) this.#moveTo(tree.bars.beside(frame, steps), data);
    else if (key === 'ArrowUp') this.#moveTo(Math.max(tree.parentOf(frame), 0), data);
    else if (key === 'ArrowDown') this.#moveTo(tree.childrenOf(frame)[0] ?? null, data);
    else if (key === 'Enter' || key === '+') this.#zoom(frame, tree);
    else if (key === ' ') this.#select(frame, tree);
    else if (key === 'm' || key === 'ContextMenu') this.#showMenuBeneath(frame, data);
    else if (key === '<') this.#focusOn(frame, tree, 'callers');
    else if (key === '>') this.#focusOn(frame, tree, 'callees');
    else return false;
    return true;
  }

  #drawFrame(painter: Painter, frame: number, data: Data, isFaded: boolean): void {
    const { tree, scale } = data;
    const theme = (name: string) => painter.color(name);
    const label = this.#labelOf(frame, tree);
    const isDark = this.theme === 'dark';
    const isNamed = !scale && (frame > 0 || tree.root.length > 0);
    const plain = isNamed ? nameColor(label, theme, isDark) : theme('chip');
    const color = scale ? frameColor(frame, scale, theme) : plain;
    const ink = isFaded ? 'muted' : isNamed && isDark ? 'background' : 'text';
    const text = frame === 0 ? `${label} · ${tree.result.values.text[0] ?? ''}` : label;
    // Among repeated runs, only a change that is real has a colour.
    const shown = tree.result.muted[frame] ? theme('chip') : color;
    const fill = isFaded ? painter.tint(shown, 0.22) : shown;
    const box = this.boxOf(frame, data);
    painter.bar(box, fill, text, theme(ink));
    if (scale && Number.isNaN(scale.placeOf(frame))) {
      painter.outline({ ...box, right: box.right - 1, bottom: box.bottom - 1 }, theme('border'));
    }
  }

  #select(frame: number, tree: FlameTree): void {
    const path = tree.pathOf(frame);
    this.owner.select({ path: this.subject.callTree ? path.slice(-1) : path });
  }

  /** The frame of the table's selection, or in a call tree every frame of the selected function. */
  #selectedIn(tree: FlameTree): number[] {
    const { selection } = this;
    if (this.subject.callTree && selection?.length) return tree.framesCalled(selection[0] ?? null);
    const frame = tree.frameOf(selection);
    return frame === null ? [] : [frame];
  }

  #labelOf(frame: number, { root, result }: FlameTree): string {
    return frame === 0 && root.length === 0 ? 'Total' : (result.labels[frame] ?? '');
  }

  /** Each answer numbers its frames afresh, so the cursor moves to the frame with the same path. */
  #carryCursor(): void {
    const tree = this.data.answer?.tree ?? null;
    const before = this.#shown;
    if (tree === before) return;
    this.#shown = tree;
    const path = before && this.cursor !== null ? before.pathOf(this.cursor) : null;
    this.cursor = tree?.frameOf(path) ?? null;
    if (before && before.root.length !== tree?.root.length) this.viewport.scrollTop = 0;
  }

  #moveTo(frame: number | null, data: Data): void {
    if (frame === null) return;
    this.cursor = frame;
    this.scrollToBox(this.boxOf(frame, data));
  }

  /** To a frame, or from the root one step out. */
  #zoom(frame: number, tree: FlameTree): void {
    this.root = frame > 0 ? tree.pathOf(frame) : tree.root.slice(0, -1);
  }

  #focusOn(frame: number, { result }: FlameTree, direction: Focus['direction']): void {
    const key = result.keys[frame];
    if (result.isFrame[frame] && typeof key === 'string') this.#setFocus({ frame: key, direction });
  }

  #setFocus(focus: Focus | undefined): void {
    this.owner.change({ ...this.subject.callTree, focus, expansion: focus && { depth: 2 } });
  }

  #showMenuBeneath(frame: number, data: Data): void {
    const { left, bottom } = this.boxOf(frame, data);
    void this.#showMenu(frame, data.tree, { x: left, y: bottom });
  }

  async #showMenu(frame: number, tree: FlameTree, at: Point): Promise<void> {
    const isFrame = Boolean(tree.result.isFrame[frame]);
    const name = isFrame ? tree.result.keys[frame] : null;
    const { subject } = this;
    const change = (changes: Partial<FullView>) =>
      this.owner.change({ ...subject.callTree, ...changes });
    const handle = { modulesOf: (of: string) => askDrawn(subject, (drawn) => drawn.modulesOf(of)) };
    const transforms =
      typeof name === 'string'
        ? await transformItems(this, { handle, view: subject.view }, name, change)
        : [];
    const items = (): MenuItem[] => [
      { label: 'Show in the table', hint: 'Space', run: () => this.#select(frame, tree) },
      frame > 0 && { label: 'Zoom in', hint: 'Enter', run: () => this.#zoom(frame, tree) },
      tree.root.length > 0 && { label: 'Zoom out', hint: '-', run: () => this.#zoom(0, tree) },
      isFrame && { label: 'Callers', hint: '<', run: () => this.#focusOn(frame, tree, 'callers') },
      isFrame && { label: 'Callees', hint: '>', run: () => this.#focusOn(frame, tree, 'callees') },
      'separator',
      ...transforms,
    ];
    this.pointer = null;
    openMenu(this, { label: 'Frame', items }, this.inWindow(at));
  }

  #matchesIn(tree: FlameTree): Matches | null {
    const { query } = this;
    if (!query) return null;
    if (this.#search?.tree !== tree || this.#search.query !== query) {
      this.#search = { tree, query, matches: tree.search(query) };
    }
    return this.#search.matches;
  }

  #nextMatch(step: number): void {
    const data = this.data.answer;
    const frames = (data && this.#matchesIn(data.tree)?.frames) ?? [];
    const at = frames.indexOf(this.cursor ?? -1);
    const frame = frames.at(at < 0 ? 0 : (at + step) % frames.length);
    if (!data || frame === undefined) return;
    this.#moveTo(frame, data);
    this.#select(frame, data.tree);
  }
}

define('tp-flame-graph', FlameGraph);
