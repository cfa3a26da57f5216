// ftrace text of 8 CPUs that each wake and switch among 25 threads of their own.

import { Random } from './random.js';
import { fixed, Totals } from './workload.js';

/** @typedef {{ name: string, tid: number }} Task */

/** @type {import('./workload.js').Workload} */
export const ftraceText = {
  fileName: 'ftrace.txt',
  write(output, switchCount) {
    const random = new Random(4);
    const totals = new Totals();
    let us = 1000e6;
    const cpus = Array.from({ length: 8 }, (_, id) => ({
      id,
      tasks: Array.from({ length: 25 }, (_, i) => ({
        name: `pool-${id}-${i}`,
        tid: 100 * id + i + 2,
      })),
      running: { name: `swapper/${id}`, tid: 0 },
      since: us,
    }));

    /** @type {(cpu: (typeof cpus)[number], event: string) => void} */
    const emit = ({ id, running }, event) => {
      us += 1 + random.below(40);
      const task = `${(running.tid ? running.name : '<idle>').padStart(16)}-${running.tid}`;
      output.write(`${task.padEnd(24)} [00${id}] d..2. ${fixed(us, 6)}: ${event}\n`);
    };
    /** @type {(cpu: (typeof cpus)[number], next: Task) => void} */
    const switchTo = (cpu, next) => {
      const { name, tid } = cpu.running;
      emit(
        cpu,
        `sched_switch: prev_comm=${name} prev_pid=${tid} prev_prio=120 ` +
          `prev_state=${tid ? 'S' : 'R'} ==> next_comm=${next.name} next_pid=${next.tid} next_prio=120`,
      );
      if (tid) totals.add(name, 1, 1000 * (us - cpu.since));
      Object.assign(cpu, { running: next, since: us });
    };

    output.write('# tracer: nop\n#\n');
    for (let i = 0; i < switchCount; i++) {
      const cpu = random.pick(cpus);
      const next = random.pick(cpu.tasks.filter((task) => task !== cpu.running));
      emit(cpu, `sched_waking: comm=${next.name} pid=${next.tid} prio=120 target_cpu=00${cpu.id}`);
      switchTo(cpu, next);
    }
    for (const cpu of cpus)
      if (cpu.running.tid) switchTo(cpu, { name: `swapper/${cpu.id}`, tid: 0 });

    const columns = ['count()', 'sum(duration)'];
    // The idle threads are left out.
    return {
      table: 'cpu_slices',
      group: 'thread',
      columns,
      totals: totals.byGroup(),
      partial: true,
    };
  },
};
