// `<trace-pivot>`: the whole product as one element. Every public member here is a promise to
// hosts. It touches nothing of their page's: no URL, no storage, no keys or drops outside itself.

import { html, LitElement, type PropertyValues } from 'lit';
import { property } from 'lit/decorators.js';
import { openSession, preloadEngine } from '../client/index.js';
import { controls } from '../components/controls.js';
import { takeDrop } from '../components/dialogs/lookup-dialog.js';
import type { Workbench } from '../components/shell/workbench.js';
import '../components/shell/workbench.js';
import { theme } from '../components/theme.js';
import type { Board } from '../protocol/board.js';
import type { DataSetInfo } from '../protocol/data-set.js';
import { TracepivotError } from '../protocol/errors.js';
import type { ExportFormat, FlatResult, SqlOptions } from '../protocol/results.js';
import type { ExportOptions, Source } from '../protocol/session.js';
import type { FullView, View } from '../protocol/view.js';
import type { Analysis } from '../state/analysis.js';
import { sameJson } from '../state/board-edits.js';
import { portableBoard } from '../state/board-file.js';
import { compareWithFiles, endComparison } from '../state/comparing.js';
import type { LiveBoard } from '../state/live-board.js';
import { addLookup } from '../state/lookups.js';
import { noteBorrowedRange } from '../state/notices.js';
import type { ViewStorage } from '../state/saved-views.js';
import { portableView } from '../state/starting-view.js';
import { Desk } from '../state/desk.js';
import { noteOtherFiles, showBoard } from '../state/given-board.js';
import { showPreset } from '../state/presets.js';
import { desks } from './desks.js';
import { DropTarget } from './drop-target.js';
import type { TracePivotEventDetails } from './events.js';
import { leaveToInputMethod } from './input-method.js';
import { type LoadInput, sourcesOf } from './inputs.js';
import { styles } from './styles.js';
import { Wishes } from './wishes.js';

export interface LoadOptions {
  /** The run to compare with. By default the `baseline` attribute's, if there is one. */
  baseline?: LoadInput;
  /** The files that the view's `lookups` name. */
  lookups?: LoadInput;
  /** Choices for ambiguous files, such as a CSV file's separator. */
  importOptions?: Record<string, string>;
}

export class TracePivotElement extends LitElement {
  static override styles = [theme, controls, styles];

  /** The URL of a file to open. */
  @property() src: string | null = null;
  /** The URL of a run to compare it with. */
  @property() baseline: string | null = null;
  /** The id of the table to show. */
  @property() table: string | null = null;
  /** The name of the preset to show. */
  @property() preset: string | null = null;
  /** By default it follows the system. */
  @property({ reflect: true }) theme: 'light' | 'dark' | 'auto' | null = null;
  /** Any of `header sidebar toolbar charts status open`, separated by spaces. */
  @property() hide: string | null = null;
  /** URLs of plugin modules, separated by spaces. They apply to what is opened next. */
  @property() plugins: string | null = null;
  /** Where to keep the user's saved views, such as `localStorage`. Without it there are none. */
  @property({ attribute: false }) viewStorage: ViewStorage | null = null;

