// Draws the labelled ticks of a plot's two axes.

import type { Box, Painter } from './painter.js';

/** The room beneath a plot. */
export const AXIS_HEIGHT = 24;
/** The room left of a plot, unless it shares a time axis with lanes. */
export const AXIS_WIDTH = 64;

/** A line across the plot, with its value on the left. */
export function drawLevel(painter: Painter, plot: Box, y: number, text: string, isZero = false) {
  painter.fill({ ...plot, top: y, bottom: y + 1 }, painter.color(isZero ? 'border' : 'rule'));
  painter.text(text, plot.left - 8, y, painter.color('muted'), 'right');
}

/** A tick beneath the plot. Its text moves inwards where the canvas would cut it. */
export function drawTick(painter: Painter, { bottom }: Box, x: number, text: string): void {
  const half = painter.widthOf(text) / 2;
  const center = Math.min(Math.max(x, half), painter.width - half - 2);
  painter.fill({ left: x, right: x + 1, top: bottom, bottom: bottom + 4 }, painter.color('border'));
  painter.text(text, center, bottom + 13, painter.color('muted'), 'center');
}
