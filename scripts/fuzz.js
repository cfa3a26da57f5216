// npm run fuzz [-- [--seconds N] [--jobs N] TARGET...]: fuzzes every target, or the ones named.

import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { fuzzTargets, listTargets } from './fuzz/targets.js';
import { choose, positiveInteger } from './lib/arguments.js';
import { setUp } from './lib/build.js';
import { buildFuzzer } from './lib/cmake.js';
import { root } from './lib/paths.js';
import { main } from './lib/run.js';

await main(async () => {
  const { values, positionals } = parseArgs({
    options: {
      seconds: { type: 'string', default: '300' },
      jobs: { type: 'string', default: String(availableParallelism()) },
    },
    allowPositionals: true,
  });
  const seconds = positiveInteger('--seconds', values.seconds);
  const jobs = positiveInteger('--jobs', values.jobs);
  await setUp();
  const fuzzer = await buildFuzzer();
  const targets = choose('target', await listTargets(fuzzer), positionals);
  const passed = await fuzzTargets(targets, { fuzzer, checkout: root, seconds, jobs });
  if (!passed) process.exitCode = 1;
});
