/**
 * @typedef {object} Case
 * @property {string} about
 * @property {boolean} [onRequest] Whether it is too slow or too large to run unless it is named.
 * @property {() => Promise<void>} [setUp] Installs its peers.
 * @property {(bench: import('../harness/bench.js').Bench) =>
 *   Promise<import('../harness/report.js').Figure[]>} run One run. It throws if an answer is wrong.
 */

export {};
