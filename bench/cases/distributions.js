// Histograms, heat maps and look-ups on a request log, each beside a plain group-by of it.

import { ScriptError } from '../../scripts/lib/run.js';
import { within } from '../harness/report.js';
import { afresh, inRounds } from '../harness/rounds.js';
import { requestsCsv, USER_COUNT, userName } from '../workloads/requests.js';

/** @import { Figure } from '../harness/report.js' */

const ROW_COUNT = 5_000_000;
const TEAM_COUNT = 20;

/** @param {string} group */
function viewBy(group) {
  const columns = ['sum(duration_ms)', 'count()', 'sum(cache_hits) / sum(cache_lookups)'];
  return { table: 'rows', groups: [group], columns };
}

function usersCsv() {
  const lines = Array.from({ length: USER_COUNT }, (_, i) => `${userName(i)},t${i % TEAM_COUNT}`);
  return `user,team\n${lines.join('\n')}\n`;
}

/** @type {import('./case.js').Case} */
export const distributions = {
  about: 'Draw the histogram and the heat map of a 5M-row CSV, and look columns up in another',
  async run(bench) {
    const input = await bench.input(requestsCsv, ROW_COUNT);
    const ours = await bench.inTab('tracepivot', input, async ({ call }) => {
      await call.openWithoutCache();
      const { plain, histogram, heatMap } = await inRounds({
        plain: afresh(call, { ...viewBy('endpoint'), chart: { of: { formula: 'duration_ms' } } }),
        histogram: () => call.distribution(0),
        heatMap: () => call.distribution(250),
      });
      if (histogram.value !== input.count || heatMap.value < input.count) {
        throw new ScriptError('A distribution has lost rows.');
      }

      const byService = await call.show(viewBy('service'));
      await call.openLookup('services.csv', 'service,team\nauth,core\ncart,shop\n');
      const fewKeys = await call.show({
        ...viewBy('services.team'),
        lookups: [{ file: 'services.csv', on: 'service' }],
      });
      const byUser = await call.show(viewBy('user'));
      await call.openLookup('users.csv', usersCsv());
      const manyKeys = await call.show({
        ...viewBy('users.team'),
        lookups: [{ file: 'users.csv', on: 'user' }],
      });
      if (fewKeys.value.length !== 3 || manyKeys.value.length !== TEAM_COUNT) {
        throw new ScriptError('A look-up gave the wrong groups.');
      }
      return { plain, histogram, heatMap, byService, fewKeys, byUser, manyKeys };
    });
    /** @type {(work: string, timing: { ms: number }) => Figure} */
    const figure = (work, timing) => within(work, timing, 'two plain group-bys', 2 * ours.plain.ms);
    /** @type {(work: string, timing: { ms: number }, byKey: { ms: number }) => Figure} */
    const lookUp = (work, { ms }, byKey) => ({
      work,
      unit: 'ms',
      ours: ms,
      against: ['a group-by of those keys', byKey.ms],
    });
    return [
      figure('A histogram, with its median and p95', ours.histogram),
      figure('A heat map, with the same', ours.heatMap),
      figure('Group by a look-up on 20 keys', ours.fewKeys),
      lookUp('The same', ours.fewKeys, ours.byService),
      lookUp('Group by a look-up on 200,000 keys, and index them', ours.manyKeys, ours.byUser),
    ];
  },
};
