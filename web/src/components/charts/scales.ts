// The marks on the charts' axes, and the text of the times and values that they show.

import type { TypeName } from '../../protocol/data-set.js';
import { exactTimeText } from '../../state/amounts.js';
import { DAY, HOUR, MINUTE, SECOND } from './clock-units.js';
import { lengthOf, type Span } from './framing.js';

type Unit = [name: string, size: number];

const TIME_UNITS: Unit[] = [
  [' s', 1e9],
  [' ms', 1e6],
  [' µs', 1e3],
  [' ns', 1],
];
const byteUnits = (suffix: string, scale: number) =>
  ['TB', 'GB', 'MB', 'kB', 'B'].map((name, at): Unit => [
    ` ${name}${suffix}`,
    1000 ** (4 - at) * scale,
  ]);

/** Largest first, in base units. */
const UNITS: Partial<Record<TypeName, Unit[]>> = {
  duration: TIME_UNITS,
  timestamp: TIME_UNITS,
  bytes: byteUnits('', 1),
  rate: byteUnits('/s', 1e-9),
  percent: [['%', 0.01]],
};

const digits = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 4 });
const whole = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const compact = new Intl.NumberFormat('en-US', {
  notation: 'compact',
  maximumSignificantDigits: 4,
});

/** A value to four digits. A plain number keeps all its whole digits unless it must be `short`. */
export function valueText(value: number, type: TypeName, { short = false } = {}): string {
  if (Number.isNaN(value)) return '–';
  const size = Math.abs(value);
  const units = UNITS[type];
  const unit = units?.find(([, unitSize]) => size >= unitSize) ?? units?.at(-1);
  if (unit && value !== 0) return `${digits.format(value / unit[1])}${unit[0]}`;
  return (size < 1000 ? digits : short ? compact : whole).format(value);
}

const CLOCK_UNITS = { d: DAY, h: HOUR, min: MINUTE };
/** The round lengths between 10 s and a day. Shortest first. */
const CLOCK_STEPS = [
  ...[15n, 30n].map((count) => count * SECOND),
  ...[1n, 2n, 5n, 10n, 15n, 30n].map((count) => count * MINUTE),
  ...[1n, 2n, 3n, 6n, 12n, 24n].map((count) => count * HOUR),
];

/** A time with every digit: "615.000001 ms", "1 d 5 h 250 ms". */
export function timeText(time: bigint): string {
  if (time < 0n) return `-${timeText(-time)}`;
  const parts: string[] = [];
  let rest = time;
  for (const [name, size] of Object.entries(CLOCK_UNITS)) {
    if (rest >= size) parts.push(`${String(rest / size)} ${name}`);
    rest %= size;
  }
  if (rest > 0n)
    parts.push(
      exactTimeText(rest)
        .replace(/[a-z]+$/, ' $&')
        .replace('us', 'µs'),
    );
  return parts.join(' ') || '0 s';
}

export function spanText({ start, end }: Span): string {
  return `${timeText(start)} – ${timeText(end)}`;
}

/** The smallest of 1, 2 and 5 times a power of ten that is no less than a positive number. */
function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** Round values that reach from one value to another, in at most about `count` steps. */
export function valueTicks(low: number, high: number, count: number, finest = 0): number[] {
  const step = Math.max(roundStep((high - low || 1) / count), finest);
  const first = Math.floor(low / step);
  const last = Math.max(Math.ceil(high / step), first + 1);
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

/** A round length of time, no more than `count` of which fit in a window. */
export function timeStep(window: Span, count: number): bigint {
  const least = Math.ceil(Number(lengthOf(window)) / Math.max(count, 1));
  if (least <= 10n * SECOND) return BigInt(Math.round(roundStep(Math.max(least, 1))));
  return CLOCK_STEPS.find((step) => step >= least) ?? BigInt(roundStep(least / Number(DAY))) * DAY;
}

/** The smallest span that holds a window, and starts and ends on multiples of a step. */
export function alignedTo(step: bigint, { start, end }: Span): Span {
  const floor = (time: bigint) => time - (((time % step) + step) % step);
  return { start: floor(start), end: -floor(-end) };
}

/** The round times inside a window, no more than about `count` of them. */
export function timeTicks(window: Span, count: number): bigint[] {
  const step = timeStep(window, count);
  const ticks: bigint[] = [];
  for (let time = alignedTo(step, window).start; time < window.end; time += step) {
    if (time >= window.start) ticks.push(time);
  }
  return ticks;
}
