// A real recording of a C++ program, from the file to the first table, beside `perf report`.

import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder, distFolder } from '../../scripts/lib/paths.js';

const folder = join(cacheFolder, 'bench', 'perf-report-1');
const RECORDED_MEGABYTES = 110;

/** The program calls among 200 functions, 40 calls deep, until perf has enough samples. */
const PROGRAM = `
  template <int N> [[gnu::noinline]] unsigned Step(unsigned seed, int depth) {
    for (int i = 0; i < 2000; ++i) seed = seed * 1664525 + 1013904223;
    if (depth == 0) return seed;
    const bool turns = depth % 4 == 0 && seed >> 31;
    return 1 + (turns ? Step<(N * 7 + 3) % 200> : Step<(N + 1) % 200>)(seed, depth - 1);
  }
  int main() {
    for (volatile unsigned seed = 0;;) seed = Step<0>(seed, 40);
  }`;

/**
 * @param {string} program
 * @param {string[]} args
 */
function timed(program, ...args) {
  const start = performance.now();
  const output = execFileSync(program, args, {
    cwd: folder,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  return { ms: performance.now() - start, output };
}

function record() {
  if (existsSync(join(folder, 'perf.data'))) return;
  console.error(`Recording ${RECORDED_MEGABYTES} MB in ${folder}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'app.cc'), PROGRAM);
  timed('c++', '-fno-omit-frame-pointer', 'app.cc', '-o', 'app');
  const options = `-N -g -e cpu-clock:u -F 20000 --max-size ${RECORDED_MEGABYTES}M -o part.data`;
  // perf ends the program at that size, and then takes on its signal.
  timed('sh', '-c', `perf record ${options} ./app || test -s part.data`);
  renameSync(join(folder, 'part.data'), join(folder, 'perf.data'));
}

/** @type {import('./case.js').Case} */
export const perfReport = {
  about: 'A perf.data recording with its program, beside `perf report`. It needs perf and c++',
  onRequest: true,
  run() {
    record();
    const cli = join(distFolder, 'node', 'cli.js');
    const view = ['--group', 'function', '--select', 'count()', '--format', 'csv'];
    const ours = timed(process.execPath, cli, 'query', 'perf.data', 'app', ...view);
    const report = timed('perf', 'report', '--stdio');
    // The least work that gives the same table: no callers, and no totals of callees.
    const flat = timed('perf', ...'report --stdio -n --no-children -g none -s sym'.split(' '));

    const counts = [...flat.output.matchAll(/ (\d+) +\[\.\] (Step<\d+>)/g)];
    const lines = new Set(ours.output.split(/\r?\n/));
    if (counts.length === 0 || !counts.every(([, count, name]) => lines.has(`${name},${count}`))) {
      throw new Error('The counts by function are not those of `perf report`.');
    }
    const work = `perf.data, ${Math.round(statSync(join(folder, 'perf.data')).size / 1e6)} MB`;
    return Promise.resolve([
      { work, unit: 'ms', ours: ours.ms, against: ['perf report', report.ms], goal: 1 },
      {
        work: `${work}, flat`,
        unit: 'ms',
        ours: ours.ms,
        against: ['perf report -g none', flat.ms],
      },
    ]);
  },
};
