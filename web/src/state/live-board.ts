// The board that is on display. Its document is the truth: each panel's view in the engine follows
// it, and undo returns to an earlier one. A single view is a board of one panel.

import { panelView, type Board, type Panel } from '../protocol/board.js';
import { TracepivotError } from '../protocol/errors.js';
import type { DataSession, Source } from '../protocol/session.js';
import type { ViewHandle } from '../protocol/view-handle.js';
import type { FullView, View } from '../protocol/view.js';
import type { Analysis, ChangeOptions, Selection } from './analysis.js';
import {
  afterEdit,
  afterFollowing,
  boardOfView,
  isBoard,
  isPlain,
  sameJson,
  withPanel,
} from './board-edits.js';
import { isCancellation } from './failures.js';
import { History } from './history.js';
import { LivePanel, type Reach } from './live-panel.js';
import { Signal } from './signal.js';

const MAX_PANELS = 64;

export interface BoardState {
  board: Board;
  /** One for each of `board.panels`. */
  panels: LivePanel[];
  /** The one that the toolbar and the keys act on. It always has an analysis. */
  focused: LivePanel;
  /** The files that were being compared with. */
  baseline: Source[];
}

export class LiveBoard {
  /** Anything here, or in a panel, has changed. */
  readonly changed = new Signal();
  readonly boardChanged = new Signal();
  /** The focused panel has a new view, or another panel has the focus. */
  readonly viewChanged = new Signal<FullView>();
  readonly selected = new Signal<Selection>();
  /** A change that nobody awaits has failed. */
  readonly failed = new Signal<unknown>();
  /** What the user should know about the view that was last set. */
  readonly noticed = new Signal<string>();

  readonly session: DataSession;
  readonly history = new History<BoardState>();
  /** The baseline's files. The desk sets them, and opens earlier ones when undo calls for that. */
  baseline: Source[] = [];
  restoreBaseline: (sources: Source[]) => Promise<void> = () => Promise.resolve();

  #state!: BoardState;
  #nextKey = 0;
  #turns: Promise<unknown> = Promise.resolve();

  private constructor(session: DataSession) {
    this.session = session;
  }

  /** It fails only if the board is damaged, or if none of its panels fits the data. */
  static async open(session: DataSession, board: Board, baseline: Source[], signal?: AbortSignal) {
    const live = new LiveBoard(session);
    live.baseline = baseline;
    live.#state = await live.#stateOf(board, signal);
    live.#sync();
    return live;
  }

  /** Takes over a view that is open already. */
  static around(session: DataSession, handle: ViewHandle, baseline: Source[]) {
    const live = new LiveBoard(session);
    const focused = live.#newPanel();
    live.baseline = baseline;
    focused.adopt(handle);
    live.#state = { board: boardOfView(handle.result.view), panels: [focused], focused, baseline };
    return live;
  }

  get document(): Board {
    return this.#state.board;
  }

  get panels(): readonly LivePanel[] {
    return this.#state.panels;
  }

  get focused(): LivePanel {
    return this.#state.focused;
  }

  get analysis(): Analysis {
    return this.focused.analysis as Analysis;
  }

  settingsOf(panel: LivePanel): Panel | undefined {
    return this.document.panels[this.panels.indexOf(panel)];
  }

  /** Resolves once every panel that is unfolded has followed the board, or has failed to. */
  async settled(): Promise<void> {
    await this.#turns;
    const working = () => this.panels.flatMap(({ work }) => (work ? [work] : []));
    while (working().length > 0) await Promise.all(working());
  }

  attempt(work: Promise<unknown>): void {
    work.catch((thrown: unknown) => this.failed.emit(thrown));
  }

  /** For changes that the engine need not check first: titles, marks, and the range and regions. */
  change(edit: (board: Board) => Board, options: ChangeOptions = {}): void {
    this.#commit({ ...this.#state, board: edit(this.document) }, options);
  }

