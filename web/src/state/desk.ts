// Everything that one widget has open. A load replaces what is open only once its first view has
// been computed, so a bad file, a cancel or a newer load loses nothing.

import type { Board } from '../protocol/board.js';
import type { DataSetInfo } from '../protocol/data-set.js';
import { TracepivotError } from '../protocol/errors.js';
import { cancelled } from '../protocol/messages.js';
import type { LookupInfo } from '../protocol/results.js';
import type { DataSession, OpenOptions, Progress, Source } from '../protocol/session.js';
import { sourceName } from '../protocol/sources.js';
import type { View } from '../protocol/view.js';
import type { Analysis } from './analysis.js';
import { parseBoard } from './board-file.js';
import { asFailure, isCancellation, notOpen } from './failures.js';
import type { LiveBoard } from './live-board.js';
import type { Notice } from './notices.js';
import { isRereadable, openRest, type OpenRequest, type OpenSession } from './open-request.js';
import { addFiles } from './read-again.js';
import { Shelf, type ViewStorage } from './saved-views.js';
import { Signal } from './signal.js';
import { areSymbols, takesSymbols } from './symbols.js';
import { parseView } from './view-file.js';

export interface Loading {
  request: OpenRequest;
  progress: Progress | null;
  abort: AbortController;
}

export class Desk {
  /** Anything here, or on the board, has changed. */
  readonly changed = new Signal();
  readonly opened = new Signal<LiveBoard>();
  readonly failed = new Signal<TracepivotError>();

  board: LiveBoard | null = null;
  baseline: DataSetInfo | null = null;
  loading: Loading | null = null;
  exporting: { name: string; bytes: number; abort: AbortController } | null = null;
  /** The last failure, until the user dismisses it or moves on. */
  failure: TracepivotError | null = null;
  /** By topic, so a newer notice replaces an older one. Opening other data ends them all. */
  readonly notices = new Map<string, Notice>();
  /** May change a request for new files before it is opened. The app applies a link with it. */
  prepare = (request: OpenRequest): OpenRequest => request;

  readonly #openSession: OpenSession;
  #saved: { views: Shelf<View>; boards: Shelf<Board> } | null = null;
  #request: OpenRequest | null = null;
  #suspended: OpenRequest | null = null;
  /** The request that each of these failures refused. */
  readonly #refusals = new WeakMap<TracepivotError, OpenRequest>();

  constructor(openSession: OpenSession) {
    this.#openSession = openSession;
  }

  /** The focused panel's. */
  get analysis(): Analysis | null {
    return this.board?.analysis ?? null;
  }

  /** Null unless the host has provided storage. */
  get savedViews(): Shelf<View> | null {
    return this.#saved?.views ?? null;
  }

  get savedBoards(): Shelf<Board> | null {
    return this.#saved?.boards ?? null;
  }

