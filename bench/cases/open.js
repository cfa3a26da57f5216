// Dropping a trace on the real page.

import { expect } from '@playwright/test';
import { dropFiles } from '../../scripts/lib/drop.js';
import { checkTotals } from '../harness/answers.js';
import { sizeOf } from '../harness/report.js';
import { recordedTrace } from '../workloads/recorded.js';
import { prettyTraceJson, traceJson } from '../workloads/slices.js';

/** @import { Bench, PageModules, Tab } from '../harness/bench.js' */
/** @import { Input } from '../harness/inputs.js' */
/** @import { Figure } from '../harness/report.js' */
/** @import { Case } from './case.js' */
/** @typedef {Tab<PageModules['app']>} AppTab */

const MILLION = 1_000_000;
const LONG_TASK_MS = 50;
/** Charts that are out of sight paint after a lull, and that counts too. */
const CATCH_UP_MS = 400;

/**
 * @param {AppTab} tab
 * @param {Input} input
 */
async function dropAndCheck({ page, call, peakMiB }, { path, expected }) {
  await call.watchDrop();
  await dropFiles(page.locator('trace-pivot'), path);
  const opened = { ms: (await call.firstTable()).value, mib: peakMiB() };
  checkTotals('The page', (await call.totals(expected)).value, expected);
  return opened;
}

/**
 * Scrolls through the rows, then expands groups, and returns the longest task of the main thread.
 * @param {AppTab} tab
 */
async function scrollAndExpand({ page, call }) {
  const grid = page.getByRole('treegrid');
  const columns = ['name', 'thread', 'start', 'duration', 'self_time'];
  await call.setView({ table: 'slices', columns });
  await grid.hover();
  await call.watchTasks();
  for (let notch = 0; notch < 100; notch++) {
    await page.mouse.wheel(0, 600);
    await page.waitForTimeout(16);
  }
  // A grid that ignored the wheel would have no long tasks either.
  await expect(grid.locator('[aria-rowindex]').last()).toHaveAttribute('aria-rowindex', /\d{4}/);

  await call.setView({ table: 'slices', groups: ['category', 'name', 'thread'] });
  await grid.locator('[aria-expanded="false"] > *').first().click();
  const changeLines = async (/** @type {string} */ key) => {
    const lineCount = (await grid.getAttribute('aria-rowcount')) ?? '';
    await page.keyboard.press(key);
    await expect(grid).not.toHaveAttribute('aria-rowcount', lineCount);
  };
  for (let group = 0; group < 10; group++) {
    await changeLines('ArrowRight');
    await changeLines('ArrowLeft');
    await page.keyboard.press('ArrowDown');
  }
  return (await call.longestTask()).value;
}

/**
 * @param {AppTab} tab
 * @param {Input} input
 */
async function dropAndScroll(tab, input) {
  return { ...(await dropAndCheck(tab, input)), longestTaskMs: await scrollAndExpand(tab) };
}

/**
 * @param {Bench} bench
 * @param {Input} input
 * @param {string} title
 * @param {{ ms: number, mib: number }} ours
 * @returns {Promise<Figure[]>}
 */
async function compareWithJsonParse(bench, input, title, ours) {
  const peer = await bench.inTab('jsonParse', input, async ({ call, peakMiB }) => ({
    ms: (await call.open()).ms,
    mib: peakMiB(),
  }));
  const memory = /** @type {const} */ ({ unit: 'MiB', ours: ours.mib });
  return [
    {
      work: `${title}: drop to first table`,
      unit: 'ms',
      ours: ours.ms,
      against: ['read + JSON.parse', peer.ms],
      goal: 2.5,
    },
    { work: `${title}: peak memory`, ...memory, against: ['JSON.parse', peer.mib] },
    {
      work: `${title}: peak memory, to the file`,
      ...memory,
      against: ['file size', input.bytes / 2 ** 20],
      goal: 1,
    },
  ];
}

/**
 * @param {number} ms
 * @returns {Figure}
 */
