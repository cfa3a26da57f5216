// One open view as the user sees it, with its selection. The result is always that of the last view
// that the engine accepted.

import type { ColumnInfo, DataSetInfo, TableInfo } from '../protocol/data-set.js';
import type { FieldInfo, ViewResult } from '../protocol/results.js';
import type { DataSession } from '../protocol/session.js';
import type { ViewHandle } from '../protocol/view-handle.js';
import type { FullView, KeyPath, View, ViewEdit } from '../protocol/view.js';
import { expandTo, MAX_LEVELS_AT_ONCE } from './expansion.js';
import type { LiveBoard } from './live-board.js';
import { waitingForLookups } from './refused-documents.js';
import { Signal } from './signal.js';

export interface Selection {
  /** The key values that lead to the group. Empty for the total. */
  path: KeyPath;
  /** The row of the table, or null if a group is selected. */
  row: number | null;
  label: string;
  /** `value` is in base units, rounded to a double, and null for text and empty cells. */
  cells: { name: string; text: string; value: number | null }[];
}

export interface ChangeOptions {
  /** Whether undo passes over it, as it does over expanding a group. */
  minor?: boolean;
  /** Names a gesture whose many changes undo as one. */
  gesture?: string;
  /** Whether the board makes the change, to bring a panel into step, and not the user. */
  following?: boolean;
}

/** The engine makes an edit of fields. A function changes the members that hold no formula. */
export type Edit = ViewEdit | ((view: FullView) => FullView | Promise<FullView>);

interface Draft {
  view: View | Promise<View>;
  /** Whether it has every member of a `FullView`, so that the next edit can start from it at once. */
  isFull: boolean;
}

export class Analysis {
  /** Anything here has changed. */
  readonly changed = new Signal();
  /** A new view has replaced `left`. */
  readonly shown = new Signal<{ left: FullView; options: ChangeOptions }>();
  /** A line that the grid should move to. */
  readonly revealed = new Signal<number>();
  /** What the user should know about the view that was last set. */
  readonly noticed: Signal<string>;
  /** A change that nobody awaits has failed. */
  readonly failed: Signal<unknown>;

  readonly board: LiveBoard;
  /** The key of the panel that shows it. */
  readonly key: number;
  readonly session: DataSession;
  readonly handle: ViewHandle;
  result: ViewResult;
  selection: Selection | null = null;
  /** The row whose details are on display. */
  detailsRow: number | null = null;

  #selectedLine = 0;
  /** Resolves when the edits that the engine is still making have become views. */
  #editing: Promise<unknown> | null = null;
  /** The newest undoable change, while it is being computed. It resolves with whether it took effect. */
  #step: Promise<boolean> | null = null;
  #pending: { view: FullView | null; abort: AbortController } | null = null;

  constructor(board: LiveBoard, key: number, handle: ViewHandle) {
    this.board = board;
    this.key = key;
    this.session = board.session;
    this.failed = board.failed;
    this.noticed = board.noticed;
    this.handle = handle;
    this.result = handle.result;
  }

  get info(): DataSetInfo {
    return this.session.info;
  }

  get view(): FullView {
    return this.result.view;
  }

  /** It may still be being computed. */
  get newestView(): FullView {
    return this.#pending?.view ?? this.view;
  }

  /** Whether the engine is still filling in a view that `apply` gave it. `newestView` is then the old one. */
  get isBeingReplaced(): boolean {
    return this.#pending?.view === null;
  }

  get table(): TableInfo | undefined {
    return this.info.tables.find((table) => table.id === this.view.table);
  }

  /** The columns that a formula can name. */
  get columns(): ColumnInfo[] {
    const own = this.result.definedColumns;
    const hidden = new Set(own.map(({ name }) => name));
    return [...(this.table?.columns ?? []).filter(({ name }) => !hidden.has(name)), ...own];
  }

  get isComputing(): boolean {
    return this.#pending !== null || this.#editing !== null;
  }

  /** The column that a field shows, if it is just one. */
  columnOf(field: FieldInfo): ColumnInfo | undefined {
    if (field.column === null) return undefined;
    return this.columns.find((column) => column.name === field.column);
  }

  /** Makes a view current, or rejects and keeps the one that was. */
  apply(view: View, options: ChangeOptions = {}): Promise<void> {
    const showing = this.#inTurn(() => ({ view, isFull: false }), options);
    return waitingForLookups(this.session, view, showing);
  }

