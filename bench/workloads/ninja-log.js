// A .ninja_log to which builds of up to 50,000 steps, 16 at a time, have been appended.

import { FUNCTION_NAMES } from './names.js';
import { Random } from './random.js';
import { cycle, Totals } from './workload.js';

const STEPS_PER_BUILD = 50_000;

/** @type {import('./workload.js').Workload} */
export const ninjaLog = {
  fileName: 'ninja-log.txt',
  write(output, stepCount) {
    const random = new Random(5);
    const totals = new Totals();
    let end = 0;
    output.write('# ninja log v6\n');
    for (let i = 0; i < stepCount; i++) {
      const step = i % STEPS_PER_BUILD;
      end = (step === 0 ? 0 : end) + 1 + random.below(250);
      const start = Math.max(0, end - 1 - random.below(4000));
      const name = cycle(FUNCTION_NAMES, step).toLowerCase().replace('::', '/');
      const path = `obj/part${Math.floor(step / FUNCTION_NAMES.length)}/${name}.o`;
      const hash = random.below(2 ** 32).toString(16) + step.toString(16).padStart(8, '0');
      output.write(`${start}\t${end}\t${1735689600000 + end}000000\t${path}\t${hash}\n`);
      totals.add(String(1 + Math.floor(i / STEPS_PER_BUILD)), 1, 1e6 * (end - start));
    }
    const columns = ['count()', 'sum(duration)'];
    return { table: 'build_steps', group: 'build', columns, totals: totals.byGroup() };
  },
};
