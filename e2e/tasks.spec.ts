// Questions that people really bring, answered through the page alone.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/pivot-page.js';
import { cacheLog, chromeTrace } from './support/small-inputs.js';

function perfSample(time: number, event: string, period: number, leaf: string): string {
  const frames = [leaf, 'main'].map((name) => `\t    55d0c0de ${name}+0x10 (/usr/bin/app)\n`);
  return `app  100/100 [000] 5.00${time}000: ${period} ${event}: \n${frames.join('')}\n`;
}

test('instructions per cycle by function, from a perf file', async ({ app, writeInput }) => {
  const samples = [
    perfSample(1, 'cycles', 3000, 'parse'),
    perfSample(2, 'instructions', 1000, 'parse'),
    perfSample(3, 'cycles', 1000, 'parse'),
    perfSample(4, 'cycles', 1000, 'hash'),
    perfSample(5, 'instructions', 2500, 'hash'),
  ];
  await app.open(writeInput('perf.txt', samples.join('')));
  await app.groupBy('Function');
  await app.addFormula(
    "sum(weight where event = 'instructions') / sum(weight where event = 'cycles')",
    'My IPC',
  );
  await app.sortBy('My IPC');
  await app.expectLines(['My IPC'], ['Total | 0.700', 'hash | 2.500', 'parse | 0.250']);
});

test('the costliest header over a dropped folder of clang files', async ({ app }, testInfo) => {
  const folder = testInfo.outputPath('build');
  for (const [unit, own] of Object.entries({ a: 50, b: 20, c: 10 })) {
    const header = (detail: string, start: number, duration: number) => ({
      name: 'Source',
      pid: 1,
      start,
      duration,
      args: { detail },
    });
    mkdirSync(join(folder, unit), { recursive: true });
    writeFileSync(
      join(folder, unit, 'main.json'),
      chromeTrace({ 1: 'clang' }, [
        { name: 'ExecuteCompiler', pid: 1, start: 0, duration: 100 },
        header('common.h', 0, 30),
        header(`${unit}.h`, 30, own),
      ]),
    );
  }
  await app.open(folder);
  await expect(app.button(/^3 files/)).toBeVisible();
  await app.showView('Costliest headers');
  await app.expectLines(
    ['Total time'],
    [
      'Total | 170.00 ms',
      'common.h | 90.00 ms',
      'a.h | 50.00 ms',
      'b.h | 20.00 ms',
      'c.h | 10.00 ms',
    ],
  );
});

test('a hit rate by service from a CSV, saved, and reused after a reload', async ({
  app,
  writeInput,
}) => {
  await app.open(writeInput('monday.csv', cacheLog()));
  await app.groupBy('service');
  await app.addFormula('hits / lookups', 'Hit rate');
  await app.sortBy('Hit rate');
  await app.expectLines(['Hit rate'], ['Total | 0.137', 'cart | 0.750', 'search | 0.100']);
  await app.button('Save this view').click();
  await app.dialog.getByLabel('Name').fill('Cache');
  await app.button('Save').click();

  await app.page.goto(app.page.url().replace(/#.*/, ''));
  await app.open(writeInput('tuesday.csv', cacheLog(0.2)));
  await app.showView('Cache');
  await app.expectLines(['Hit rate'], ['Total | 0.027', 'cart | 0.150', 'search | 0.020']);
});
