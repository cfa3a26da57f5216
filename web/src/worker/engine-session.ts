// A Session on the thread that calls it: in the page's worker, the API and the command line.

import type * as Wasm from '#wasm';
import type { DataSetInfo } from '../protocol/data-set.js';
import { TracepivotError } from '../protocol/errors.js';
import { cancelled } from '../protocol/messages.js';
import type * as Results from '../protocol/results.js';
import type { OpenOptions, Session } from '../protocol/session.js';
import type { KeyPath, View } from '../protocol/view.js';
import { asTracepivotError, count, placeOf, viewJson } from './arguments.js';
import { batchesOf, rowsOf } from './column-data.js';
import { describeColumns, describeDataSet } from './describe.js';
import { EXPORT_FORMATS, exportPieces } from './export.js';
import { streamOfChunks, type Chunks } from './input/content.js';
import { consume, finish, throwIfAborted, unwrap, type Runtime } from './runtime.js';
import type { FlatOptions, Outcome, Started } from './wire.js';

export interface Opened {
  runtime: Runtime;
  data: Wasm.DataSet;
  session: Wasm.Session;
}

export type Load<Source> = (
  runtime: Runtime,
  sources: Source[],
  options: OpenOptions,
) => Promise<Wasm.DataSet>;

export class EngineSession<Source> implements Omit<Session, 'openBaseline'> {
  /** Or why it is no longer open. Letting go of it frees the module's whole heap. */
  #state: Opened | TracepivotError;
  readonly #load: Load<Source>;
  #info: DataSetInfo | undefined;
  #newestView = 0;
  #newestBaseline = 0;

  private constructor(runtime: Runtime, data: Wasm.DataSet, load: Load<Source>) {
    this.#state = { runtime, data, session: new runtime.wasm.Session(data) };
    this.#load = load;
  }

  static async open<Source>(
    runtime: Runtime,
    load: Load<Source>,
    sources: Source[],
    options: OpenOptions,
  ) {
    return new EngineSession(runtime, await load(runtime, sources, options), load);
  }

  get info(): DataSetInfo {
    return (this.#info ??= describeDataSet(this.opened.runtime, this.opened.data));
  }

  get opened(): Opened {
    if (this.#state instanceof TracepivotError) throw this.#state;
    return this.#state;
  }

  /** Why the module can no longer be trusted, if that is so. */
  get crash(): TracepivotError | null {
    const state = this.#state;
    return state instanceof TracepivotError && state.code === 'internal' ? state : null;
  }

  /** Every call goes through here, so that only a TracepivotError comes out. */
  async guard<T>(work: (opened: Opened) => T | Promise<T>): Promise<T> {
    try {
      return await work(this.opened);
    } catch (thrown) {
      throw this.#explain(thrown);
    }
  }

  openBaseline(sources: Source[], options: OpenOptions = {}): Promise<DataSetInfo> {
    const turn = ++this.#newestBaseline;
    return this.guard(async ({ runtime }) =>
      consume(await this.#load(runtime, sources, options), (baseline) => {
        if (turn !== this.#newestBaseline) throw cancelled();
        this.opened.session.setBaseline(baseline);
        return describeDataSet(runtime, baseline);
      }),
    );
  }

  closeBaseline() {
    this.#newestBaseline++;
    return this.guard(({ session }) => session.closeBaseline());
  }

  setView(view: View, signal?: AbortSignal): Promise<Results.ViewResult> {
    const turn = ++this.#newestView;
    const check = () => {
      this.#checkOpen(signal);
      if (turn !== this.#newestView) throw cancelled();
    };
    return this.guard(async ({ runtime, session }) => {
      const json = viewJson(view);
      // Of the views that are already waiting, only the last is computed.
      await runtime.platform.nextTurn();
      check();
      const outline = await finish(runtime, session.setView(json), check);
      const describe = (table: Wasm.TableResult) => describeColumns(runtime, table);
      return { ...outline, definedColumns: consume(outline.definedColumns, describe) };
    });
  }

  page(first: number, lines: number) {
    return this.#ask((session) => session.page(count(first, 'first'), count(lines, 'count')));
  }

  pathOf(line: number) {
    return this.#ask((session) => session.pathOf(count(line, 'line')));
  }

  lineOf(path: KeyPath) {
    return this.#ask((session) => session.lineOf([...path]));
  }

  rowOf(line: number) {
    return this.#ask((session) => session.rowOf(count(line, 'line')));
  }

  hottestPath(line: number) {
    return this.#run((session) => session.hottestPath(count(line, 'line')));
  }

  find(text: string, after: number) {
    return this.#run((session) => session.find(text, count(Math.max(after, 0), 'after')));
  }

  explain(line: number, column: number) {
    return this.#ask((session) => session.explain(count(line, 'line'), count(column, 'column')));
  }

  rowDetails(row: number) {
    return this.#ask((session) => session.rowDetails(count(row, 'row')));
  }

  filterFor(line: number, column: number, exclude: boolean) {
    return this.#ask((session) => session.filterFor(count(line, 'line'), column, exclude));
  }

  drillDown(line: number) {
    return this.#ask((session) => session.drillDown(count(line, 'line')));
  }

  series(request: Results.SeriesRequest, signal?: AbortSignal) {
    return this.#run((session) => {
      const size = { buckets: count(request.buckets, 'buckets'), top: count(request.top, 'top') };
      return session.series({ ...size, ...placeOf(request) });
    }, signal);
  }

  lanes(request: Results.LanesRequest, signal?: AbortSignal) {
    return this.#run(
      (session) => session.lanes({ pixels: count(request.pixels, 'pixels'), ...placeOf(request) }),
      signal,
    );
  }

