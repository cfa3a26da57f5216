import type { FlatResult } from '#wasm';
import type { ExportFormat } from '../protocol/results.js';
import { arrowPieces } from './arrow-export.js';
import { unwrap } from './runtime.js';

export const EXPORT_FORMATS: ExportFormat[] = ['table', 'csv', 'json', 'markdown', 'arrow'];

export interface Timing {
  openMilliseconds: number;
  queryMilliseconds: number;
}

/** A result in a format, a piece at a time. Only JSON holds the timing. */
export function* exportPieces(
  result: FlatResult,
  format: ExportFormat,
  timing?: Timing,
): Generator<Uint8Array, void> {
  if (format === 'arrow') return yield* arrowPieces(result);
  const exporter = unwrap(result.export(format));
  try {
    if (timing) exporter.setTiming(timing.openMilliseconds, timing.queryMilliseconds);
    for (let piece = unwrap(exporter.next()); piece.length > 0; piece = unwrap(exporter.next())) {
      yield piece;
    }
  } finally {
    exporter.delete();
  }
}
