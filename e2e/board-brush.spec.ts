// A brush on a board that is taller than the window. The trace is in support/two-processes.ts.

import type { Locator } from '@playwright/test';
import { expect, PivotPage, test } from './support/pivot-page.js';
import { twoProcesses } from './support/two-processes.js';

function pictureOf(chart: Locator): Promise<string> {
  return chart.locator('canvas').evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
}

test('panels out of sight follow, a folded one asks nothing, and Back undoes it', async ({
  app,
  page,
  writeInput,
}) => {
  await app.open(writeInput('run.json', twoProcesses()));
  await page.locator('trace-pivot').evaluate((widget: HTMLElementTagNameMap['trace-pivot']) => {
    const panel = (title: string, key = 'process') => ({
      title,
      view: { version: 1, groups: [key], columns: ['self_time'] },
    });
    const folded = { ...panel('Folded', 'depth'), folded: true };
    const panels = [panel('First'), folded, panel('Second'), panel('Third'), panel('Last')];
    return widget.setBoard({ version: 1, panels });
  });
  await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
  const last = new PivotPage(page, page.getByRole('group', { name: 'Last', exact: true }));
  const [chart, lastChart] = [
    page.getByRole('application').first(),
    last.root.getByRole('application'),
  ];
  await expect(lastChart).not.toBeInViewport();
  const whole = await pictureOf(chart);
  const requests = await page.evaluateHandle(() => {
    const sent: string[] = [];
    Worker.prototype.postMessage = new Proxy(Reflect.get(Worker.prototype, 'postMessage'), {
      apply(post, worker, args: unknown[]) {
        sent.push(
          JSON.stringify(args[0], (_, value: unknown) => (typeof value === 'bigint' ? 0 : value)),
        );
        Reflect.apply(post, worker, args);
      },
    });
    return sent;
  });

  const { x = 0, y = 0, width = 0 } = (await chart.boundingBox()) ?? {};
  const at = (share: number) => [x + 200 + share * (width - 212), y + 60] as const;
  await page.mouse.move(...at(0.45));
  await page.mouse.down();
  await page.mouse.move(...at(0.925), { steps: 3 });
  await page.mouse.up();
  await last.expectLines(
    ['Self time'],
    ['Total | 450.00 ms', 'Browser | 400.00 ms', 'GPU | 50.00 ms'],
  );
  await expect.poll(() => pictureOf(chart)).not.toBe(whole);
  await expect
    .poll(async () => (await pictureOf(lastChart)) === (await pictureOf(chart)))
    .toBe(true);
  const views = (await requests.jsonValue()).filter((request) => request.includes('"groups"'));
  expect(views.map((view) => /"formula":"(\w+)"/.exec(view)?.[1])).toEqual(
    Array(4).fill('process'),
  );

  await page.goBack();
  await last.expectLines(
    ['Self time'],
    ['Total | 900.00 ms', 'Browser | 800.00 ms', 'GPU | 100.00 ms'],
  );
});
