import { median } from './report.js';

const WARM_UP_ROUNDS = 3;
const TIMED_ROUNDS = 7;

/**
 * Times several short queries in turn, again and again, so that neither compiling nor a slow moment
 * of the machine is in their ratios. Gives each one's median time and last answer.
 *
 * @template {Record<string, () => Promise<{ ms: number, value: unknown }>>} Queries
 * @param {Queries} queries
 * @returns {Promise<{ [Name in keyof Queries]: Awaited<ReturnType<Queries[Name]>> }>}
 */
export async function inRounds(queries) {
  const timed = Object.entries(queries).map(([name, query]) => ({
    name,
    query,
    timings: /** @type {{ ms: number, value: unknown }[]} */ ([]),
  }));
  for (let round = 0; round < WARM_UP_ROUNDS + TIMED_ROUNDS; round++) {
    for (const { query, timings } of timed) timings.push(await query());
  }
  const typical = timed.map(({ name, timings }) => [
    name,
    { ...timings.at(-1), ms: median(timings.slice(WARM_UP_ROUNDS).map(({ ms }) => ms)) },
  ]);
  return /** @type {never} */ (Object.fromEntries(typical));
}

/**
 * A query that finds none of its work in the cache, in a session that has no budget for one.
 *
 * @param {import('./bench.js').Timed<import('./bench.js').PageModules['tracepivot']>} call
 * @param {Parameters<typeof call.show>[0]} view
 */
export function afresh(call, view) {
  return async () => {
    await call.forget(view.table);
    return call.show(view);
  };
}
