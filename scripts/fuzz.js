// npm run fuzz [-- [--seconds N] TARGET...]: fuzzes every target, or the ones named.

import { existsSync, mkdirSync, readdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { setUp } from './lib/build.js';
import { buildFuzzer } from './lib/cmake.js';
import { root } from './lib/paths.js';
import { capture, main, run, runChecks, ScriptError } from './lib/run.js';

/**
 * A failing input is saved among the target's findings, which the C++ tests replay.
 * @param {string} fuzzer
 * @param {string} target
 * @param {string[]} seedFolders
 * @param {string} seconds
 */
async function fuzz(fuzzer, target, seedFolders, seconds) {
  const corpus = join(root, 'build', 'fuzz', 'corpus', target);
  const findings = join(root, 'fuzz', 'findings', target);
  for (const folder of [corpus, findings]) mkdirSync(folder, { recursive: true });
  const seeds = seedFolders.filter((folder) => existsSync(join(root, folder)));
  const options = [`-max_total_time=${seconds}`, '-max_len=4096', '-timeout=20', '-verbosity=0'];
  const reports = ['-print_final_stats=1', `-artifact_prefix=${findings}/`];
  try {
    await run(fuzzer, [...options, ...reports, corpus, ...seeds], {
      env: { ...process.env, FUZZ_TARGET: target },
    });
  } finally {
    if (readdirSync(findings).length === 0) rmdirSync(findings);
  }
}

await main(async () => {
  const { values, positionals } = parseArgs({
    options: { seconds: { type: 'string', default: '300' } },
    allowPositionals: true,
  });
  if (!(Number(values.seconds) >= 1)) throw new ScriptError('--seconds takes a positive number.');
  await setUp();
  const fuzzer = await buildFuzzer();
  const { output } = await capture(fuzzer, []);
  const targets = new Map(
    output
      .trim()
      .split('\n')
      .map((line) => line.split(' '))
      .map(([name = '', ...folders]) => [name, folders]),
  );
  const known = [...targets.keys()];
  const names = positionals.length > 0 ? positionals : known;
  const unknown = names.find((name) => !targets.has(name));
  if (unknown) throw new ScriptError(`No target is called ${unknown}. Try ${known.join(', ')}.`);
  await runChecks(
    Object.fromEntries(
      names.map((name) => [
        name,
        () => fuzz(fuzzer, name, targets.get(name) ?? [], values.seconds),
      ]),
    ),
  );
});
