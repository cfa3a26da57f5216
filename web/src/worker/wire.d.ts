// The types that the bindings' generated typings (wasm/tracepivot.d.ts) name as `Wire`.

import type { TableResult } from '#wasm';
import type * as DataSet from '../protocol/data-set.js';
import type { ErrorData } from '../protocol/messages.js';
import type * as Results from '../protocol/results.js';
import type { KeyPath } from '../protocol/view.js';

export as namespace Wire;

export type * from '../protocol/data-set.js';
export type * from '../protocol/results.js';
export type * from '../protocol/view.js';

/** No exception crosses between C++ and JavaScript, in either direction. */
export type Outcome<T> = { value: T; error?: undefined } | { error: ErrorData };

/** A `Task` handle, with the type of its value. */
export interface Task<T> {
  step(milliseconds: number): Outcome<boolean>;
  value(): Outcome<T>;
  delete(): void;
}

export type Started<T> = Outcome<Task<T>>;

/** What the module borrows from the script. The arrays are views of the module's heap. */
export interface Host {
  decodeText(bytes: Uint8Array): string;
  decodeTexts(bytes: Uint8Array, ends: Uint32Array): string[];
  inflate(compressed: Uint8Array, maxBytes: number): Outcome<Uint8Array>;
}

export type Severity = DataSet.Diagnostic['severity'];
export type TextFormat = Exclude<Results.ExportFormat, 'arrow'>;
export type VariantIdentifier = Omit<DataSet.VariantInfo, 'type'>;
export type ColumnDescription = Omit<DataSet.ColumnInfo, 'variants'>;
export type TableOutline = Omit<DataSet.TableInfo, 'columns'>;
export type DataSetOutline = Omit<DataSet.DataSetInfo, 'tables'> & { tableIds: string[] };
export type ViewOutline = Omit<Results.ViewResult, 'definedColumns'> & {
  definedColumns: TableResult;
};

export interface Match {
  path: KeyPath;
  line: number | null;
}

/** `ColumnData` in core/query/results.h. */
export interface ColumnData {
  type: DataSet.TypeName;
  tags: Uint8Array;
  bits: BigInt64Array;
  texts: string[];
}

/** `FlatOptions` in core/query/output/flat_result.h. */
export interface FlatOptions {
  limit?: number;
  failIf?: string;
}

export interface FlatOutline extends Omit<Results.FlatResult, 'rows'> {
  lineCount: number;
  failedCount: number;
  newCount: number;
}
