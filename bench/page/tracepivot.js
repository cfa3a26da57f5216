// Tracepivot's engine in its worker, without the widget.

import { inputFile, load, PAGE_LINES, toAnswer, totalsView } from './shared.js';

/** @import { DataSession } from '../../web/src/protocol/session.js' */
/** @import { ViewHandle } from '../../web/src/protocol/view-handle.js' */
/** @import { View } from '../../web/src/protocol/view.js' */

/** @type {DataSession} */
let session;
/** @type {ViewHandle | undefined} */
let shown;

/**
 * Like the page, it keeps one handle and changes that handle's view.
 * @param {View} view
 */
async function setView(view) {
  if (shown) await shown.setView(view);
  else shown = await session.openView(view);
  return shown;
}

/** @param {Blob[]} files */
async function openSession(files, options = {}) {
  const client = /** @type {typeof import('../../web/src/client/index.js')} */ (
    await load('/dist/client.js')
  );
  session = await client.openSession(files, options);
}

/** Unlike a peer's, this includes starting the worker and compiling the engine. */
export function open() {
  return openSession([inputFile()]);
}

/** For a case that repeats its queries: no view finds another's work. */
export function openWithoutCache() {
  return openSession([inputFile()], { cacheBudget: 0 });
}

/**
 * Opens so many runs on each side. Each is the file cut at a place of its own, so that they vary.
 * @param {number} count
 */
export async function openRuns(count) {
  const file = inputFile();
  const runs = Array.from({ length: 2 * count }, (_, run) => {
    const start = file.slice(0, Math.floor(file.size * (1 - run / (20 * count))));
    return new File([start], `run-${run}.json`);
  });
  await openSession(
    runs.filter((_, run) => run % 2 === 0),
    { cacheBudget: 0 },
  );
  await session.openBaseline(runs.filter((_, run) => run % 2 === 1));
}

/** Opens the same file again, to compare with. */
export async function openBaseline() {
  await session.openBaseline([inputFile()]);
}

/** Goes on to the first page of the default preset, so that no lazy work is left out. */
export async function openAndShow() {
  await open();
  const handle = await setView(session.info.defaultPreset.view);
  await handle.page(0, Math.min(handle.result.lineCount, PAGE_LINES));
}

/**
 * Sets a view and fetches a page of it, formatted, as the grid does.
 * @param {Omit<View, 'version'>} view
 * @param {number} [skipped] Lines to skip, after the total.
 */
export async function show(view, skipped = 0) {
  const handle = await setView({ version: 1, ...view });
  const { lineCount } = handle.result;
  const first = 1 + skipped;
  const { labels, columns } = await handle.page(first, Math.min(PAGE_LINES, lineCount - first));
  return toAnswer(
    labels.map((label, line) => [label, ...columns.map(({ values }) => values[line] ?? null)]),
  );
}

/**
 * Even without a budget, the cache keeps the newest result and the newest grouping.
 * @param {string | undefined} table
 */
export async function forget(table) {
  for (const key of ['1', '2']) await show({ table, groups: [key], columns: ['count()'] });
}

/** Computes the timeline of the current view, and returns how many of its buckets have a value. */
export async function chart() {
  if (!shown) throw new Error('No view is on display.');
  const { total } = await shown.series({ buckets: 300, top: 8 });
  return total.values.filter((value) => !Number.isNaN(value)).length;
}

/**
 * Computes the histogram or the heat map of the current view, and returns the sum of its cells.
 * @param {number} timeBuckets
 */
export async function distribution(timeBuckets) {
  if (!shown) throw new Error('No view is on display.');
  const { total } = await shown.distribution({
    buckets: timeBuckets ? 50 : 100,
    top: 8,
    timeBuckets,
  });
  return total.values.reduce((sum, count) => sum + count, 0);
}

/**
 * @param {string} name
 * @param {string} text
 */
export async function openLookup(name, text) {
  await session.openLookup(new File([text], name));
}

/** The trace's length in nanoseconds. */
export function duration() {
  return session.info.duration;
}

/** @param {import('../workloads/workload.js').Expected} expected */
export async function totals(expected) {
  return toAnswer((await session.query(totalsView(expected))).rows);
}
