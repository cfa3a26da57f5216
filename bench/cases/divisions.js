// Regions, spreads and runs, each beside the plain query that it extends.

import { ScriptError } from '../../scripts/lib/run.js';
import { within } from '../harness/report.js';
import { afresh, inRounds } from '../harness/rounds.js';
import { traceJson } from '../workloads/slices.js';

/** @import { Case } from './case.js' */

const SLICE_COUNT = 1_000_000;
const RUN_COUNT = 50;

/** @type {(groups: string[], columns: string[]) => Omit<import('../../web/src/protocol/view.js').View, 'version'>} */
const ranking = (groups, columns) => ({
  table: 'slices',
  groups,
  columns,
  sort: [{ formula: columns[0] ?? '', descending: true }],
});

/** @type {Case} */
export const regions = {
  about: 'Group 1M slices during 10,000 and 100,000 regions, and spread them',
  async run(bench) {
    const input = await bench.input(traceJson, SLICE_COUNT);
    const columns = ['self_time', 'count()', 'duration@clipped'];
    return bench.inTab('tracepivot', input, async ({ call }) => {
      await call.openWithoutCache();
      // Half of the slices carry `args.bytes`, with no regard to their length.
      const percentiles = await call.totals({
        table: 'slices',
        group: "'all'",
        columns: ['percentile(args.bytes, 98)', 'percentile(args.bytes, 80)'],
        totals: {},
      });
      const [few, many] = percentiles.value[0]?.[1] ?? [];
      const byName = ranking(['name'], columns);
      // As in the case `pivot`.
      const byThread = ranking(['thread'], ['duration', 'count()', 'self_time']);
      /** @type {(view: typeof byName, least: number | undefined) => ReturnType<typeof afresh>} */
      const during = (view, least) =>
        afresh(call, { ...view, during: { filter: `args.bytes > ${Math.round(least ?? 0)}` } });
      const { plain, inFew, inMany, clipped, clippedInFew, nested, spread } = await inRounds({
        plain: afresh(call, byThread),
        inFew: during(byThread, few),
        inMany: during(byThread, many),
        clipped: afresh(call, byName),
        clippedInFew: during(byName, few),
        nested: afresh(call, ranking(['name', 'process@pid'], columns)),
        spread: afresh(call, { ...byName, spread: 'process@both' }),
      });
      if (!inFew.value.length || spread.value[0]?.[1].length !== 9 * columns.length) {
        throw new ScriptError('The regions met no rows, or the spread lacks a process.');
      }
      return [
        { work: 'A plain group-by (thread)', unit: 'ms', ours: plain.ms },
        within('During 10,000 regions', inFew, 'three plain group-bys', 3 * plain.ms),
        within('During 100,000 regions', inMany, 'ten times 10,000 regions', 10 * inFew.ms),
        within(
          '10,000, by name, two clipped columns',
          clippedInFew,
          'three without',
          3 * clipped.ms,
        ),
        within('Spread by process', spread, '1.5 times two group keys', 1.5 * nested.ms),
      ];
    });
  },
};

/** @type {Case} */
export const runs = {
  about: 'Test every group for a real change, over 50 runs a side of 20,000 slices each',
  async run(bench) {
    const input = await bench.input(traceJson, SLICE_COUNT / RUN_COUNT);
    const change = (/** @type {string} */ e) => `${e} - baseline(${e})`;
    const sums = (/** @type {string} */ e) => [change(e), e, `baseline(${e})`];
    const statistics = [
      ...sums('per_run(self_time)'),
      ...['run_stddev', 'margin_of_error', 'significant'].map((name) => `${name}(self_time)`),
    ];
    return bench.inTab('tracepivot', input, async ({ call }) => {
      await call.openRuns(RUN_COUNT);
      const { plain, tested } = await inRounds({
        plain: afresh(call, ranking(['name'], sums('self_time'))),
        tested: afresh(call, ranking(['name'], statistics)),
      });
      if (!tested.value.some(([, values]) => (values[3] ?? 0) > 0)) {
        throw new ScriptError('No group varies between the runs.');
      }
      return [within('Compare 50 runs a side', tested, 'twice without statistics', 2 * plain.ms)];
    });
  },
};
