// Generated inputs, kept in the user's cache folder.

import { createReadStream, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import { readJson } from '../../scripts/lib/json.js';
import { cacheFolder } from '../../scripts/lib/paths.js';
import { Output } from '../workloads/workload.js';

/** @import { Expected, Workload } from '../workloads/workload.js' */
/** @typedef {{ path: string, bytes: number, count: number, expected: Expected }} Input */

/** Raise the number when a generator's output changes. */
const inputsFolder = join(cacheFolder, 'bench', 'inputs-1');

/**
 * Makes the input if it is missing, and reads it through, so that the disk is not what is timed.
 * @param {Workload} workload
 * @param {number} count
 * @returns {Promise<Input>}
 */
export async function prepareInput(workload, count) {
  const path = join(inputsFolder, `${count}-${workload.fileName}`);
  // Written last, so it also says that the input is whole.
  const answerPath = `${path}.expected.json`;
  if (!existsSync(answerPath) || !existsSync(path)) {
    console.error(`Generating ${path}`);
    mkdirSync(inputsFolder, { recursive: true });
    const output = new Output(path);
    const expected = await workload.write(output, count);
    output.close();
    writeFileSync(answerPath, JSON.stringify(expected));
  }
  await finished(createReadStream(path, { highWaterMark: 1 << 22 }).resume());
  const expected = /** @type {Expected} */ (readJson(answerPath));
  return { path, bytes: statSync(path).size, count, expected };
}
