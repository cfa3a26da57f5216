// npm run build [-- -DCMAKE_OPTION=VALUE...]: sets up what is missing and builds dist/.

import { buildAll } from './lib/build.js';
import { main } from './lib/run.js';

await main(() => buildAll(process.argv.slice(2)));
