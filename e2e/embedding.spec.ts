// The widget in a page of another origin, as docs/embedding.md describes it.

import { EVENT_LOG, expect, OWN_SCRIPT, test, WIDGET } from './support/host-page.js';
import { dropFiles } from './support/test.js';
import { twoProcesses } from './support/two-processes.js';

test('one script tag shows a trace under a strict policy, with no isolation', async ({ host }) => {
  await host.visit(host.example('page.html'));
  await expect(host.line('Parse')).toContainText('320');
  expect(await host.page.evaluate(() => crossOriginIsolated)).toBe(false);

  // Every part that sets a style or opens a layer has to get past the policy too.
  for (const name of ['Lanes', 'Flame graph', 'Timeline']) {
    await host.page.getByRole('tab', { name }).click();
    await host.page.getByRole('application', { name, exact: true }).hover();
  }
  await expect(host.page.getByRole('tooltip')).toBeVisible();
  await host.button('Columns').click();
  await expect(host.page.getByRole('menu')).toBeVisible();
});

test('a policy that lacks something gets a message that names it', async ({ host }) => {
  for (const needed of ["'wasm-unsafe-eval'", 'worker-src blob:']) {
    await host.visit(host.script + WIDGET, {}, host.example('policy.txt').replace(needed, ''));
    await expect(host.alert).toContainText(needed);
    await host.expectWorkers(0);
  }
  // These refusals were the point.
  host.violations.length = 0;
});

test('several widgets, and a second copy of the script, keep apart', async ({ host, appUrl }) => {
  const again = `<script type="module" src="${appUrl}trace-pivot.js?again"></script>`;
  await host.visit(host.script + again + WIDGET + WIDGET.replace('run', 'slow'), {
    '/slow.json': twoProcesses({ paintEndMs: 850, paintName: 'Blit' }),
  });
  const [first, second] = [0, 1].map((at) => host.page.locator('trace-pivot').nth(at));
  await second?.getByRole('button', { name: 'Top by self time' }).click();
  await expect(host.line('Blit')).toContainText('150');
  await expect(first!.getByRole('row').filter({ hasText: 'Browser' })).toContainText('800');
  await expect(first!.getByText('Blit')).toHaveCount(0);
  await host.expectWorkers(2);
});

test('styles leak neither way, and variables and parts theme it', async ({ host }) => {
  const hostile = `
    * { color: red !important; font: italic 30px serif !important; letter-spacing: 5px !important;
        text-transform: uppercase; word-break: break-all; }
    button, div[role], canvas { display: none; }`;
  await host.visit(
    `<link rel="stylesheet" href="host.css">${host.script}${WIDGET}<p class="chip error">Mine</p>`,
    { '/host.css': hostile + host.example('theme.css') },
  );
  const cell = host.line('Browser').getByText('Browser');
  await expect(cell).toHaveCSS('color', 'rgb(28, 35, 48)');
  await expect(cell).toHaveCSS('font-size', '13px');
  await expect(cell).toHaveCSS('font-style', 'normal');
  await expect(cell).toHaveCSS('letter-spacing', 'normal');
  await expect(cell).toHaveCSS('text-transform', 'none');
  await expect(cell).toHaveCSS('word-break', 'normal');
  await expect(host.page.getByText('Mine')).toHaveCSS('display', 'block');
  const sheets = () => document.styleSheets.length + document.adoptedStyleSheets.length;
  expect(await host.page.evaluate(sheets)).toBe(1);

  await expect(host.line('Total')).toHaveCSS('background-color', 'rgb(254, 249, 195)');
  await expect(host.button('By process')).toHaveCSS('color', 'rgb(124, 58, 237)');
  const colorInBar = (canvas: HTMLCanvasElement) => {
    const row = canvas.getContext('2d')?.getImageData(150, canvas.height - 40, 3, 1).data ?? [];
    return [...row].join();
  };
  await expect.poll(() => host.page.locator('canvas').evaluate(colorInBar)).toContain('124,58,237');

  // A variable may be set further up, and at any time.
  await host.page.evaluate(() => {
    document.body.style.setProperty('--tracepivot-text', '#010203');
    document.querySelector('trace-pivot')?.style.setProperty('--tracepivot-series-0', '#0a141e');
  });
  await expect(cell).toHaveCSS('color', 'rgb(1, 2, 3)');
  await expect.poll(() => host.page.locator('canvas').evaluate(colorInBar)).toContain('10,20,30');
});

test('a failed fetch shows why, and fires the error event', async ({ host, serveSite }) => {
  const withoutCors = await serveSite({ routes: { '/run.json': twoProcesses() } });
  const policy = host.example('policy.txt').replace('connect-src', `connect-src ${withoutCors}`);
  await host.visit(
    `${OWN_SCRIPT}${host.script}<trace-pivot></trace-pivot>`,
    {
      '/host.js': EVENT_LOG,
      '/cut.json': (_, response) => {
        const body = twoProcesses();
        response.writeHead(200, { 'Content-Length': body.length });
        response.write(body.slice(0, 500), () => response.socket?.end());
      },
    },
    policy,
  );
  const failures = [
    ['missing.json', /missing\.json.*404/],
    [`${withoutCors}/run.json`, /run\.json.*CORS/],
    ['cut.json', /cut\.json.*cut short/],
  ] as const;
  for (const [url, reason] of failures) {
    await host.page
      .locator('trace-pivot')
      .evaluate((tag, src) => tag.setAttribute('src', src), url);
    await expect(host.alert).toContainText(reason);
    await expect.poll(() => host.logs.at(-1)).toMatch(reason);
  }
  expect(host.logs.map((log) => log.split(' ', 2).join(' '))).toEqual(
    failures.map(() => 'error: network'),
  );
  await host.expectWorkers(0);
});

test("it leaves the host's URL, storage, keys, wheel and drops alone", async ({
  host,
  writeInput,
}) => {
  const { page } = host;
  await host.visit(
    `${OWN_SCRIPT}${host.script}<h1>Drop here</h1>${WIDGET}${'<p>More</p>'.repeat(30)}`,
    {
      '/host.js': `
      addEventListener('dragover', (event) => event.preventDefault());
      for (const type of ['keydown', 'drop']) addEventListener(type, (event) => {
        if (event.target.localName === 'trace-pivot') return;
        console.log(type + (event.defaultPrevented ? ' taken' : ' free'));
        event.preventDefault();
      });`,
    },
  );
  await expect(host.line('Browser')).toBeVisible();
  const state = () =>
    page.evaluate(async () => ({
      address: [location.href, history.length, document.title],
      stored: [localStorage.length, sessionStorage.length, document.cookie],
      databases: await indexedDB.databases(),
    }));
  const before = await state();
  expect(await page.evaluate(() => document.activeElement?.localName)).toBe('body');

  await host.press('g', '/', '?');
  await dropFiles(
    page.getByRole('heading', { name: 'Drop here' }),
    writeInput('other.csv', 'a\n1'),
  );
  await expect
    .poll(() => host.logs)
    .toEqual([...Array<string>(3).fill('keydown free'), 'drop free']);
  await expect(page.getByRole('menu').or(host.dialog)).toHaveCount(0);

  await page.getByRole('application').hover();
  await page.mouse.wheel(0, 40);
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(40);
  await host.showView('Top by self time');
  await expect(host.line('Parse')).toContainText('320');
  expect(await state()).toEqual(before);
});
