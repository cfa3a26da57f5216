// Tracepivot's engine in its worker, without the widget.

import { inputFile, load, PAGE_LINES, toAnswer, totalsView } from './shared.js';

/** @import { Session } from '../../web/src/protocol/session.js' */
/** @import { View } from '../../web/src/protocol/view.js' */

/** @type {Session} */
let session;

/** Unlike a peer's, this includes starting the worker and compiling the engine. */
export async function open() {
  const client = /** @type {typeof import('../../web/src/client/index.js')} */ (
    await load('/dist/client.js')
  );
  session = await client.openSession([inputFile()]);
}

/** Opens the same file again, to compare with. */
export async function openBaseline() {
  await session.openBaseline([inputFile()]);
}

/** Goes on to the first page of the default preset, so that no lazy work is left out. */
export async function openAndShow() {
  await open();
  const { lineCount } = await session.setView(session.info.defaultPreset.view);
  await session.page(0, Math.min(lineCount, PAGE_LINES));
}

/**
 * Sets a view and fetches a page of it, formatted, as the grid does.
 * @param {Omit<View, 'version'>} view
 * @param {number} [skipped] Lines to skip, after the total.
 */
export async function show(view, skipped = 0) {
  const { lineCount } = await session.setView({ version: 1, ...view });
  const first = 1 + skipped;
  const { labels, columns } = await session.page(first, Math.min(PAGE_LINES, lineCount - first));
  return toAnswer(
    labels.map((label, line) => [label, ...columns.map(({ values }) => values[line] ?? null)]),
  );
}

/** Computes the timeline of the current view, and returns how many of its buckets have a value. */
export async function chart() {
  const { total } = await session.series({ buckets: 300, top: 8 });
  return total.values.filter((value) => !Number.isNaN(value)).length;
}

/** The trace's length in nanoseconds. */
export function duration() {
  return session.info.duration;
}

/** @param {import('../workloads/workload.js').Expected} expected */
export async function totals(expected) {
  return toAnswer((await session.query(totalsView(expected))).rows);
}
