// What the page may ask of one open data set. Failures are `TracepivotError`s.

import type { DataSetInfo } from './data-set.js';
import type {
  Explanation,
  ExportFormat,
  FlameRequest,
  FlameResult,
  FlatResult,
  FormulaPreview,
  FormulaUse,
  FunctionInfo,
  LanesRequest,
  LanesResult,
  Page,
  RowDetail,
  SeriesRequest,
  SeriesResult,
  ViewResult,
} from './results.js';
import type { TableDefinition } from './table-definition.js';
import type { FullView, KeyPath, View } from './view.js';

/** Gzip and zip are unpacked, whatever the name. */
export type Source =
  | Blob
  | { name: string; data: Blob | Uint8Array | ReadableStream<Uint8Array> }
  | { name?: string; url: string }
  | { name?: string; table: TableDefinition };

export interface Progress {
  file: string;
  bytesRead: number;
  /** Null when a stream's length is unknown. */
  bytesTotal: number | null;
}

export interface OpenOptions {
  /** Values for `FormatInfo.options`, by name. */
  importOptions?: Record<string, string>;
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
}

export interface Session {
  readonly info: DataSetInfo;

  /** If it fails or is cancelled, the baseline that was open stays open. Set the view again. */
  openBaseline(sources: Source[], options?: OpenOptions): Promise<DataSetInfo>;
  closeBaseline(): Promise<void>;

  /**
   * Makes a view current. A newer call rejects an unfinished one as `cancelled`. Until it succeeds,
   * and after it fails, the calls below answer for the last good view.
   */
  setView(view: View, signal?: AbortSignal): Promise<ViewResult>;
  page(first: number, count: number): Promise<Page>;
  /** For a row, the path of its group. */
  pathOf(line: number): Promise<KeyPath>;
  /** Null if no such group is on display. */
  lineOf(path: KeyPath): Promise<number | null>;
  /** The table row on a line, or null for a group. */
  rowOf(line: number): Promise<number | null>;
  /** The path below a line that follows the largest chart value, down to an innermost group. */
  hottestPath(line: number): Promise<KeyPath>;
  /**
   * The next group after a line whose key holds the text, even a collapsed one; in a view without
   * groups, the next such row. It wraps around. `line` is null while the match is not on display.
   */
  find(text: string, after: number): Promise<{ path: KeyPath; line: number | null } | null>;
  /** `column` counts in `ViewResult.columns`. */
  explain(line: number, column: number): Promise<Explanation>;
  rowDetails(row: number): Promise<RowDetail[]>;
  /**
   * The view's filter, narrowed to or away from a cell's value; null if the cell has no one value.
   * Column -1 is the line's key.
   */
  filterFor(line: number, column: number, exclude: boolean): Promise<string | null>;
  /** The view that lists exactly the rows of a line's group. */
  drillDown(line: number): Promise<FullView>;
  series(request: SeriesRequest, signal?: AbortSignal): Promise<SeriesResult>;
  lanes(request: LanesRequest, signal?: AbortSignal): Promise<LanesResult>;
  flame(request: FlameRequest, signal?: AbortSignal): Promise<FlameResult>;
  /** Rejects with the fault's location if the formula is wrong. */
  checkFormula(formula: string, use: FormulaUse): Promise<FormulaPreview>;
  functions(): Promise<FunctionInfo[]>;

  /** The view with before, after, change and change % of its main column, by absolute change. */
  comparisonOf(view: View): Promise<FullView>;
  /** Neither of these touches the current view. */
  query(view: View, options?: { limit?: number; signal?: AbortSignal }): Promise<FlatResult>;
  export(view: View, format: ExportFormat): ReadableStream<Uint8Array>;

  /** Ends the worker. */
  close(): void;
}
