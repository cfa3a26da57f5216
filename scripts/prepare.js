// npm's `prepare` hook: builds dist/ when the package is packed, or installed from git or a folder.

import { existsSync, realpathSync } from 'node:fs';
import { sep } from 'node:path';
import { buildAll } from './lib/build.js';
import { root } from './lib/paths.js';
import { main } from './lib/run.js';

// npm also runs the hook when a checkout installs its own dependencies, which needs no build.
const { npm_command: command = '', npm_config_global: global, INIT_CWD: caller = '' } = process.env;
const installsOwnDependencies =
  ['ci', 'install'].includes(command) &&
  global !== 'true' &&
  existsSync(caller) &&
  (realpathSync(caller) + sep).startsWith(root + sep);

if (!installsOwnDependencies) await main(buildAll);
