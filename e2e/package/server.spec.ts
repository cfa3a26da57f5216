// `tracepivot FILE...`: what its server gives, and what it refuses.

import { rmSync } from 'node:fs';
import { request, type RequestOptions } from 'node:http';
import type { ServedFiles } from '../../web/src/app/served-files.js';
import { expect, test, words } from '../support/command.js';
import { docExample } from '../support/doc-examples.js';
import { PivotPage } from '../support/pivot-page.js';
import { browserTrace } from '../support/small-inputs.js';

/** Unlike fetch, it sends the path and the Host header as they are given. */
function statusOf(url: string, options: RequestOptions): Promise<number | undefined> {
  return new Promise((resolve, reject) => {
    request(url, options, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end();
  });
}

test('opens the files and the baseline that it is given', async ({
  page,
  serveApp,
  writeInput,
}) => {
  writeInput('old.json', browserTrace());
  writeInput('new #1 100%.json', browserTrace({ firstPid: 11, layout: 40 }));
  await page.goto(await serveApp('new #1 100%.json', '--baseline', 'old.json'));
  await expect(new PivotPage(page).line('Layout')).toContainText(/\+200/);
});

test("loads --plugin into the page's worker", async ({ page, serveApp, writeInput }) => {
  for (const name of ['jobs.mjs', 'jobs.log']) writeInput(name, docExample('plugins.md', name));
  await page.goto(await serveApp(...words('jobs.log --plugin jobs.mjs')));
  await expect(new PivotPage(page).line('small')).toContainText('250');
});

test('serves only the app and the named files, to this machine', async ({
  writeInput,
  serveApp,
}) => {
  const trace = writeInput('run.json', browserTrace());
  writeInput('private.txt', 'not named');
  const url = await serveApp('run.json');
  const { hostname, port } = new URL(url);
  expect(hostname).toBe('127.0.0.1');

  const listing = await fetch(`${url}files.json`);
  expect(listing.headers.get('Access-Control-Allow-Origin')).toBeNull();
  const path = ((await listing.json()) as ServedFiles).files[0]?.url.slice(1) ?? '';
  expect(await (await fetch(new URL(path, url))).text()).toBe(browserTrace());

  const hosts = {
    [`localhost:${port}`]: 200,
    [`other.example:${port}`]: 403,
    [`localhost.other.example:${port}`]: 403,
  };
  for (const [host, status] of Object.entries(hosts)) {
    expect(await statusOf(url, { path, headers: { host } }), host).toBe(status);
  }
  const unnamed = [
    path.replace('run.json', 'private.txt'),
    `${path}/../private.txt`,
    ...['/private.txt', '/run.json', '/../package.json', '/%2e%2e/package.json', '/node/cli.js'],
  ];
  for (const other of unnamed) expect(await statusOf(url, { path: other }), other).toBe(404);
  expect(await statusOf(url, { path, method: 'PUT' })).toBe(405);

  rmSync(trace);
  expect(await statusOf(url, { path })).toBe(404);
  expect(await statusOf(url, { path: '/' })).toBe(200);
});

test('says so when its port is taken', async ({ serveApp, run }) => {
  const { port } = new URL(await serveApp());
  expect(await run('--port', port, '--no-open')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/address already in use.*--port/),
  });
});
