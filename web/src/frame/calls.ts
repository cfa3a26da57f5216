// What the page around embed.html may ask of the widget inside it. The names are public.
//
// Any site can frame that page, and a request from inside it would carry the rights of the frame's
// origin. So no call makes it fetch or load anything: the host hands over the data itself.

import type { Board } from '../protocol/board.js';
import { TracepivotError } from '../protocol/errors.js';
import type { ExportFormat, SqlOptions } from '../protocol/results.js';
import type { ExportOptions } from '../protocol/session.js';
import type { View } from '../protocol/view.js';
import type { LoadInput, LoadOptions, TracePivotElement } from '../widget/index.js';
import { sourcesOf } from '../widget/inputs.js';

/** The attributes that a host may set, in the frame's URL or by a call. */
export const ATTRIBUTES = ['table', 'preset', 'view', 'theme', 'hide'];

function dataOnly(input: LoadInput): LoadInput {
  const sources = sourcesOf(input);
  if (sources.some((source) => 'url' in source)) {
    throw new TracepivotError(
      'input',
      'The frame takes data, and fetches no URL. Fetch it in the host page, and send the Blob.',
    );
  }
  return sources;
}

/** A `Response` would do this, but turns every failure of the stream into "Failed to fetch". */
async function blobOf(stream: ReadableStream<Uint8Array>): Promise<Blob> {
  const parts: Blob[] = [];
  const write = (chunk: Uint8Array) => void parts.push(new Blob([chunk as BlobPart]));
  await stream.pipeTo(new WritableStream({ write }));
  return new Blob(parts);
}

function callsOn(widget: TracePivotElement) {
  return {
    load: (input: LoadInput, { baseline, lookups, importOptions }: LoadOptions = {}) =>
      widget.load(dataOnly(input), {
        baseline: baseline && dataOnly(baseline),
        lookups: lookups && dataOnly(lookups),
        importOptions,
      }),
    compare: (baseline: LoadInput | null) => widget.compare(baseline && dataOnly(baseline)),
    lookUp: (file: LoadInput, on?: string) => widget.lookUp(dataOnly(file), on),
    getView: () => widget.view,
    setView: (view: View) => widget.setView(view),
    getBoard: () => widget.board,
    setBoard: (board: Board) => widget.setBoard(board),
    setVariant: (column: string, variant: string | null) => widget.setVariant(column, variant),
    query: (view?: View, { limit }: { limit?: number } = {}) => widget.query(view, { limit }),
    export: (format: ExportFormat, view?: View, options?: ExportOptions) =>
      blobOf(widget.export(format, view, options)),
    sql: (view?: View, options?: SqlOptions) => widget.sql(view, options),
    setAttribute: (name: string, value: string | null) => {
      if (!ATTRIBUTES.includes(name)) throw unknown('attribute', name, ATTRIBUTES);
      if (value === null) widget.removeAttribute(name);
      else widget.setAttribute(name, value);
    },
    close: () => widget.close(),
  };
}

function unknown(kind: string, name: unknown, known: string[]): TracepivotError {
  const message = `The frame has no ${kind} "${String(name)}". Try ${known.join(', ')}.`;
  return new TracepivotError('input', message);
}

/** The widget and the engine check the arguments, as they do for a script. */
export async function call(
  widget: TracePivotElement,
  method: unknown,
  args: unknown = [],
): Promise<unknown> {
  const calls = new Map<unknown, (...args: never[]) => unknown>(Object.entries(callsOn(widget)));
  const run = calls.get(method);
  if (!run) throw unknown('method', method, [...calls.keys()] as string[]);
  if (!Array.isArray(args)) throw new TracepivotError('input', '"args" must be an array.');
  return await run(...(args as never[]));
}
