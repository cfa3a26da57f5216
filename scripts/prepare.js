// npm's `prepare` hook: builds dist/ when the package is packed, or installed from git or a folder.

import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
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

/**
 * For `npm install --global git+...`, npm first installs in a temporary clone, also globally. That
 * leaves a link to the clone where the package belongs, so the package would vanish with the clone.
 */
function undoLinkToClone() {
  const { npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: isInnerInstall } = process.env;
  if (global !== 'true' || !prefix || isInnerInstall) return;
  const place = join(prefix, 'lib', 'node_modules', 'tracepivot');
  const isLink = existsSync(place) && lstatSync(place).isSymbolicLink();
  if (!isLink || realpathSync(place) !== root || !basename(root).startsWith('git-clone')) return;
  unlinkSync(place);
  mkdirSync(place);
}

if (!installsOwnDependencies) await main(buildAll);
undoLinkToClone();
