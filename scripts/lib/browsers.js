// Finds, installs and launches the browsers that tests, benchmarks and recordings use.

import { existsSync } from 'node:fs';
import { findProgram } from './paths.js';
import { announce, run, runTool, ScriptError } from './run.js';

/** These keep Chromium off the network: only loopback resolves. */
export const CHROMIUM_ARGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-quic',
  '--disable-sync',
  '--no-first-run',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
];

/** Undefined leaves the choice to Playwright, which then uses its own download. */
export function findChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
  return process.env.CHROMIUM || findProgram(...names);
}

export function findFirefox() {
  return process.env.FIREFOX || findProgram('firefox-esr', 'firefox');
}

/** @param {string[]} [extraArgs] */
export async function launchChromium(extraArgs = []) {
  const { chromium } = await import('@playwright/test');
  return chromium.launch({
    executablePath: findChromium(),
    args: [...CHROMIUM_ARGS, ...extraArgs],
  });
}

function canInstallDebianPackages() {
  return process.getuid?.() === 0 && findProgram('apt-get') !== undefined;
}

/** @param {string} name */
async function installDebianPackage(name) {
  announce(`Installing ${name}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  await run('apt-get', ['update', '-q'], { env });
  await run('apt-get', ['install', '-q', '-y', name], { env });
}

export async function ensureChromium() {
  if (findChromium()) return;
  const { chromium } = await import('@playwright/test');
  if (existsSync(chromium.executablePath())) return;
  try {
    if (canInstallDebianPackages()) return await installDebianPackage('chromium');
    announce("Installing Playwright's Chromium");
    await runTool('playwright', ['install', 'chromium']);
  } catch (cause) {
    throw new ScriptError(
      'Chromium is needed: install it (apt install chromium) or set CHROMIUM to its path.',
      { cause },
    );
  }
}

/** Firefox serves one smoke test, which is skipped where it is missing. */
export async function ensureFirefox() {
  if (!findFirefox() && canInstallDebianPackages()) await installDebianPackage('firefox-esr');
}
