// Reads sources into a data set. A file that fails becomes a diagnostic, and the others open.

import type { DataSet } from '#wasm';
import { TracepivotError } from '../protocol/errors.js';
import { messageOf } from '../protocol/messages.js';
import type { OpenOptions } from '../protocol/session.js';
import { ReadFault } from './input/content.js';
import { Meter } from './input/meter.js';
import { NETWORK_FAULT, type ByteSource, type TableSource } from './input/sources.js';
import { failedFile, unpack, type PlainFile } from './input/unpack.js';
import { STEP_MILLISECONDS, throwIfAborted, unwrap, type Runtime } from './runtime.js';

const PROGRESS_MILLISECONDS = 50;

function asFault(thrown: unknown): ReadFault {
  if (thrown instanceof TracepivotError || thrown instanceof WebAssembly.RuntimeError) throw thrown;
  if (thrown instanceof ReadFault) return thrown;
  return new ReadFault('read_failed', `Reading it failed: ${messageOf(thrown)}`);
}

class Import {
  readonly #runtime: Runtime;
  readonly #data: DataSet;
  readonly #options: OpenOptions;
  readonly #meter: Meter;
  #pausedAt = performance.now();
  #reportedAt = -Infinity;
  firstFault: ReadFault | undefined;

  constructor(runtime: Runtime, data: DataSet, sources: ByteSource[], options: OpenOptions) {
    this.#runtime = runtime;
    this.#data = data;
    this.#options = options;
    this.#meter = new Meter(sources);
  }

  async readSource(source: ByteSource): Promise<void> {
    try {
      for await (const file of this.#filesOf(source)) {
        await this.#readFile(file);
        if (this.#meter.isOverLimit) break;
      }
    } finally {
      await source.close?.();
    }
  }

  reportProgress(file: string): void {
    this.#reportedAt = performance.now();
    this.#options.onProgress?.(this.#meter.progress(file));
  }

  async *#filesOf(source: ByteSource): AsyncIterable<PlainFile> {
    try {
      const opened = await source.open(this.#options.signal ?? new AbortController().signal);
      yield* unpack(source.name, this.#meter.measure(opened), this.#runtime.platform);
    } catch (thrown) {
      yield failedFile(source.name, thrown);
    }
  }

  async #readFile(file: PlainFile): Promise<void> {
    unwrap(this.#data.beginFile(file.name));
    try {
      for await (const chunk of file.chunks) {
        this.#meter.addUnpacked(chunk.length);
        if (!(await this.#feed(chunk, file.name))) break;
      }
    } catch (thrown) {
      const fault = asFault(thrown);
      this.firstFault ??= fault;
      this.#data.report(fault.kind, fault.message, fault.severity);
    }
    throwIfAborted(this.#options.signal);
    unwrap(this.#data.endFile());
  }

  /** Returns whether the importer wants more. */
  async #feed(chunk: Uint8Array, name: string): Promise<boolean> {
    let rest = chunk;
    do {
      if (performance.now() - this.#reportedAt > PROGRESS_MILLISECONDS) this.reportProgress(name);
      if (performance.now() - this.#pausedAt > STEP_MILLISECONDS) {
        await this.#runtime.platform.nextTurn();
        this.#pausedAt = performance.now();
      }
      throwIfAborted(this.#options.signal);
      // A view of the heap does not survive the heap's growth.
      const buffer = this.#data.chunkBuffer();
      const piece = rest.subarray(0, buffer.length);
      rest = rest.subarray(piece.length);
      buffer.set(piece);
      if (piece.length > 0 && !unwrap(this.#data.feed(piece.length))) return false;
    } while (rest.length > 0);
    return true;
  }
}

/** The caller owns the handle. */
export async function loadDataSet(
  runtime: Runtime,
  sources: (ByteSource | TableSource)[],
  options: OpenOptions,
): Promise<DataSet> {
  if (sources.length === 0) throw new TracepivotError('input', 'There are no files to open.');
  const importOptions = Object.entries(options.importOptions ?? {});
  const data = unwrap(runtime.wasm.createDataSet(importOptions));
  try {
    const files = sources.filter((source) => 'open' in source);
    const reading = new Import(runtime, data, files, options);
    for (const source of files) await reading.readSource(source);
    reading.reportProgress(files.at(-1)?.name ?? '');
    const fault = reading.firstFault;
    const networkError =
      fault?.kind === NETWORK_FAULT ? new TracepivotError('network', fault.message) : null;
    // Asking again will give the whole of it, which is better than showing a part.
    if (networkError && sources.length === 1) throw networkError;
    const finished = data.finish();
    if (networkError && finished.error) throw networkError;
    unwrap(finished);
    return data;
  } catch (thrown) {
    data.delete();
    throw thrown;
  }
}
