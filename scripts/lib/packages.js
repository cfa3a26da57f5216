// Keeps a folder's node_modules in step with its lock file.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readJson } from './json.js';
import { root } from './paths.js';
import { announce, run } from './run.js';

/** @typedef {{ packages: Record<string, { version?: string, optional?: boolean }> }} LockFile */

/** @param {string} folder */
function isInstalled(folder) {
  const record = join(folder, 'node_modules', '.package-lock.json');
  if (!existsSync(record)) return false;
  const installed = /** @type {LockFile} */ (readJson(record)).packages;
  const wanted = /** @type {LockFile} */ (readJson(join(folder, 'package-lock.json'))).packages;
  return Object.entries(wanted).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
}

export async function ensurePackages(folder = root) {
  if (isInstalled(folder)) return;
  announce('Installing npm packages');
  // An outer `npm install --global` or `npm pack --dry-run` hands its settings down to us.
  const settings = ['--global=false', '--dry-run=false', '--include=dev', `--prefix=${folder}`];
  await run('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund', ...settings], {
    cwd: folder,
  });
}