  readonly #desk = new Desk(openSession);
  readonly #darkSystem = matchMedia('(prefers-color-scheme: dark)');
  readonly #refresh = () => this.requestUpdate();
  readonly #drops = new DropTarget(
    this,
    () => !this.#hidden.includes('open'),
    (sources) => this.#desk.attempt(sources.then((dropped) => this.#takeDrop(dropped))),
  );
  readonly #wishes = new Wishes(this);

  constructor() {
    super();
    const desk = this.#desk;
    desks.set(this, desk);
    desk.changed.listen(this.#refresh);
    desk.opened.listen((board) => this.#onOpened(board));
    desk.failed.listen(({ code, message, location }) => {
      this.#send('tracepivot-error', { code, message, location });
    });
    this.addEventListener('keydown', leaveToInputMethod, { capture: true });
    this.addEventListener('keydown', (event) => {
      this.#workbench?.onKeyDown(event, event.composedPath()[0] as Element);
    });
  }

  /** The focused panel's view. The attribute holds JSON. A view that is set early waits for the data. */
  get view(): FullView | null {
    return structuredClone(this.#desk.analysis?.view ?? null);
  }

  @property() set view(view: View | string | null) {
    this.#wishes.lastView = this.#wishes.view = view;
    this.requestUpdate();
  }

  /** All the panels, with their notes. As with `view`, one that is set early waits for the data. */
  get board(): Board | null {
    return portableBoard(this.#desk);
  }

  @property() set board(board: Board | string | null) {
    this.#wishes.board = board;
    this.requestUpdate();
  }

  /** The files, tables, columns, presets and diagnostics of what is open. */
  get info(): DataSetInfo | null {
    return this.#desk.analysis?.info ?? null;
  }

  /** Resolves when the first table is on screen. If it fails, what was open stays open. */
  async load(input: LoadInput, options: LoadOptions = {}): Promise<DataSetInfo> {
    return this.#reported(this.#open(input, options));
  }

  /** Opens a baseline and shows the comparison. Null ends it. */
  async compare(baseline: LoadInput | null): Promise<void> {
    await this.#reported(this.#compare(baseline));
  }

  /** Adds the columns of a small table to the view. Without a key, it takes the best that it finds. */
  async lookUp(file: LoadInput, on?: string): Promise<FullView> {
    return this.#change(() => addLookup(this.#desk, sourcesOf(file), on));
  }

  /** Resolves with the view in full. If it is refused, the view that was on display stays. */
  async setView(view: View): Promise<FullView> {
    return this.#change((analysis) => analysis.apply(view));
  }

  /** Resolves when every panel is on screen. If it is refused, the board on display stays. */
  async setBoard(board: Board): Promise<Board> {
    await this.#change(() => showBoard(this.#desk, board));
    return this.board ?? board;
  }

  /** Switches a column wherever the view groups by it or shows it. Null is its default. */
  async setVariant(column: string, variant: string | null): Promise<FullView> {
    return this.#change((analysis) =>
      analysis.change({ kind: 'variant', column, variant: variant ?? undefined }),
    );
  }

  /** The raw values of a view, by default the one on display, which it leaves alone. */
  async query(
    view?: View,
    options?: { limit?: number; signal?: AbortSignal },
  ): Promise<FlatResult> {
    await this.#loaded();
    const analysis = this.#analysis;
    return analysis.session.query(view ?? analysis.view, options);
  }

  export(format: ExportFormat, view?: View, options?: ExportOptions): ReadableStream<Uint8Array> {
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
    const write = async () => {
      await this.#loaded();
      const analysis = this.#analysis;
      await analysis.session.export(view ?? analysis.view, format, options).pipeTo(writable);
    };
    void write().catch((thrown: unknown) => writable.abort(thrown));
    return readable;
  }

  /** A view, by default the one on display, as a ClickHouse query over exported traces. */
  async sql(view?: View, options?: SqlOptions): Promise<string> {
    await this.#loaded();
    const { session, info, view: shown } = this.#analysis;
    return session.sql(view ?? portableView(info, shown), options);
  }

  /** Closes the data and frees its worker. Removing the element from the page does so too. */
  close(): void {
    this.#desk.close();
  }

  override focus(): void {
    this.#workbench?.focus();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#darkSystem.addEventListener('change', this.#refresh);
    preloadEngine();
    this.#desk.resume();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#darkSystem.removeEventListener('change', this.#refresh);
    // An element that is only being moved is back before this runs.
    setTimeout(() => this.isConnected || this.#desk.suspend());
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has('viewStorage')) this.#desk.keepViewsIn(this.viewStorage);
  }

  protected override updated(): void {
    // Nothing would free a worker that was started for an element outside the page.
    if (!this.isConnected) return;
    const desk = this.#desk;
    if (this.#wishes.takeChange('src')) {
      if (this.src) desk.attempt(this.#open(this.src));
      else desk.close();
    } else if (desk.analysis && !desk.loading) {
      desk.attempt(this.#followAttributes(desk.analysis));
    }
  }

  protected override render() {
    const isDark = this.theme === 'dark' || (this.theme !== 'light' && this.#darkSystem.matches);
    const onOpen = (event: CustomEvent<Source[]>) => this.#desk.attempt(this.#open(event.detail));
    return html`
      <tp-workbench
        .desk=${this.#desk}
        .without=${this.#hidden}
        .theme=${isDark ? 'dark' : 'light'}
        @tp-open=${onOpen}
      ></tp-workbench>
      <div class="drop" ?hidden=${!this.#drops.isOver}>Drop to open</div>
    `;
  }

  get #workbench(): Workbench | null {
    return this.shadowRoot?.querySelector('tp-workbench') ?? null;
  }

  get #hidden(): string[] {
    return this.hide?.split(/[\s,]+/) ?? [];
  }

  get #analysis(): Analysis {
    const { analysis } = this.#desk;
    if (!analysis) throw new TracepivotError('input', 'Nothing is open yet. Await load() first.');
    return analysis;
  }

  async #open(
    input: LoadInput,
    { baseline, lookups, importOptions }: LoadOptions = {},
  ): Promise<DataSetInfo> {
    this.#wishes.takeChange('src', 'baseline');
    const desk = this.#desk;
    const other = baseline ?? this.baseline;
    const board = this.#wishes.takeBoard();
    const request = desk.prepare({
      sources: sourcesOf(input),
      baseline: other ? sourcesOf(other) : [],
      lookups: lookups ? sourcesOf(lookups) : [],
      importOptions: board ? { ...board.importOptions, ...importOptions } : importOptions,
      plugins: this.plugins?.match(/\S+/g) ?? [],
      chooseView: (_, session) => board ?? this.#wishes.takeView(session, this.#wishes.lastView),
    });
    const rangeOf = (shown: Analysis | null) => JSON.stringify(shown?.view.range);
    const earlierRange = rangeOf(desk.analysis);
    const { analysis } = await desk.open(request).catch((thrown: unknown) => {
      if (!desk.board) this.#wishes.board ??= board;
      throw thrown;
    });
    if (board && !desk.failure) noteOtherFiles(desk, board);
    if (this.#wishes.lastView && rangeOf(analysis) === earlierRange) {
      noteBorrowedRange(desk, 'the file that was open before');
    }
    await this.#shown();
    return analysis.info;
  }

  #takeDrop(sources: Source[]): Promise<unknown> {
    return takeDrop(this.#workbench, this.#desk, sources, () => this.#open(sources));
  }

  async #compare(baseline: LoadInput | null): Promise<void> {
    const desk = this.#desk;
    await this.#loaded();
    await (baseline ? compareWithFiles(desk, sourcesOf(baseline)) : endComparison(desk));
    await this.#shown();
  }

  async #change(work: (analysis: Analysis) => Promise<void>): Promise<FullView> {
    await this.#loaded();
    await this.#reported(work(this.#analysis));
    await this.#shown();
    return structuredClone(this.#analysis.view);
  }

  async #followAttributes(analysis: Analysis): Promise<void> {
    const isNewBaseline = this.#wishes.takeChange('baseline');
    try {
      const board = this.#wishes.takeBoard();
      if (board) {
        if (!sameJson(board, this.board)) await showBoard(this.#desk, board);
      } else if (this.#wishes.view) {
        const view = await this.#wishes.takeView(analysis.session);
        // A host that echoes each change back must not start an endless exchange.
        if (JSON.stringify(view) !== JSON.stringify(analysis.view)) await analysis.apply(view);
      } else if (this.#wishes.takeChange('table', 'preset')) {
        this.#wishes.lastView = null;
        await showPreset(this.#desk, (await this.#wishes.takeView(analysis.session)) as FullView);
      }
    } finally {
      if (isNewBaseline) await this.#compare(this.baseline || null);
    }
  }

  /** A failure is both shown to the user and passed to the caller. */
  async #reported<T>(work: Promise<T>): Promise<T> {
    this.#desk.attempt(work);
    return work;
  }

  /** Waits for the load that is under way, or that a newly set `src` is about to start. */
  async #loaded(): Promise<void> {
    if (this.isConnected) await this.updateComplete;
    await this.#desk.loaded();
  }

  async #shown(): Promise<void> {
    if (!this.isConnected) return;
    await this.#desk.board?.settled();
    await this.updateComplete;
    await this.#workbench?.shown();
  }

  #onOpened(board: LiveBoard): void {
    board.viewChanged.listen((view) => this.#send('tracepivot-viewchange', { view }));
    board.selected.listen((selection) => this.#send('tracepivot-select', selection));
    board.boardChanged.listen(() => {
      if (this.board) this.#send('tracepivot-boardchange', { board: this.board });
    });
    this.requestUpdate();
    void this.#shown().then(() => {
      if (board !== this.#desk.board) return;
      this.#send('tracepivot-load', { info: board.session.info, view: board.analysis.view });
    });
  }

  /** The detail is a copy, so that a listener cannot change the widget's state through it. */
  #send<Type extends keyof TracePivotEventDetails>(
    type: Type,
    detail: TracePivotEventDetails[Type],
  ): void {
    const init = { detail: structuredClone(detail), bubbles: true, composed: true };
    this.dispatchEvent(new CustomEvent(type, init));
  }
}