  changePanel(panel: LivePanel, changes: Partial<Panel>, options?: ChangeOptions): void {
    this.change((board) => withPanel(board, this.panels.indexOf(panel), changes), options);
    if (changes.folded && panel === this.focused) this.focus(this.#neighbourOf(panel) ?? panel);
  }

  /** If it is refused, the board that was on display stays. */
  replace(board: Board, options: ChangeOptions = {}): Promise<void> {
    return this.#inTurn(async () => this.#commit(await this.#stateOf(board), options));
  }

  /** A view takes the place of the whole board too. */
  show(document: View | Board, options: ChangeOptions = {}): Promise<void> {
    if (isBoard(document)) return this.replace(document, options);
    if (isPlain(this.document)) return this.analysis.apply(document, options);
    return this.replace(boardOfView(document), options);
  }

  /** Opens a view beneath the focused panel, and moves the focus to it. */
  addPanel(settings: Panel): Promise<void> {
    return this.#inTurn(async () => {
      if (this.panels.length >= MAX_PANELS) {
        throw new TracepivotError('limit', `A board can have at most ${MAX_PANELS} panels.`);
      }
      const focused = this.#newPanel();
      await focused.open(panelView(this.document, settings, this.session.info));
      const at = this.panels.indexOf(this.focused) + 1;
      const board = { ...this.document, panels: this.document.panels.toSpliced(at, 0, settings) };
      const panels = this.panels.toSpliced(at, 0, focused);
      this.#commit({ ...this.#state, board, panels, focused }, {});
    });
  }

  /** Keeps the focused view as it is, and goes on with a copy beneath it. */
  pin(): Promise<void> {
    return this.addPanel({ view: this.settingsOf(this.focused)?.view ?? this.analysis.view });
  }

  movePanel(panel: LivePanel, to: number): void {
    const from = this.panels.indexOf(panel);
    if (from < 0 || to < 0 || to >= this.panels.length) return;
    const moved = <T>(list: readonly T[]) =>
      list.toSpliced(from, 1).toSpliced(to, 0, list[from] as T);
    const board = { ...this.document, panels: moved(this.document.panels) };
    this.#commit({ ...this.#state, board, panels: moved(this.panels) }, {});
  }

  /** The last panel stays. */
  closePanel(panel: LivePanel): Promise<void> {
    return this.#inTurn(async () => {
      const other = this.#neighbourOf(panel) ?? this.panels.find((each) => each !== panel);
      const focused = panel === this.focused ? other : this.focused;
      if (!focused || !this.panels.includes(panel)) return;
      await focused.open(this.#viewOf(focused));
      const at = this.panels.indexOf(panel);
      const board = { ...this.document, panels: this.document.panels.toSpliced(at, 1) };
      this.#commit({ ...this.#state, board, panels: this.panels.toSpliced(at, 1), focused }, {});
    });
  }

  focus(panel: LivePanel): void {
    if (panel === this.focused || !panel.analysis || !this.panels.includes(panel)) return;
    this.#commit({ ...this.#state, focused: panel }, { minor: true });
  }

  retry(panel: LivePanel): void {
    this.#follow(panel, 'always');
  }

  /** After a new baseline or look-up, computes every panel again, even if `showFocused` fails. */
  async refreshAfter(showFocused: () => Promise<void>): Promise<void> {
    let done: LivePanel | null = this.focused;
    try {
      await showFocused();
    } catch (thrown) {
      done = null;
      throw thrown;
    } finally {
      for (const panel of this.panels) if (panel !== done) this.retry(panel);
    }
  }

  /** A step that is still being computed is the one to take back, and not the one before it. */
  undo(): void {
    const wasCancelled = this.analysis.cancelStep();
    this.attempt(this.#inTurn(async () => (await wasCancelled) || this.#travel('previous')));
  }

  redo(): void {
    this.attempt(this.#inTurn(() => this.#travel('next')));
  }

  /** For its panels: one of them has gone from the view `left` to `view`. */
  onShown(panel: LivePanel, left: FullView, view: FullView, options: ChangeOptions): void {
    const at = this.panels.indexOf(panel);
    if (at < 0) return;
    const board = options.following
      ? afterFollowing(this.document, at, view)
      : afterEdit(this.document, at, left, view);
    this.#commit({ ...this.#state, board }, options);
    if (panel === this.focused) this.viewChanged.emit(view);
  }

  async #travel(to: 'previous' | 'next'): Promise<void> {
    const state = this.history[to];
    if (!state) return;
    const hadBaseline = this.baseline;
    await this.restoreBaseline(state.baseline);
    await state.focused.open(this.#viewOf(state.focused, state));
    if (to === 'previous') this.history.wentBack(this.#state);
    else this.history.wentForward(this.#state);
    this.#commit(state, { minor: true }, hadBaseline === this.baseline ? 'whole' : 'always');
  }

  /** Changes that wait for the engine take turns, because each starts from the one before it. */
  #inTurn(work: () => Promise<unknown>): Promise<void> {
    const done = this.#turns.then(work);
    this.#turns = done.catch(() => {});
    return done.then(() => {});
  }

  #newPanel(): LivePanel {
    return new LivePanel(this, this.#nextKey++);
  }

  #viewOf(panel: LivePanel, { board, panels } = this.#state): View {
    return panelView(board, board.panels[panels.indexOf(panel)] as Panel, this.session.info);
  }

  /** The nearest panel on display, by preference above. */
  #neighbourOf(panel: LivePanel): LivePanel | undefined {
    const at = this.panels.indexOf(panel);
    const others = [...this.panels.slice(0, at).reverse(), ...this.panels.slice(at + 1)];
    return others.find((other) => other.analysis && !this.settingsOf(other)?.folded);
  }

  /** The focus goes to the first panel that fits the data, by preference one that is unfolded. */
  async #stateOf(given: Board, signal?: AbortSignal): Promise<BoardState> {
    const tidy = await this.session.checkBoard(given);
    const board = { ...tidy, files: undefined, baseline: undefined, importOptions: undefined };
    const pairs = board.panels.map((settings) => ({ settings, panel: this.#newPanel() }));
    const panels = pairs.map(({ panel }) => panel);
    const isFolded = ({ settings }: (typeof pairs)[number]) => Number(settings.folded ?? false);
    const failures: unknown[] = [];
    for (const { settings, panel } of pairs.toSorted((a, b) => isFolded(a) - isFolded(b))) {
      try {
        await panel.open(panelView(board, settings, this.session.info), signal);
        return { board, panels, focused: panel, baseline: this.baseline };
      } catch (thrown) {
        if (isCancellation(thrown)) throw thrown;
        failures.push(thrown);
      }
    }
    throw failures[0];
  }

  #commit(state: BoardState, { minor, gesture }: ChangeOptions, reach: Reach = 'shared'): void {
    const left = this.#state;
    const isOther = !sameJson(left.board, state.board);
    this.#state = { ...state, baseline: this.baseline };
    if (!minor && (isOther || left.panels !== state.panels || left.baseline !== this.baseline)) {
      this.history.record(left, gesture);
    }
    for (const panel of left.panels) if (!state.panels.includes(panel)) panel.close();
    this.#sync(reach);
    if (isOther) this.boardChanged.emit();
    if (left.focused !== state.focused) this.viewChanged.emit(this.analysis.view);
    this.changed.emit();
  }

  #sync(reach: Reach = 'shared'): void {
    for (const panel of this.panels) this.#follow(panel, reach);
  }

  #follow(panel: LivePanel, reach: Reach): void {
    if (this.settingsOf(panel)?.folded && panel !== this.focused) panel.close();
    else panel.follow(this.#viewOf(panel), reach);
  }
}