  keepViewsIn(storage: ViewStorage | null): void {
    const onChange = () => this.changed.emit();
    this.#saved = storage && {
      views: new Shelf('view', parseView, storage, onChange),
      boards: new Shelf('board', parseBoard, storage, onChange),
    };
  }

  /** What is open. */
  get request(): OpenRequest | null {
    return this.#request;
  }

  /** The request that would open what is open again, with its board as it is now. */
  get sameAgain(): OpenRequest | null {
    const document = this.board?.document;
    if (!document || !this.#request) return null;
    return { ...this.#request, chooseView: () => document, onShown: undefined };
  }

  get importOptions(): Record<string, string> {
    return this.#request?.importOptions ?? {};
  }

  /** False if what is open came from a stream. */
  get canReopen(): boolean {
    const request = this.#request;
    return !!request && [...request.sources, ...(request.baseline ?? [])].every(isRereadable);
  }

  /** The files that the failure on display refused, if other import options might open them. */
  get refused(): OpenRequest | null {
    return (this.failure && this.#refusals.get(this.failure)) ?? null;
  }

  /** Files of symbols, which cannot open alone, join the recording that is open. */
  async open(request: OpenRequest): Promise<LiveBoard> {
    try {
      return await this.replace(request);
    } catch (thrown) {
      const isRefusal = thrown instanceof TracepivotError && this.#refusals.has(thrown);
      if (!isRefusal || !(await this.#areSymbolsToAdd(request.sources))) throw thrown;
      return addFiles(this, request.sources);
    }
  }

  /** Opens just these files. With `needsChosenView`, the default view does not stand in. */
  replace(request: OpenRequest, { needsChosenView = false } = {}): Promise<LiveBoard> {
    return this.#load(request, async (options) => {
      const session = await this.#read(request, options);
      try {
        const opened = await openRest(session, request, options, needsChosenView);
        const { board, baseline, refusal, failures } = opened;
        if (options.signal?.aborted) throw cancelled();
        this.#adopt(board, baseline, { ...request, baseline: baseline ? request.baseline : [] });
        if (request.onShown) request.onShown(refusal);
        else if (refusal) failures.push(refusal);
        for (const failure of failures) this.report(failure);
        return board;
      } catch (thrown) {
        session.close();
        throw thrown;
      }
    });
  }

  /** The file joins the request, so that it is opened again whenever the data is. */
  async openLookup(source: Source): Promise<{ analysis: Analysis; info: LookupInfo }> {
    const { analysis } = this;
    if (!analysis) throw notOpen();
    const info = await analysis.session.openLookup(source);
    if (analysis !== this.analysis || !this.#request) throw cancelled();
    const others = this.#request.lookups?.filter(
      (other) => sourceName(other) !== sourceName(source),
    );
    this.#request = { ...this.#request, lookups: [...(others ?? []), source] };
    return { analysis, info };
  }

  /** An empty list closes the baseline. The caller then sets the panels' views again. */
  async setBaseline(session: DataSession, baseline: Source[]): Promise<void> {
    const request = this.sameAgain;
    if (!request) return;
    if (baseline.length === 0) {
      await session.closeBaseline();
      this.baseline = null;
      this.#noteBaseline(request, baseline);
      return;
    }
    await this.#load({ ...request, baseline }, async (options) => {
      this.baseline = await session.openBaseline(baseline, options);
      this.#noteBaseline(request, baseline);
    });
  }

  /** Resolves once nothing is being loaded, however the load ends. */
  loaded(): Promise<void> {
    return new Promise((resolve) => {
      const check = () => {
        if (this.loading) return;
        stop();
        resolve();
      };
      const stop = this.changed.listen(check);
      check();
    });
  }

  cancelLoad(): void {
    this.loading?.abort.abort();
  }

  /** Frees the worker. */
  close(): void {
    this.cancelLoad();
    this.analysis?.session.close();
    this.board = this.baseline = this.failure = this.#request = this.#suspended = null;
    this.notices.clear();
    this.changed.emit();
  }

  /** Frees the worker, but remembers what was open or being opened. */
  suspend(): void {
    const request = this.loading?.request ?? this.sameAgain ?? this.#suspended;
    this.close();
    if (request?.sources.every(isRereadable)) this.#suspended = request;
  }

  resume(): void {
    if (this.#suspended) this.attempt(this.open(this.#suspended));
  }

  /** Reports the failure of work that nobody awaits. */
  attempt(work: Promise<unknown>): void {
    work.catch((thrown: unknown) => this.report(thrown));
  }

  report(thrown: unknown): void {
    if (isCancellation(thrown)) return;
    this.failure = asFailure(thrown);
    this.failed.emit(this.failure);
    this.changed.emit();
  }

  setNotice(topic: string, notice: Notice | null): void {
    if (notice) this.notices.set(topic, notice);
    else if (!this.notices.delete(topic)) return;
    this.changed.emit();
  }

  dismissFailure(): void {
    this.failure = null;
    this.changed.emit();
  }

  async #areSymbolsToAdd(sources: Source[]): Promise<boolean> {
    const { analysis } = this;
    if (!analysis || !this.canReopen || !takesSymbols(analysis.info)) return false;
    const fits = await areSymbols(this.#openSession, sources);
    return fits && this.analysis === analysis && !this.loading;
  }

  async #read(request: OpenRequest, options: OpenOptions): Promise<DataSession> {
    const { sources, plugins } = request;
    try {
      return await this.#openSession(sources, { ...options, plugins });
    } catch (thrown) {
      const areFiles = sources.every((source) => isRereadable(source) && !('table' in source));
      const isRefusal = thrown instanceof TracepivotError && thrown.code === 'input';
      if (isRefusal && areFiles && sources.length > 0) this.#refusals.set(thrown, request);
      throw thrown;
    }
  }

  #noteBaseline(request: OpenRequest, baseline: Source[]): void {
    this.#request = { ...request, baseline };
    if (this.board) this.board.baseline = baseline;
  }

  /** Undo and redo open and close the baseline, so that it fits the views they return to. */
  async #restoreBaseline({ session, baseline }: LiveBoard, wanted: Source[]): Promise<void> {
    const isOpen = wanted === baseline || wanted.length + baseline.length === 0;
    if (!isOpen && wanted.every(isRereadable)) await this.setBaseline(session, wanted);
  }

  async #load<T>(request: OpenRequest, work: (options: OpenOptions) => Promise<T>): Promise<T> {
    this.cancelLoad();
    const loading: Loading = { request, progress: null, abort: new AbortController() };
    this.loading = loading;
    this.#suspended = null;
    this.dismissFailure();
    const onProgress = (progress: Progress) => {
      loading.progress = progress;
      this.changed.emit();
    };
    try {
      const { importOptions } = request;
      return await work({ importOptions, onProgress, signal: loading.abort.signal });
    } finally {
      if (this.loading === loading) this.loading = null;
      this.changed.emit();
    }
  }

  #adopt(board: LiveBoard, baseline: DataSetInfo | null, request: OpenRequest): void {
    this.board?.session.close();
    this.board = board;
    this.baseline = baseline;
    this.#request = request;
    this.notices.clear();
    board.restoreBaseline = (wanted) => this.#restoreBaseline(board, wanted);
    board.changed.listen(() => this.changed.emit());
    board.boardChanged.listen(() => {
      this.notices.delete('view');
      this.dismissFailure();
    });
    board.noticed.listen((text) => this.setNotice('view', { text }));
    board.failed.listen((thrown) => {
      if (this.board === board) this.report(thrown);
    });
    this.opened.emit(board);
  }
}
