// What passes between the page and its worker.

import type { DataSetInfo } from './data-set.js';
import { TracepivotError, type ErrorCode, type ErrorLocation } from './errors.js';
import type { ExportFormat, FlatResult } from './results.js';
import type { OpenOptions, Progress, Session, Source } from './session.js';
import type { View } from './view.js';

export interface SessionOptions extends OpenOptions {
  /** The URLs of plugin modules. They are code, so never take them from a link, view or trace. */
  plugins?: string[];
  /** In bytes. By default, nearly all of the 4 GB that the engine can address. */
  memoryBudget?: number;
}

/** The session's calls that cross as they are. The worker passes a signal after the arguments. */
export const FORWARDED_CALLS = [
  'closeBaseline',
  'setView',
  'page',
  'pathOf',
  'lineOf',
  'rowOf',
  'hottestPath',
  'find',
  'explain',
  'rowDetails',
  'filterFor',
  'drillDown',
  'series',
  'lanes',
  'flame',
  'checkFormula',
  'functions',
  'comparisonOf',
] as const;

export type ForwardedCall = (typeof FORWARDED_CALLS)[number];

type Settings = Omit<SessionOptions, 'signal' | 'onProgress'>;

export interface AdaptedCalls {
  open(engine: WebAssembly.Module, sources: Source[], settings: Settings): Promise<DataSetInfo>;
  openBaseline(sources: Source[], settings: Settings): Promise<DataSetInfo>;
  query(view: View, limit: number | undefined): Promise<FlatResult>;
  /** Gives a number for the next two. */
  startExport(view: View, format: ExportFormat): Promise<number>;
  /** Null after the last piece. */
  readExport(stream: number): Promise<Uint8Array | null>;
  cancelExport(stream: number): Promise<void>;
}

export type WorkerCalls = AdaptedCalls & Pick<Session, ForwardedCall>;

export interface ErrorData {
  code: ErrorCode;
  message: string;
  location: ErrorLocation | null;
}

export type Request =
  | { kind: 'call'; id: number; method: keyof WorkerCalls; args: unknown[] }
  | { kind: 'abort'; id: number }
  /** Starts the engine ahead of `open`, which reports any failure. */
  | { kind: 'prepare'; engine: WebAssembly.Module };

export type Reply =
  /** The worker holds the lock, where there are locks, for as long as it lives. */
  | { kind: 'ready'; lock: string | null }
  | { kind: 'progress'; id: number; progress: Progress }
  | { kind: 'value'; id: number; value: unknown }
  | { kind: 'error'; id: number; error: ErrorData }
  /** The worker cannot go on. */
  | { kind: 'dead'; message: string };

export function messageOf(thrown: unknown): string {
  try {
    return String(thrown instanceof Error ? thrown.message : thrown).replace(/[\r\n]+\s*/g, ' ');
  } catch {
    return 'It threw a value that has no text.';
  }
}

export function errorData(thrown: unknown): ErrorData {
  if (!(thrown instanceof TracepivotError)) {
    return { code: 'internal', message: messageOf(thrown), location: null };
  }
  return { code: thrown.code, message: thrown.message, location: thrown.location };
}

export function errorFrom({ code, message, location }: ErrorData): TracepivotError {
  return new TracepivotError(code, message, location);
}

export function cancelled(): TracepivotError {
  return new TracepivotError('cancelled', 'Cancelled.');
}
