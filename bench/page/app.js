// Watches the real app from inside its page, while the harness plays the user.

import { toAnswer, totalsView } from './shared.js';

/** @import { TracePivotElement } from '../../web/src/widget/trace-pivot.js' */
/** @import { View } from '../../web/src/protocol/view.js' */

const widget = /** @type {TracePivotElement} */ (document.querySelector('trace-pivot'));

/** @type {Promise<number>} */
let dropToTable;
let longestTaskMs = 0;

/** Call it before the drop. */
export function watchDrop() {
  dropToTable = new Promise((resolve, reject) => {
    let dropTime = NaN;
    addEventListener('drop', () => (dropTime = performance.now()), { capture: true });
    widget.addEventListener('tracepivot-load', () => {
      requestAnimationFrame(() => resolve(performance.now() - dropTime));
    });
    widget.addEventListener('tracepivot-error', (event) => {
      reject(new Error(JSON.stringify(/** @type {CustomEvent<unknown>} */ (event).detail)));
    });
  });
}

/** Milliseconds from the drop to the frame that shows the first table. */
export function firstTable() {
  return dropToTable;
}

/** @param {import('../workloads/workload.js').Expected} expected */
export async function totals(expected) {
  return toAnswer((await widget.query(totalsView(expected))).rows);
}

/** @param {Omit<View, 'version'>} view */
export async function setView(view) {
  await widget.setView({ version: 1, ...view });
}

/** @param {Omit<View, 'version'>[]} views */
export async function setBoard(views) {
  await widget.setBoard({
    version: 1,
    panels: views.map((view) => ({ view: { version: 1, ...view } })),
  });
}

/**
 * Returns where on the page the chart then is.
 * @param {number} index
 */
export function scrollToChart(index) {
  const chart = widget.shadowRoot?.querySelectorAll('[role=application]')[index];
  if (!chart) throw new Error(`The board has no chart ${index}.`);
  chart.scrollIntoView({ block: 'center' });
  const { x, y } = chart.getBoundingClientRect();
  return { x, y };
}

/**
 * Waits until so many panels show a range and none is busy. Playwright's own search of the page
 * would be the longest task.
 * @param {number} panelCount
 */
export async function followedBrush(panelCount) {
  const root = /** @type {ShadowRoot} */ (widget.shadowRoot);
  const rangeCount = () =>
    [...root.querySelectorAll('.word')].filter(({ textContent }) => textContent === 'Range').length;
  const deadline = performance.now() + 60_000;
  do {
    if (performance.now() > deadline) throw new Error('The panels did not follow the brush.');
    await new Promise((resolve) => setTimeout(resolve, 250));
  } while (rangeCount() < panelCount || root.querySelector('[aria-busy=true]'));
}

export function watchTasks() {
  new PerformanceObserver((entries) => {
    for (const { duration } of entries.getEntries()) {
      longestTaskMs = Math.max(longestTaskMs, duration);
    }
  }).observe({ type: 'longtask' });
}

/** The browser reports only tasks of over 50 ms, so without any this is 0. */
export function longestTask() {
  return longestTaskMs;
}
