import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fuzzTargets, listTargets } from './targets.js';

/** `slow` outlasts the others if they may run beside it, and `broken` has a finding. */
const STAND_IN = `#!/bin/sh
if [ -z "$FUZZ_TARGET" ]; then printf 'slow seeds\\nbroken \\nquick a b\\n'; exit; fi
echo "+$FUZZ_TARGET" >> order
echo "$FUZZ_TARGET begins" >&2
case $FUZZ_TARGET in
  slow) [ "$1" = -max_total_time=1 ] || until grep -q -e -quick order; do sleep 0.05; done ;;
  broken) touch fuzz/findings/broken/crash ;;
esac
echo "stat::number_of_executed_units: \${#FUZZ_TARGET}000" >&2
echo "-$FUZZ_TARGET" >> order
[ $FUZZ_TARGET != broken ]
`;

/** @param {{ seconds: number, jobs: number }} settings */
async function fuzzStandIn(settings) {
  const checkout = mkdtempSync(join(tmpdir(), 'fuzz-'));
  const fuzzer = join(checkout, 'fuzzer');
  writeFileSync(fuzzer, STAND_IN, { mode: 0o755 });
  const print = vi.spyOn(console, 'error').mockReturnValue();
  onTestFinished(() => {
    print.mockRestore();
    rmSync(checkout, { recursive: true });
  });
  return {
    passed: await fuzzTargets(await listTargets(fuzzer), { fuzzer, checkout, ...settings }),
    printed: print.mock.calls.join('\n'),
    order: readFileSync(join(checkout, 'order'), 'utf8').trim().split('\n'),
    findings: readdirSync(join(checkout, 'fuzz', 'findings')),
  };
}

test('targets run side by side, each report stays whole, and a line sums up each', async () => {
  const { passed, printed, findings } = await fuzzStandIn({ seconds: 300, jobs: 2 });
  expect(passed).toBe(false);
  expect(printed).toContain('== slow\nslow begins\nstat::number_of_executed_units: 4000\n');
  expect(printed.split('\n').slice(-3)).toEqual([
    'ok    slow          4,000 executions',
    'FAIL  broken        6,000 executions',
    'ok    quick         5,000 executions',
  ]);
  expect(findings).toEqual(['broken']);
});

test('one job runs them in turn', async () => {
  const { order } = await fuzzStandIn({ seconds: 1, jobs: 1 });
  expect(order).toEqual(['+slow', '-slow', '+broken', '-broken', '+quick', '-quick']);
});
