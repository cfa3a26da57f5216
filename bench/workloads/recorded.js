// A real Chromium trace, with its big args: screenshots, stacks, CPU profiles and network logs. It
// is the one input that differs each time it is made, so a naive reader works out its answer.

import { recordSampleSite } from '../../scripts/lib/record.js';
import { Totals } from './workload.js';

const CATEGORIES = [
  ...['blink', 'blink.user_timing', 'cc', 'devtools.timeline', 'gpu', 'loading', 'netlog'],
  ...['toplevel', 'v8', 'v8.execute', 'disabled-by-default-devtools.screenshot'],
  ...['disabled-by-default-devtools.timeline', 'disabled-by-default-devtools.timeline.stack'],
  ...['disabled-by-default-devtools.timeline.frame', 'disabled-by-default-v8.cpu_profiler'],
];

/** @typedef {{ name: string, ph: string, dur?: number }} TraceEvent */

/** @type {import('./workload.js').Workload} */
export const recordedTrace = {
  fileName: 'recorded.json',
  async write(output, visitCount) {
    const trace = await recordSampleSite(CATEGORIES, visitCount);
    output.write(trace);

    const parsed = /** @type {unknown} */ (JSON.parse(trace.toString()));
    const { traceEvents } = /** @type {{ traceEvents: TraceEvent[] }} */ (parsed);
    // Only the names whose events are all complete, since those need no pairing.
    const leftOut = new Set(
      traceEvents.filter(({ ph, dur }) => ph !== 'X' || dur === undefined).map(({ name }) => name),
    );
    const totals = new Totals();
    for (const { name, dur = 0 } of traceEvents) {
      if (name && !leftOut.has(name)) totals.add(name, 1, Math.round(dur * 1000));
    }
    const columns = ['count()', 'sum(duration)'];
    return { table: 'slices', group: 'name', columns, totals: totals.byGroup(), partial: true };
  },
};
