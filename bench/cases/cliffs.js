// Commands that show a few lines of a huge result, each beside a like command with a small result.
// Every figure is a whole run of the built command, from the start of Node to its exit.

import { execFileSync } from 'node:child_process';
import {
  closeSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { distFolder } from '../../scripts/lib/paths.js';
import { ScriptError } from '../../scripts/lib/run.js';
import { checkTotals } from '../harness/answers.js';
import { deepStacks, uniqueTexts } from '../workloads/extremes.js';
import { requestsCsv } from '../workloads/requests.js';
import { Totals } from '../workloads/workload.js';

/** @import { Answer } from '../harness/answers.js' */
/** @import { Bench } from '../harness/bench.js' */
/** @import { Figure } from '../harness/report.js' */
/** @typedef {(bench: Bench, folder: string) => Promise<Figure>} Measure */

const COMMAND = join(distFolder, 'node', 'cli.js');
const FILE_COUNT = 20_000;
const ROWS_IN_FILE = 10;

/** @param {number} count */
const spell = (count) => count.toLocaleString('en');

/**
 * Runs `tracepivot query` into a file, and gives the lines after the header. No cell has a comma.
 * @param {string} folder
 * @param {string[]} args
 */
function query(folder, ...args) {
  const path = join(folder, 'out.csv');
  const output = openSync(path, 'w');
  const start = performance.now();
  execFileSync(process.execPath, [COMMAND, 'query', ...args, '--format', 'csv'], {
    stdio: ['ignore', output, 'pipe'],
  });
  const ms = performance.now() - start;
  closeSync(output);
  const [header = '', ...lines] = readFileSync(path, 'utf8').trimEnd().split('\n');
  return { ms, header, lines };
}

/** @type {(lines: string[], valueCount: number) => Answer} */
const answerOf = (lines, valueCount) =>
  lines.map((line) => {
    const [key = '', ...values] = line.replaceAll('"', '').split(',');
    return [key, values.slice(0, valueCount).map(Number)];
  });

/** @type {(work: string, ms: number, yardstick: string, yardstickMs: number) => Figure} */
const atMostTwice = (work, ms, yardstick, yardstickMs) => ({
  work,
  unit: 'ms',
  ours: ms,
  against: [yardstick, yardstickMs],
  goal: 0.5,
});

/** @type {Measure} */
async function bottomUp(bench, folder) {
  const { path, count, expected } = await bench.input(deepStacks, 50_000);
  const plain = query(folder, path, '--limit', '20');
  const inverted = query(folder, path, '--preset', 'Bottom-up', '--limit', '20');
  const wanted = Object.values(expected.totals).slice(0, 20).flat();
  const isRight = answerOf(inverted.lines, 1).every(
    ([key, [weight]], line) => weight === wanted[line] && weight === expected.totals[key]?.[0],
  );
  if (!isRight || inverted.lines.length !== 20) throw new ScriptError('Bottom-up is wrong.');
  const work = `Bottom-up, --limit 20, ${spell(count)} stacks 100 deep`;
  return atMostTwice(work, inverted.ms, 'the default preset', plain.ms);
}

/** @type {Measure} */
async function textSort(bench, folder) {
  const { path, count, expected } = await bench.input(uniqueTexts, 1_000_000);
  const sortBy = (/** @type {string} */ column) => {
    const select = ['--select', 'url', '--select', 'number'];
    const { ms, lines } = query(folder, path, ...select, '--sort', column, '--limit', '5');
    const first = Object.entries(expected.totals).map((line) => line.join(','));
    if (lines.join() !== first.join()) throw new ScriptError(`The sort by ${column} is wrong.`);
    return ms;
  };
  const work = `Sort ${spell(count)} rows by unique text, --limit 5`;
  return atMostTwice(work, sortBy('url'), 'by a number', sortBy('number'));
}

/** @type {Measure} */
async function csvExport(bench, folder) {
  const { path, count, expected } = await bench.input(requestsCsv, 2_000_000);
  const load = query(folder, path, '--select', 'count()');
  const { ms, header, lines } = query(folder, path, '--preset', 'All rows');
  const places = ['service', 'duration_ms', 'bytes', 'cache_hits', 'cache_lookups'].map((name) =>
    header.split(',').indexOf(name),
  );
  const totals = new Totals();
  for (const line of lines) {
    const cells = line.split(',');
    const [service = '', duration, ...amounts] = places.map((place) => cells[place]);
    totals.add(service, 1, Math.round(Number(duration) * 1000), ...amounts.map(Number));
  }
  checkTotals('The export', Object.entries(totals.byGroup()), expected);
  // The export's time includes loading the rows, so that is taken off.
  return atMostTwice(`Export ${spell(count)} rows as CSV`, ms - load.ms, 'loading them', load.ms);
}

/** @type {Measure} */
async function smallFiles(bench, folder) {
  const { path, count, expected } = await bench.input(requestsCsv, FILE_COUNT * ROWS_IN_FILE);
  const [header, ...rows] = readFileSync(path, 'utf8').trimEnd().split('\n');
  const parts = join(folder, 'parts');
  mkdirSync(parts);
  for (let first = 0; first < count; first += ROWS_IN_FILE) {
    const lines = [header, ...rows.slice(first, first + ROWS_IN_FILE)];
    writeFileSync(join(parts, `${first}.csv`), `${lines.join('\n')}\n`);
  }
  const view = ['--group', expected.group, ...expected.columns.flatMap((c) => ['--select', c])];
  const open = (/** @type {string} */ place) => {
    // In so many short files, a last row may by chance be the sum of the others, and pass for a total.
    const { ms, lines } = query(folder, place, ...view, '--import', 'total-row=no');
    checkTotals(place, answerOf(lines, expected.columns.length), expected);
    return ms;
  };
  return {
    work: `Open ${spell(Math.ceil(count / ROWS_IN_FILE))} CSV files of ${ROWS_IN_FILE} rows`,
    unit: 'ms',
    ours: open(parts),
    against: ['their rows in one file', open(path)],
  };
}

/** @type {import('./case.js').Case} */
export const cliffs = {
  about: 'The command with a limit, a large export and many small files, each beside a plainer run',
  async run(bench) {
    const folder = mkdtempSync(join(tmpdir(), 'tracepivot-bench-'));
    try {
      const figures = [];
      for (const measure of [bottomUp, textSort, csvExport, smallFiles]) {
        figures.push(await measure(bench, folder));
      }
      return figures;
    } finally {
      rmSync(folder, { recursive: true });
    }
  },
};
