// What the widget holds on to as it is moved, removed, closed and opened again.

import type { TracePivotElement } from '../web/src/widget/index.js';
import { expect, type HostPage, test, WIDGET } from './support/host-page.js';
import { twoProcesses } from './support/two-processes.js';

test('moving it keeps its data, and removing it frees its worker', async ({ host }) => {
  const { page } = host;
  let fetches = 0;
  await host.visit(`${host.script}${WIDGET}<aside></aside>`, {
    '/run.json': (_, response) => {
      fetches++;
      response.end(twoProcesses());
    },
  });
  await expect(host.line('Browser')).toBeVisible();
  await host.onWidget((widget) => document.querySelector('aside')?.append(widget));
  await host.showView('Top by self time');
  await expect(page.getByRole('application')).toHaveAttribute('aria-busy', 'false');
  expect(fetches).toBe(1);

  const widget = await page.locator('trace-pivot').elementHandle();
  await widget?.evaluate((element) => element.remove());
  await host.expectWorkers(0);
  await widget?.evaluate((element) => document.body.append(element));
  await expect(host.line('Parse')).toContainText('320');
  await host.expectWorkers(1);

  // Outside the page, a new source waits.
  const isLoaded = await widget?.evaluate(async (element: TracePivotElement) => {
    element.remove();
    element.close();
    element.src = 'run.json?again';
    await element.updateComplete;
    return element.query().then(Boolean, () => false);
  });
  expect(isLoaded).toBe(false);
  await widget?.evaluate((element) => document.body.append(element));
  await expect(host.line('Browser')).toContainText('800');
});

test('removed while a baseline loads, it comes back with the same view', async ({ host }) => {
  let fetches = 0;
  await host.visit(host.script + WIDGET, {
    '/old.json': (_, response) => {
      if (++fetches > 1) response.end(twoProcesses());
    },
  });
  await host.showView('Call tree');
  await host.onWidget((widget) => void widget.compare('old.json').catch(() => {}));
  await expect.poll(() => fetches).toBe(1);
  const widget = await host.page.locator('trace-pivot').elementHandle();
  await widget?.evaluate((element) => element.remove());
  await host.expectWorkers(0);
  await widget?.evaluate((element) => document.body.append(element));
  await expect(host.button('Stop comparing')).toBeVisible();
  expect(await host.onWidget(({ view }) => view?.groups)).toMatchObject([{ formula: 'stack' }]);
});

test('a load that fails or is overtaken leaves no worker behind', async ({ host }) => {
  await host.visit(`${host.script}<trace-pivot></trace-pivot>`);
  const outcomes = await host.onWidget(async (widget) => {
    const outcomeOf = (work: Promise<unknown>) =>
      work.then(
        () => 'loaded',
        (error: { code: string }) => error.code,
      );
    const seen = new Set<string>();
    for (let round = 0; round < 3; round++) {
      const overtaken = outcomeOf(widget.load('run.json'));
      seen.add(`first ${await outcomeOf(widget.load('run.json'))}`);
      seen.add(`overtaken ${await overtaken}`);
      seen.add(`missing ${await outcomeOf(widget.load('missing.json'))}`);
      const passing = document.body.appendChild(document.createElement('trace-pivot'));
      const removed = outcomeOf(passing.load('run.json'));
      passing.remove();
      await removed;
    }
    return [...seen];
  });
  expect(outcomes).toEqual(['first loaded', 'overtaken cancelled', 'missing network']);
  await host.expectWorkers(1);
  await host.onWidget((widget) => widget.close());
  await host.expectWorkers(0);
});

/** Opens a trace in one widget that is then closed, and in others that are removed, in turn. */
function openAndClose(host: HostPage, times: number): Promise<void> {
  return host.page.evaluate(async (rounds) => {
    const lasting = document.querySelector('trace-pivot') as TracePivotElement;
    for (let round = 0; round < rounds; round++) {
      const isNew = round % 2 === 0;
      const widget = isNew ? document.createElement('trace-pivot') : lasting;
      document.body.prepend(widget);
      widget.preset = round % 4 < 2 ? 'By process' : 'Call tree';
      await widget.load('run.json');
      while (!widget.shadowRoot?.querySelector('[role=application][aria-busy=false]')) {
        await new Promise(requestAnimationFrame);
      }
      if (isNew) widget.remove();
      else widget.close();
    }
  }, times);
}

test('opening and closing 50 times leaks neither workers nor memory', async ({ host }) => {
  test.slow();
  await host.run('');
  const devTools = await host.page.context().newCDPSession(host.page);
  const measure = async () => {
    await host.expectWorkers(0);
    await host.page.requestGC();
    const { nodes, jsEventListeners } = await devTools.send('Memory.getDOMCounters');
    const { usedSize, backingStorageSize } = await devTools.send('Runtime.getHeapUsage');
    return { nodes, listeners: jsEventListeners, bytes: usedSize + backingStorageSize };
  };
  await openAndClose(host, 8);
  const before = await measure();
  await openAndClose(host, 44);
  await expect(async () => {
    const after = await measure();
    expect(after.nodes).toBeLessThanOrEqual(before.nodes);
    expect(after.listeners).toBeLessThanOrEqual(before.listeners);
    expect(after.bytes - before.bytes).toBeLessThan(1_000_000);
  }).toPass({ timeout: 20_000 });
});
