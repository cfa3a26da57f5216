// Queries and interactions on an open trace.

import { ScriptError } from '../../scripts/lib/run.js';
import { checkAgreement, checkTotals } from '../harness/answers.js';
import { ensurePerfetto } from '../harness/peers.js';
import { sizeOf, within } from '../harness/report.js';
import { PAGE_LINES } from '../page/shared.js';
import { traceJson } from '../workloads/slices.js';

/** @import { Bench } from '../harness/bench.js' */
/** @import { Input } from '../harness/inputs.js' */
/** @import { Figure } from '../harness/report.js' */
/** @import { Case } from './case.js' */

const SLICE_COUNT = 1_000_000;
const BY_NAME = 'Group by name';
const BY_URL = 'Group by args.url, first use of the arg';

/** @param {string} group */
function viewBy(group, last = 'cpu_time / duration') {
  const sort = [{ formula: 'duration', descending: true }];
  return { table: 'slices', groups: [group], columns: ['duration', 'count()', last], sort };
}

/**
 * @param {Bench} bench
 * @param {Input} input
 */
function measureTracepivot(bench, input) {
  return bench.inTab('tracepivot', input, async ({ call }) => {
    const load = await call.open();
    const byName = await call.show(viewBy('name'));
    const byUrl = await call.show({ ...viewBy('args.url'), filter: 'args.url is not null' });

    const length = (await call.duration()).value;
    const range = { start: String(length / 20n), end: String(length - length / 20n) };
    // Self time is worked out on first use, which would flatter the ratios below.
    await call.show(viewBy('category', 'self_time'));
    const plain = await call.show(viewBy('thread', 'self_time'));
    const switched = await call.show(viewBy('thread@tid', 'self_time'));
    const charted = await call.chart();
    const ranged = await call.show({ ...viewBy('thread@tid', 'self_time'), range });
    if (switched.value.length <= plain.value.length || !charted.value || !ranged.value.length) {
      throw new ScriptError('The variant split no group, or the chart or the range was empty.');
    }
    checkTotals('Tracepivot', (await call.totals(input.expected)).value, input.expected);

    await call.openBaseline();
    const change = 'duration - baseline(duration)';
    const ratioChange = 'cpu_time / duration - baseline(cpu_time / duration)';
    const columns = [change, 'count() - baseline(count())', ratioChange];
    const compared = await call.show({ ...viewBy('process'), columns });
    const unchanged = compared.value.every(([, values]) => values.every((value) => value === 0));
    if (!compared.value.length || !unchanged) throw new ScriptError('A trace differs from itself.');
    return { load, byName, byUrl, plain, switched, charted, ranged, compared };
  });
}

/** @type {Case} */
export const pivot = {
  about: 'Group 1M slices, switch a variant, chart them, change the range and compare',
  async run(bench) {
    const ours = await measureTracepivot(bench, await bench.input(traceJson, SLICE_COUNT));
    /** @type {(work: string, timing: { ms: number }) => Figure} */
    const interaction = (work, timing) =>
      within(work, timing, 'two plain group-bys', 2 * ours.plain.ms);
    return [
      { work: BY_NAME, unit: 'ms', ours: ours.byName.ms },
      { work: BY_URL, unit: 'ms', ours: ours.byUrl.ms },
      { work: 'A plain group-by (thread)', unit: 'ms', ours: ours.plain.ms },
      interaction('Switch a variant', ours.switched),
      interaction('Chart the timeline', ours.charted),
      interaction('Change the range', ours.ranged),
      { ...interaction('Compare with a baseline', ours.compared), goal: undefined },
    ];
  },
};

/** @type {Case} */
export const perfetto = {
  about: "Load and group 1M slices beside Perfetto v47, which is far slower than today's Perfetto",
  onRequest: true,
  setUp: ensurePerfetto,
  async run(bench) {
    const input = await bench.input(traceJson, SLICE_COUNT);
    const ours = await measureTracepivot(bench, input);
    /** @param {string} key */
    const sqlBy = (key) => `select ${key} k, sum(dur) total, count(*),
      1.0 * sum(thread_dur) / sum(dur) from slice where k is not null
      group by 1 order by total desc limit ${PAGE_LINES}`;
    const peer = await bench.inTab('perfetto', input, async ({ call }) => {
      await call.start();
      return {
        load: await call.open(),
        byName: await call.select(sqlBy('name')),
        byUrl: await call.select(sqlBy(`extract_arg(arg_set_id, 'args.url')`)),
      };
    });
    // Perfetto's durations are sometimes a nanosecond short of the file's.
    const tolerance = 1e-5;
    checkAgreement(BY_NAME, ours.byName.value, peer.byName.value, tolerance);
    checkAgreement(BY_URL, ours.byUrl.value, peer.byUrl.value, tolerance);

    /** @type {(work: string, step: keyof typeof peer) => Figure} */
    const figure = (work, step) => ({
      work,
      unit: 'ms',
      ours: ours[step].ms,
      against: ['Perfetto v47 (2024, old JSON importer)', peer[step].ms],
    });
    return [
      figure(`Load ${sizeOf(input, 'slices')}`, 'load'),
      figure(BY_NAME, 'byName'),
      figure(BY_URL, 'byUrl'),
    ];
  },
};
