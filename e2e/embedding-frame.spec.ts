// embed.html in a host page whose policy allows a frame, and no WebAssembly.

import type { Page } from '@playwright/test';
import { expect, type HostPage, test } from './support/host-page.js';

interface Reply {
  value?: unknown;
  error?: { code: string; message: string };
}

function visit(host: HostPage, appUrl: string, script: string): Promise<void> {
  const policy = `default-src 'self'; frame-src ${new URL(appUrl).origin}`;
  return host.visit(
    '<script type="module" src="host.js"></script>',
    { '/host.js': script },
    policy,
  );
}

/** A `Blob` comes back as its text. */
function call(page: Page, method: string, ...args: unknown[]): Promise<Reply> {
  const ask = async (message: { id: string; method: string; args: unknown[] }) => {
    const frame = document.querySelector('iframe') as HTMLIFrameElement;
    const reply = await new Promise<Reply>((resolve) => {
      addEventListener('message', ({ data }: MessageEvent<Reply & { id?: string }>) => {
        if (data.id === message.id) resolve(data);
      });
      frame.contentWindow?.postMessage({ type: 'tracepivot-call', ...message }, frame.src);
    });
    return reply.value instanceof Blob ? { value: await reply.value.text() } : reply;
  };
  return page.evaluate(ask, { id: crypto.randomUUID(), method, args });
}

test('the host loads, queries and hears events through messages', async ({ host, appUrl }) => {
  const { page } = host;
  const logSelections = `addEventListener('message', ({ data }) => {
    if (data.type === 'tracepivot-select') console.log(data.detail.label);
  });`;
  await visit(host, appUrl, host.example('frame.js') + logSelections);
  await expect.poll(() => host.logs).toEqual(['900000000 ns']);
  const frame = page.frameLocator('iframe');
  await expect(frame.getByRole('button', { name: 'Open' })).toHaveCount(0);

  await call(page, 'setView', { version: 1, groups: ['process'], columns: ['count()'] });
  await call(page, 'setVariant', 'process', 'pid');
  expect(await call(page, 'getView')).toMatchObject({ value: { groups: [{ variant: 'pid' }] } });
  expect((await call(page, 'export', 'csv')).value).toMatch(/\n1,6\r?\n2,2\r?\n$/);
  const sql = await call(page, 'sql', undefined, { from: 'fleet' });
  expect(sql.value).toMatch(/FROM fleet\b/);
  await call(page, 'setAttribute', 'preset', 'By process');
  await frame.getByRole('gridcell', { name: 'GPU' }).click();
  await expect.poll(() => host.logs.at(-1)).toBe('GPU');

  const refusals: [[string, ...unknown[]], string, RegExp][] = [
    [['setView', { version: 1, filter: 'nmae = 1' }], 'formula', /nmae/],
    [['export', 'csv', { version: 1, filter: 'nmae = 1' }], 'formula', /nmae/],
    [['export', 'xml'], 'input', /The formats are/],
    [['load', 'sample-trace.json.gz'], 'input', /fetches no URL/],
    [['compare', [{ url: 'sample-trace.json.gz' }]], 'input', /fetches no URL/],
    [['load', [], { baseline: 'sample-trace.json.gz' }], 'input', /fetches no URL/],
    [['setAttribute', 'plugins', 'plugin.js'], 'input', /no attribute "plugins"/],
    [['toString'], 'input', /no method "toString"/],
  ];
  for (const [message, code, reason] of refusals) {
    const { error } = await call(page, ...message);
    expect(error?.code).toBe(code);
    expect(error?.message).toMatch(reason);
  }
  await expect(frame.getByRole('gridcell', { name: 'GPU' })).toBeVisible();
});

test('cells can be copied from a frame that has no Clipboard API', async ({ host, appUrl }) => {
  await visit(host, appUrl, host.example('frame.js'));
  await host.page.frameLocator('iframe').getByRole('gridcell', { name: 'Total' }).click();
  await host.page.keyboard.press('Control+c');
  await host.page.context().grantPermissions(['clipboard-read']);
  await expect.poll(() => host.page.evaluate(() => navigator.clipboard.readText())).toBe('Total');
});

test("the frame hears its parent only, and no other window of the host's", async ({
  host,
  appUrl,
}) => {
  await visit(host, appUrl, host.example('frame.js'));
  await expect.poll(() => host.logs).toEqual(['900000000 ns']);
  const sibling = host.page.waitForEvent('frameattached');
  await host.page.evaluate(() => document.body.append(document.createElement('iframe')));
  await (
    await sibling
  ).evaluate((origin) => {
    parent[0]?.postMessage({ type: 'tracepivot-call', method: 'close' }, origin);
  }, appUrl);
  expect(await call(host.page, 'getView')).toMatchObject({ value: { table: 'slices' } });
});

test('a frame that names another origin, or any, stays silent', async ({ host, appUrl }) => {
  await visit(
    host,
    appUrl,
    `addEventListener('message', ({ data }) => console.log('heard ' + data.type));
    for (const origin of ['${new URL(appUrl).origin}', '*', '']) {
      const frame = document.createElement('iframe');
      frame.src = '${appUrl}embed.html?theme=light&origin=' + origin;
      const call = { type: 'tracepivot-call', method: 'setAttribute', args: ['theme', 'dark'] };
      frame.onload = () => frame.contentWindow.postMessage(call, frame.src);
      document.body.append(frame);
    }`,
  );
  await expect
    .poll(() => host.logs.filter((log) => log.includes('ignored a call')))
    .toHaveLength(3);
  expect(host.logs.filter((log) => log.startsWith('heard'))).toEqual([]);
  for (const frame of host.page.mainFrame().childFrames()) {
    await expect(frame.locator('trace-pivot')).toHaveAttribute('theme', 'light');
  }
});
