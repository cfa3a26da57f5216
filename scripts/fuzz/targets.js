// Drives the libFuzzer program, which holds every target.

import { existsSync, mkdirSync, readdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { announce, capture, inParallel, ScriptError } from '../lib/run.js';

/** @typedef {{ name: string, seedFolders: string[] }} Target */
/** @typedef {{ fuzzer: string, checkout: string, seconds: number, jobs: number }} Settings */

/**
 * @param {string} fuzzer
 * @returns {Promise<Target[]>}
 */
export async function listTargets(fuzzer) {
  const { succeeded, output } = await capture(fuzzer, []);
  if (!succeeded) throw new ScriptError(`The fuzzer did not list its targets.\n${output}`);
  return output
    .trim()
    .split('\n')
    .map((line) => line.trim().split(' '))
    .map(([name = '', ...seedFolders]) => ({ name, seedFolders }));
}

/**
 * A failing input is saved among the target's findings, which the C++ tests replay.
 * @param {Target} target
 * @param {Settings} settings
 */
async function fuzz({ name, seedFolders }, { fuzzer, checkout, seconds }) {
  const corpus = join(checkout, 'build', 'fuzz', 'corpus', name);
  const findings = join(checkout, 'fuzz', 'findings', name);
  for (const folder of [corpus, findings]) mkdirSync(folder, { recursive: true });
  const seeds = seedFolders.filter((folder) => existsSync(join(checkout, folder)));
  const options = [`-max_total_time=${seconds}`, '-max_len=4096', '-timeout=20', '-verbosity=0'];
  const reports = ['-print_final_stats=1', `-artifact_prefix=${findings}/`];
  try {
    return await capture(fuzzer, [...options, ...reports, corpus, ...seeds], {
      cwd: checkout,
      env: { ...process.env, FUZZ_TARGET: name },
    });
  } finally {
    if (readdirSync(findings).length === 0) rmdirSync(findings);
  }
}

/**
 * Fuzzes every target, even after one fails, and ends with a line for each.
 * @param {Target[]} targets
 * @param {Settings} settings
 * @returns {Promise<boolean>} Whether all passed.
 */
export async function fuzzTargets(targets, settings) {
  const results = await inParallel(targets, settings.jobs, async (target) => {
    console.error(`Started ${target.name}`);
    const result = await fuzz(target, settings);
    // In one piece, so that the reports of two targets never mix.
    announce(`${target.name}\n${result.output}`);
    return { name: target.name, ...result };
  });

  announce('Summary');
  const width = Math.max(...targets.map(({ name }) => name.length));
  for (const { name, succeeded, output } of results) {
    const count = /^stat::number_of_executed_units: *(\d+)/m.exec(output)?.[1];
    const executions = count ? Number(count).toLocaleString('en-US') : 'unknown';
    const verdict = succeeded ? 'ok  ' : 'FAIL';
    console.error(`${verdict}  ${name.padEnd(width)}  ${executions.padStart(11)} executions`);
  }
  return results.every(({ succeeded }) => succeeded);
}
