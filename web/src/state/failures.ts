import { TracepivotError } from '../protocol/errors.js';

/** Whatever was thrown, as an error that can be shown. */
export function asFailure(thrown: unknown): TracepivotError {
  if (thrown instanceof TracepivotError) return thrown;
  return new TracepivotError('internal', thrown instanceof Error ? thrown.message : String(thrown));
}

/** A cancellation is the user's own doing, and never worth a message. */
export function isCancellation(thrown: unknown): boolean {
  return thrown instanceof TracepivotError && thrown.code === 'cancelled';
}

export function notOpen(): TracepivotError {
  return new TracepivotError('input', 'Open a trace first.');
}
