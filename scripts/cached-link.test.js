import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { root } from './lib/paths.js';

const scratch = mkdtempSync(join(tmpdir(), 'cached-link-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const linker = join(scratch, 'linker.sh');
writeFileSync(linker, 'echo linked; cp main.o out/app.wasm; test "$(cat main.o)" != broken');

/**
 * Links one object in a new build folder.
 * @param {string} object
 * @param {string[]} flags
 */
function link(object, ...flags) {
  const cwd = mkdtempSync(join(scratch, 'build-'));
  mkdirSync(join(cwd, 'out'));
  writeFileSync(join(cwd, 'main.o'), object);
  const command = ['sh', linker, ...flags, 'main.o', '-o', 'out/app.mjs'];
  const { stdout, status } = spawnSync(
    process.execPath,
    [join(root, 'scripts', 'cached-link.js'), ...command],
    { cwd, env: { ...process.env, XDG_CACHE_HOME: scratch }, encoding: 'utf8' },
  );
  return { ran: stdout !== '', status, wasm: readFileSync(join(cwd, 'out/app.wasm'), 'utf8') };
}

test('a link is reused in another folder, until an input or a flag changes', () => {
  expect(link('one')).toEqual({ ran: true, status: 0, wasm: 'one' });
  expect(link('one')).toEqual({ ran: false, status: 0, wasm: 'one' });
  expect(link('two')).toEqual({ ran: true, status: 0, wasm: 'two' });
  expect(link('one', '-O3').ran).toBe(true);
});

test('a failed link fails again', () => {
  expect(link('broken')).toMatchObject({ ran: true, status: 1 });
  expect(link('broken')).toMatchObject({ ran: true, status: 1 });
});
