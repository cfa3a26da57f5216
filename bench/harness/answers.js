// A figure counts only if its answer is right, so these stop a case before it reports anything.

import { ScriptError } from '../../scripts/lib/run.js';

/** @import { Expected } from '../workloads/workload.js' */

/** @typedef {[key: string, values: number[]][]} Answer The lines of a result, in order. */

/** Engines add reals in different orders. */
const TOLERANCE = 1e-9;

/**
 * Demands the generator's totals, exactly.
 * @param {string} who
 * @param {Answer} answer
 * @param {Expected} expected
 */
export function checkTotals(who, answer, { totals, partial = false }) {
  const actual = new Map(answer);
  const wanted = Object.entries(totals);
  for (const [key, values] of wanted) {
    const got = actual.get(key)?.join(', ') ?? 'nothing';
    if (got !== values.join(', ')) {
      throw new ScriptError(`${who} is wrong about ${key}: ${got}, not ${values.join(', ')}.`);
    }
  }
  if (!partial && answer.length !== wanted.length) {
    throw new ScriptError(`${who} has ${answer.length} groups, not ${wanted.length}.`);
  }
}

/**
 * Demands that two engines gave the same page. Its first column decides the order, and lines that
 * tie there may differ, so the other columns are compared by key. Rows have an empty key.
 * @param {string} work
 * @param {Answer} ours
 * @param {Answer} theirs
 */
export function checkAgreement(work, ours, theirs, tolerance = TOLERANCE) {
  /** @type {(a: number, b: number) => boolean} */
  const agree = (a, b) => Object.is(a, b) || Math.abs(a - b) <= tolerance * Math.abs(b);
  const theirsByKey = new Map(theirs);
  const sameLines = ours.every(([key, values], line) => {
    const [first = NaN] = values;
    const [theirFirst = NaN] = theirs[line]?.[1] ?? [];
    const sameKey = (key && theirsByKey.get(key)) || values;
    return agree(first, theirFirst) && values.every((value, i) => agree(value, sameKey[i] ?? NaN));
  });
  const sharesKeys = ours.some(([key]) => theirsByKey.has(key));
  if (sameLines && sharesKeys && ours.length === theirs.length) return;
  const start = (/** @type {Answer} */ answer) => JSON.stringify(answer.slice(0, 3));
  throw new ScriptError(
    `${work}: the answers differ. They start ${start(ours)}, ${start(theirs)}.`,
  );
}
