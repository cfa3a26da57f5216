// A project outside the checkout, which installs the package and uses it.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { capture, run, runTool, ScriptError } from '../lib/run.js';

const CSV = 'service,hits\ncart,3\ncart,4\n';

const API_USE = `import { open } from 'tracepivot';
const engine = await open('cache.csv');
console.log(String((await engine.query({ version: 1, columns: ['sum(hits)'] })).rows));
engine.close();
`;

const WIDGET_USE = `import 'tracepivot/widget';
const widget = document.body.appendChild(document.createElement('trace-pivot'));
widget.addEventListener('tracepivot-select', ({ detail }) => console.log(detail.label.length));
// @ts-expect-error A view needs its version.
await widget.setView({});
`;

/**
 * Lends a new folder outside the checkout. A failed assertion becomes an ordinary failure.
 * @param {(folder: string) => Promise<void>} work
 */
export async function inScratchFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), 'tracepivot-'));
  try {
    await work(folder);
  } catch (error) {
    throw error instanceof assert.AssertionError ? new ScriptError(error.message) : error;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/**
 * Runs a script, and checks all that it prints.
 * @param {string} cwd
 * @param {string[]} args
 * @param {string} output
 */
export async function expectOutput(cwd, args, output) {
  assert.deepEqual(await capture(process.execPath, args, { cwd }), { succeeded: true, output });
}

/**
 * @param {string} cwd
 * @param {string} command
 */
async function checkServer(cwd, command) {
  const args = ['cache.csv', '--port', '0', '--no-open'];
  const server = spawn(command, args, { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    const printed = await Promise.race([once(server.stdout, 'data'), once(server, 'close')]);
    const url = /http:\S+/.exec(String(printed))?.[0] ?? assert.fail('The server did not start.');
    assert.match(await (await fetch(url)).text(), /<trace-pivot/);
    assert.match(await (await fetch(`${url}files.json`)).text(), /cache\.csv/);
    for (const name of ['app.js', 'worker.js', 'tracepivot.wasm']) {
      const served = Buffer.from(await (await fetch(url + name)).arrayBuffer());
      const installed = readFileSync(join(cwd, 'node_modules', 'tracepivot', 'dist', name));
      assert.ok(served.equals(installed), `${name} is not served.`);
    }
  } finally {
    server.kill();
  }
}

/**
 * Checks the command, the server, the API and the typings.
 * @param {string} cwd An empty folder.
 * @param {string[]} installArgs For `npm install`.
 */
export async function installAndUse(cwd, installArgs) {
  const compilerOptions = { module: 'nodenext', target: 'es2022', strict: true, noEmit: true };
  const files = {
    'package.json': JSON.stringify({ private: true, type: 'module' }),
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    'cache.csv': CSV,
    'api.js': API_USE,
    'typed-api.ts': API_USE,
    'typed-widget.ts': WIDGET_USE,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const settings = ['--no-audit', '--no-fund', `--prefix=${cwd}`];
  await run('npm', ['install', ...settings, ...installArgs], { cwd });

  const command = join(cwd, 'node_modules', '.bin', 'tracepivot');
  const query = ['query', 'cache.csv', '--select', 'sum(hits)', '--format', 'csv'];
  await expectOutput(cwd, [command, ...query], 'sum(hits)\n7\n');
  await expectOutput(cwd, [command, 'report', 'cache.csv', '-o', 'report.html'], '');
  await expectOutput(cwd, ['api.js'], '7\n');
  await checkServer(cwd, command);
  await runTool('tsc', [], { cwd });
}
