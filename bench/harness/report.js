// Turns the figures of several runs into a Markdown table of medians and ratios.

/**
 * One line of the report, from one run.
 * @typedef {object} Figure
 * @property {string} work
 * @property {'ms' | 'MiB' | 'KB' | 'MB/s'} unit Only for MB/s is more better.
 * @property {number} ours
 * @property {[name: string, value: number]} [against] A peer, or another yardstick.
 * @property {number} [goal] The least ratio that we accept. Above 1, we are ahead.
 */

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? NaN) + (sorted[sorted.length >> 1] ?? NaN)) / 2;
}

/** @param {number} value */
function spell(value) {
  return value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 1 : 0 });
}

/**
 * @param {number[]} values
 * @param {string} unit
 */
function summarize(values, unit) {
  if (values.some(Number.isNaN)) return 'not measured';
  const [least, most] = [spell(Math.min(...values)), spell(Math.max(...values))];
  return `${spell(median(values))} ${unit}${least === most ? '' : ` (${least}-${most})`}`;
}

/** @param {[Figure, ...Figure[]]} runs */
function cellsOf(runs) {
  const [{ work, unit, against, goal }] = runs;
  const ours = runs.map((figure) => figure.ours);
  if (!against) return [work, summarize(ours, unit), '', '', ''];

  const theirs = runs.map((figure) => figure.against?.[1] ?? NaN);
  const ratio = unit === 'MB/s' ? median(ours) / median(theirs) : median(theirs) / median(ours);
  const hasVerdict = goal !== undefined && !Number.isNaN(ratio);
  return [
    work,
    summarize(ours, unit),
    `${against[0]}: ${summarize(theirs, unit)}`,
    Number.isFinite(ratio) ? `${ratio.toFixed(ratio < 10 ? 2 : 0)}x` : '',
    hasVerdict ? `${goal}x: ${ratio >= goal ? 'met' : 'MISSED'}` : '',
  ];
}

/** @param {Figure[]} figures Those of every run. The ones that share a `work` become one line. */
export function formatReport(figures) {
  /** @type {Map<string, [Figure, ...Figure[]]>} */
  const byWork = new Map();
  for (const figure of figures)
    byWork.set(figure.work, [figure, ...(byWork.get(figure.work) ?? [])]);

  const header = ['Work', 'Tracepivot', 'Against', 'Ratio', 'Goal'];
  const body = [...byWork.values()].map(cellsOf);
  const widths = header.map((_, i) =>
    Math.max(...[header, ...body].map((row) => row[i]?.length ?? 0)),
  );
  return [header, widths.map((width) => '-'.repeat(width)), ...body]
    .map((row) => `| ${row.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join(' | ')} |`)
    .join('\n');
}

/**
 * Names an input's size: `1M slices (177 MB)`.
 * @param {{ count: number, bytes: number }} input
 * @param {string} noun
 */
export function sizeOf({ count, bytes }, noun) {
  const amount = count.toLocaleString('en', { notation: 'compact' });
  return `${amount} ${noun} (${spell(bytes / 1e6)} MB)`;
}

/**
 * A time that must not exceed a yardstick's.
 * @type {(work: string, timing: { ms: number }, yardstick: string, ms: number) => Figure}
 */
export const within = (work, timing, yardstick, ms) => ({
  work,
  unit: 'ms',
  ours: timing.ms,
  against: [yardstick, ms],
  goal: 1,
});