  flame(request: Results.FlameRequest, signal?: AbortSignal) {
    return this.#run((session) => {
      const { root = [], minShare } = request;
      return session.flame({ root: [...root], minShare });
    }, signal);
  }

  checkFormula(formula: string, use: Results.FormulaUse) {
    return this.#run((session) => session.checkFormula(formula, use));
  }

  functions() {
    return this.guard(({ runtime }) => runtime.wasm.functions());
  }

  comparisonOf(view: View) {
    return this.#ask((session) => session.comparisonOf(viewJson(view)));
  }

  /** The caller owns the handle. */
  flatten(view: View, { limit, failIf }: FlatOptions, signal?: AbortSignal) {
    return this.#run((session) => {
      const options = { failIf, limit: limit === undefined ? limit : count(limit, 'limit') };
      return session.query(viewJson(view), options);
    }, signal);
  }

  query(view: View, { limit, signal }: { limit?: number; signal?: AbortSignal } = {}) {
    return this.guard(async (): Promise<Results.FlatResult> => {
      const result = await this.flatten(view, { limit }, signal);
      try {
        const rows: Results.Value[][][] = [];
        for await (const batch of this.#paced(batchesOf(result), signal)) rows.push(rowsOf(batch));
        const { columns, notices } = result.outline();
        return { columns, rows: rows.flat(), notices };
      } finally {
        result.delete();
      }
    });
  }

  export(view: View, format: Results.ExportFormat): ReadableStream<Uint8Array> {
    return streamOfChunks(this.#exportChunks(view, format));
  }

  close(): void {
    this.#state = new TracepivotError('cancelled', 'The data set is closed.');
  }

  async *#exportChunks(view: View, format: Results.ExportFormat): Chunks {
    if (!EXPORT_FORMATS.includes(format)) {
      throw new TracepivotError('input', `The formats are: ${EXPORT_FORMATS.join(', ')}.`);
    }
    const result = await this.flatten(view, {});
    try {
      for await (const piece of this.#paced(exportPieces(result, format))) {
        if (piece.length > 0) yield piece;
      }
    } catch (thrown) {
      throw this.#explain(thrown);
    } finally {
      result.delete();
    }
  }

  async *#paced<T>(pieces: Iterable<T>, signal?: AbortSignal): AsyncIterable<T> {
    for (const piece of pieces) {
      yield piece;
      await this.opened.runtime.platform.nextTurn();
      this.#checkOpen(signal);
    }
  }

  #ask<T>(call: (session: Wasm.Session) => Outcome<T>): Promise<T> {
    return this.guard(({ session }) => unwrap(call(session)));
  }

  #run<T>(start: (session: Wasm.Session) => Started<T>, signal?: AbortSignal): Promise<T> {
    return this.guard(({ runtime, session }) =>
      finish(runtime, start(session), () => this.#checkOpen(signal)),
    );
  }

  #checkOpen(signal: AbortSignal | undefined): void {
    if (this.#state instanceof TracepivotError) throw this.#state;
    throwIfAborted(signal);
  }

  #explain(thrown: unknown): TracepivotError {
    const error = asTracepivotError(thrown);
    if (error.code === 'internal') this.#state = error;
    return error;
  }
}