  /** Changes the newest view, even one that is still being computed, so that no edit is lost. */
  change(edit: Edit, options: ChangeOptions = {}): Promise<void> {
    return this.#inTurn(() => {
      const newest = this.newestView;
      const view = typeof edit === 'function' ? edit(newest) : this.session.editView(newest, edit);
      return { view, isFull: true };
    }, options);
  }

  /** Like `change`, for callers that have nowhere to show a failure. */
  edit(edit: Edit, options?: ChangeOptions): void {
    this.attempt(this.change(edit, options));
  }

  attempt(work: Promise<unknown>): void {
    work.catch((thrown: unknown) => this.failed.emit(thrown));
  }

  /** For undo. Resolves with true if it stopped an undoable change before that took effect. */
  async cancelStep(): Promise<boolean> {
    if (this.#editing) await this.#editing;
    const step = this.#step;
    this.#step = null;
    if (!step) return false;
    this.cancel();
    return !(await step);
  }

  cancel(): void {
    this.#pending?.abort.abort();
  }

  async select(line: number): Promise<void> {
    const { handle, result } = this;
    const [path, row, page] = await Promise.all([
      handle.pathOf(line),
      handle.rowOf(line),
      handle.page(line, 1),
    ]);
    if (result !== this.result) return;
    const cells = result.columns.map(({ name }, index) => {
      const value = page.columns[index]?.values[0] ?? NaN;
      const text = page.columns[index]?.text[0] ?? '';
      return { name, text, value: Number.isNaN(value) ? null : value };
    });
    this.#selectedLine = line;
    this.selection = { path, row, label: page.labels[0] ?? '', cells };
    if (this.detailsRow !== null && row !== null) this.detailsRow = row;
    this.board.selected.emit(this.selection);
    this.changed.emit();
  }

  deselect(): void {
    this.selection = null;
    this.changed.emit();
  }

  /** Opens the groups above a group, and moves the grid to it. */
  async reveal(wholePath: KeyPath): Promise<void> {
    let line = await this.handle.lineOf(wholePath);
    if (line === null) {
      const path = wholePath.slice(0, await this.#reachableLength(wholePath));
      await this.change((view) => expandTo(view, path), { minor: true });
      line = await this.handle.lineOf(path);
    }
    if (line !== null) this.revealed.emit(line);
  }

  /** Moves on from the selected line to the next that holds a text. False if none does. */
  async findNext(text: string): Promise<boolean> {
    const found = await this.handle.find(text, this.selection ? this.#selectedLine : 0);
    if (!found) return false;
    if (found.line === null) await this.reveal(found.path);
    else this.revealed.emit(found.line);
    return true;
  }

  showDetails(row: number | null): void {
    this.detailsRow = row;
    this.changed.emit();
  }

  #forgetRow(): void {
    this.detailsRow = null;
    if (typeof this.selection?.row === 'number') this.selection = null;
  }

  /** How much of a path to open: what is open already, and at most `MAX_LEVELS_AT_ONCE` more. */
  async #reachableLength(path: KeyPath): Promise<number> {
    let length = MAX_LEVELS_AT_ONCE;
    while (length < path.length && (await this.handle.lineOf(path.slice(0, length))) !== null) {
      length += MAX_LEVELS_AT_ONCE;
    }
    return length;
  }

  /** An edit starts from the one before it, so it waits while the engine is making that one. */
  #inTurn(make: () => Draft, options: ChangeOptions): Promise<void> {
    const take = (view: View, isFull: boolean) => ({
      shown: this.#take(view, isFull ? (view as FullView) : null, options),
    });
    const start = () => {
      const { view, isFull } = make();
      return view instanceof Promise ? view.then((made) => take(made, isFull)) : take(view, isFull);
    };
    const started = this.#editing ? this.#editing.then(start) : start();
    if (!(started instanceof Promise)) return started.shown;
    const release = () => {
      if (this.#editing === editing) this.#editing = null;
      this.changed.emit();
    };
    const editing = started.then(release, release);
    this.#editing = editing;
    this.changed.emit();
    return started.then(({ shown }) => shown);
  }

  #take(view: View, full: FullView | null, options: ChangeOptions): Promise<void> {
    const shown = this.#show(view, full, options);
    if (options.minor || options.gesture) return shown;
    const step: Promise<boolean> = shown
      .then(
        () => true,
        () => false,
      )
      .finally(() => {
        if (this.#step === step) this.#step = null;
      });
    this.#step = step;
    return shown;
  }

  async #show(view: View, full: FullView | null, options: ChangeOptions): Promise<void> {
    const pending = { view: full, abort: new AbortController() };
    this.#pending = pending;
    this.changed.emit();
    try {
      const result = await this.handle.setView(view, pending.abort.signal);
      const left = this.view;
      this.result = result;
      if (groupingOf(left) !== groupingOf(this.view)) this.selection = this.detailsRow = null;
      if (rowsOf(left) !== rowsOf(this.view)) this.#forgetRow();
      if (this.#pending === pending) this.#pending = null;
      this.shown.emit({ left, options });
    } finally {
      if (this.#pending === pending) this.#pending = null;
      this.changed.emit();
    }
  }
}

function groupingOf({ table, groups, focus, transforms }: FullView): string {
  return JSON.stringify([table, groups, focus, transforms]);
}

/** When this changes, the selected row may be gone. Not so for the range: lanes show rows outside it. */
function rowsOf({ filter, having }: FullView): string {
  return JSON.stringify([filter, having]);
}
