// Chooses the colours of a flame graph's frames: by name, by a value, or by a change.

import type { FlameResult, PageColumn } from '../../protocol/results.js';
import { hashOf, mix } from './painter.js';

/** The share of the graph's area that may lie beyond each end of a value's scale. */
const OUTLIERS = 0.02;

/** Gives the theme's colour of a name: its value for a canvas, or its variable for CSS. */
export type Theme = (name: string) => string;

export interface ColorScale {
  /** The texts of the values at the two ends. */
  low: string;
  high: string;
  /** From 0 to 1, or NaN for a frame with no value. */
  placeOf(frame: number): number;
  colorAt(place: number, theme: Theme): string;
}

function tint(color: string, share: number, theme: Theme): string {
  return mix(color, share, theme('background'));
}

/** From one hue through the neutral colour to another. */
function between(low: string, high: string, strength: number): ColorScale['colorAt'] {
  return (place, theme) => {
    const end = tint(theme(place < 0.5 ? low : high), strength, theme);
    return mix(end, Math.abs(2 * place - 1), theme('chip'));
  };
}

function framesByValue({ values }: PageColumn): number[] {
  return Array.from(values.keys())
    .filter((frame) => !Number.isNaN(values[frame]))
    .sort((a, b) => (values[a] ?? 0) - (values[b] ?? 0));
}

/** A few slivers with wild ratios would otherwise leave all the wide frames one colour. */
export function valueScale({ widths }: FlameResult, colors: PageColumn): ColorScale | null {
  const frames = framesByValue(colors);
  const area = frames.reduce((sum, frame) => sum + (widths[frame] ?? 0), 0);
  const pastOutliers = (order: number[]) => {
    let passed = 0;
    return order.find((frame) => (passed += widths[frame] ?? 0) >= area * OUTLIERS);
  };
  const [lowest, highest] = [pastOutliers(frames), pastOutliers(frames.toReversed())];
  if (lowest === undefined || highest === undefined) return null;
  const [low = 0, high = 0] = [colors.values[lowest], colors.values[highest]];
  return {
    low: colors.text[lowest] ?? '',
    high: colors.text[highest] ?? '',
    placeOf(frame) {
      const value = colors.values[frame] ?? NaN;
      const place = high > low ? (value - low) / (high - low) : 0.5 + Math.sign(value - low);
      return Math.min(Math.max(place, 0), 1);
    },
    colorAt: between('series-0', 'series-1', 0.7),
  };
}

/** No change is the middle. The square root keeps a leaf's change visible beside the total's. */
export function changeScale(colors: PageColumn): ColorScale | null {
  const frames = framesByValue(colors);
  const sizeOf = (frame: number) => Math.abs(colors.values[frame] ?? 0);
  const [first, last] = [frames[0], frames.at(-1)];
  if (first === undefined || last === undefined) return null;
  const largest = sizeOf(first) > sizeOf(last) ? first : last;
  const size = (colors.text[largest] ?? '').replace(/^[-+−]/, '');
  return {
    low: `−${size}`,
    high: `+${size}`,
    placeOf(frame) {
      const share = Math.sqrt(sizeOf(frame) / (sizeOf(largest) || 1));
      return 0.5 + (Math.sign(colors.values[frame] ?? NaN) * share) / 2;
    },
    colorAt: between('decrease', 'increase', 0.52),
  };
}

/** A warm colour for a name. Darkened, those would all be brown. */
export function nameColor(name: string, theme: Theme, isDark: boolean): string {
  const hash = hashOf(name);
  const other = theme(hash & 0x100 ? 'series-4' : 'series-5');
  const hue = mix(other, ((hash >>> 12) % 4) / 5, theme('series-1'));
  return tint(hue, (isDark ? 0.76 : 0.4) + ((hash >>> 20) % 3) * 0.08, theme);
}

export function frameColor(frame: number, scale: ColorScale, theme: Theme): string {
  const place = scale.placeOf(frame);
  return Number.isNaN(place) ? theme('surface') : scale.colorAt(place, theme);
}

/** The scale as a CSS gradient. */
export function gradientOf(scale: ColorScale): string {
  const stops = [0, 0.5, 1].map((at) => scale.colorAt(at, (name) => `var(--tracepivot-${name})`));
  return `linear-gradient(to right, ${stops.join(', ')})`;
}
