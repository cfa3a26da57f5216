import { expect, test } from 'vitest';
import { layerViolations } from './layers.js';

test.each([
  ['core/table/a.cc', '#include "core/table/b.h"'],
  ['core/engine/a.cc', '#include "core/base/b.h"'],
  ['core/base/a.h', '#include <vector>'],
  ['plugins/csv/a.cc', '#include "plugins/csv/b.h"\n#include "core/scan/b.h"'],
  ['wasm/a.cc', '#include "plugins/csv/b.h"\n#include "core/query/b.h"'],
  ['web/src/app/a.ts', "import { b } from '../protocol/b.js';\nimport { html } from 'lit';"],
  ['web/src/components/charts/a.ts', "import { b } from '../b.js';"],
  ['web/src/cli/a.ts', "import { b } from '../worker/b.js';"],
])('%s may say %s', (path, text) => {
  expect(layerViolations(path, text)).toEqual([]);
});

test.each([
  ['core/base/a.h', '#include "core/table/b.h"', 'core/table/b.h'],
  ['core/query/a.cc', '#  include "core/ingest/b.h"', 'core/ingest/b.h'],
  ['core/engine/a.cc', '#include "plugins/csv/b.h"', 'plugins/csv/b.h'],
  ['core/table/a.cc', '#include "tests/b.h"', 'tests/b.h'],
  ['plugins/csv/a.cc', '#include "core/query/b.h"', 'core/query/b.h'],
  ['plugins/csv/a.cc', '#include "plugins/perf/b.h"', 'plugins/perf/b.h'],
  ['web/src/client/a.ts', "import type {\n  B,\n} from '../worker/b.js';", 'web/src/worker/b.js'],
  ['web/src/state/a.ts', "import '../widget/b.js';", 'web/src/widget/b.js'],
  ['web/src/api/a.ts', "await import('../state/b.js');", 'web/src/state/b.js'],
  ['web/src/protocol/a.ts', "export * from '../client/b.js';", 'web/src/client/b.js'],
])('%s may not say %s', (path, text, used) => {
  expect(layerViolations(path, text)).toEqual([expect.stringContaining(`may not use ${used}`)]);
});

test('a new module must be given a place', () => {
  expect(layerViolations('core/misc/a.h', '')).toEqual([expect.stringContaining('core/misc')]);
});
