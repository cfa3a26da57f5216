// Runs programs and steps for the scripts, so that an expected failure ends in one clear line.

import { spawn } from 'node:child_process';
import { basename, join } from 'node:path';
import { root } from './paths.js';

/** A failure whose message says all that the user needs. */
export class ScriptError extends Error {}

/** @typedef {{ cwd?: string, env?: NodeJS.ProcessEnv }} RunOptions */

/**
 * Runs a program in the checkout's root. Its output goes to standard error, because standard
 * output belongs to whoever called us (`npm pack --json`).
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} [options]
 * @returns {Promise<void>}
 */
export function run(program, args, options) {
  return new Promise((resolve, reject) => {
    const name = basename(program === process.execPath ? (args[0] ?? program) : program);
    spawn(program, args, { cwd: root, stdio: ['inherit', 2, 2], ...options })
      .on('error', (error) => reject(new ScriptError(`Cannot run ${name}: ${error.message}`)))
      .on('close', (code, signal) => {
        if (code === 0) resolve();
        else reject(new ScriptError(`${name} failed (${signal ?? `exit code ${code}`}).`));
      });
  });
}

/**
 * Runs a program and collects what it prints, whether or not it succeeds.
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} [options]
 * @returns {Promise<{ succeeded: boolean, output: string }>}
 */
export function capture(program, args, options) {
  return new Promise((resolve, reject) => {
    let output = '';
    const child = spawn(program, args, { cwd: root, ...options });
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (/** @type {string} */ text) => (output += text));
    }
    child.on('error', (error) =>
      reject(new ScriptError(`Cannot run ${program}: ${error.message}`)),
    );
    child.on('close', (code) => resolve({ succeeded: code === 0, output }));
  });
}

/**
 * Runs a command from one of our npm packages, under the Node that runs this script.
 * @param {string} name
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export function runTool(name, args, options) {
  return run(process.execPath, [join(root, 'node_modules', '.bin', name), ...args], options);
}

/**
 * Works on at most `jobs` items at a time. The results are in the order of the items.
 * @template T, R
 * @param {T[]} items
 * @param {number} jobs
 * @param {(item: T) => Promise<R>} work
 */
export async function inParallel(items, jobs, work) {
  /** @type {R[]} */
  const results = [];
  const queue = items.entries();
  const drain = async () => {
    for (const [index, item] of queue) results[index] = await work(item);
  };
  await Promise.all(items.slice(0, jobs).map(drain));
  return results;
}

/** @param {string} title */
export function announce(title) {
  console.error(`\n== ${title}`);
}

/**
 * Runs every check, even after one fails, so that one run reports all that is wrong.
 * @param {Record<string, () => Promise<void> | void>} checks By title.
 */
export async function runChecks(checks) {
  const failed = [];
  for (const [title, check] of Object.entries(checks)) {
    announce(title);
    try {
      await check();
    } catch (error) {
      if (!(error instanceof ScriptError)) throw error;
      console.error(error.message);
      failed.push(title);
    }
  }
  if (failed.length > 0) throw new ScriptError(`Failed: ${failed.join('; ')}.`);
}

/**
 * Runs the body of a script.
 * @param {() => Promise<void>} body
 */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    console.error(`\n${error.message}`);
    process.exitCode = 1;
  }
}