function longestTask(ms, gesture = 'Scroll and expand') {
  const work = `${gesture}: longest task (0 if none is over the limit)`;
  return { work, unit: 'ms', ours: ms, against: ['limit', LONG_TASK_MS], goal: 1 };
}

/** @type {Case} */
export const open = {
  about: 'Drop a 1M-slice JSON trace on the page, then scroll and expand',
  async run(bench) {
    const input = await bench.input(traceJson, MILLION);
    const ours = await bench.inTab('app', input, (tab) => dropAndScroll(tab, input));
    return [
      ...(await compareWithJsonParse(bench, input, sizeOf(input, 'slices'), ours)),
      longestTask(ours.longestTaskMs),
    ];
  },
};

/** @type {Case} */
export const board = {
  about: 'Brush a board of six panels on 1M slices',
  async run(bench) {
    const input = await bench.input(traceJson, MILLION);
    return bench.inTab('app', input, async (tab) => {
      const { page, call } = tab;
      await dropAndCheck(tab, input);
      const keys = ['name', 'category', 'process', 'thread', 'name@generic', 'depth'];
      await call.setBoard(
        keys.map((key, index) => ({
          table: 'slices',
          groups: [key],
          columns: ['self_time', 'count()'],
          chart: { kind: index % 3 === 2 ? 'lanes' : 'timeline' },
        })),
      );
      await expect(page.locator('[aria-busy=true]')).toHaveCount(0, { timeout: 60_000 });
      await call.watchTasks();
      // On a timeline with the lanes out of sight, and then on the lanes.
      for (const chart of [0, 2]) {
        const { x, y } = (await call.scrollToChart(chart)).value;
        for (const from of [300, 450, 350]) {
          await page.mouse.move(x + from, y + 50);
          await page.mouse.down();
          await page.mouse.move(x + from + 120, y + 50, { steps: 12 });
          await page.mouse.up();
          await call.followedBrush(keys.length);
          await page.waitForTimeout(CATCH_UP_MS);
        }
      }
      return [longestTask((await call.longestTask()).value, 'Brush six panels')];
    });
  },
};

/**
 * @param {string} about
 * @param {import('../workloads/workload.js').Workload} workload
 * @param {number} count
 * @param {string} noun
 * @returns {Case}
 */
function otherJson(about, workload, count, noun) {
  return {
    about,
    async run(bench) {
      const input = await bench.input(workload, count);
      const ours = await bench.inTab('app', input, (tab) => dropAndCheck(tab, input));
      return compareWithJsonParse(bench, input, sizeOf(input, noun), ours);
    },
  };
}

export const pretty = otherJson(
  'The same trace, pretty-printed',
  prettyTraceJson,
  MILLION,
  'pretty-printed slices',
);
export const recorded = otherJson(
  'A large trace recorded from Chromium',
  recordedTrace,
  24,
  'recorded page visits',
);

/**
 * @param {number} millions
 * @returns {Case}
 */
export function scaling(millions) {
  return {
    about: `Drop ${millions}M slices (${(0.177 * millions).toFixed(1)} GB), beside 1M`,
    onRequest: true,
    async run(bench) {
      /** @param {number} count */
      const measure = async (count) => {
        const input = await bench.input(traceJson, count);
        const opened = await bench.inTab('app', input, (tab) => dropAndScroll(tab, input));
        return { ...opened, title: sizeOf(input, 'slices') };
      };
      const small = await measure(MILLION);
      const large = await measure(millions * MILLION);
      // Linear, with a fifth to spare.
      const factor = (millions * 6) / 5;
      const yardstick = `${factor} times ${small.title}`;
      return [
        {
          work: `${large.title}: drop to first table`,
          unit: 'ms',
          ours: large.ms,
          against: [yardstick, factor * small.ms],
          goal: 1,
        },
        {
          work: `${large.title}: peak memory`,
          unit: 'MiB',
          ours: large.mib,
          against: [yardstick, factor * small.mib],
          goal: 1,
        },
        longestTask(large.longestTaskMs),
      ];
    },
  };
}
