// A chart as a PNG image that can be read on its own: under a title and what the view left out, and
// above a legend.

import { TracepivotError } from '../../protocol/errors.js';
import { Painter } from './painter.js';

export interface LegendEntry {
  label: string;
  color: string;
}

export interface Picture {
  /** The one on screen. */
  canvas: HTMLCanvasElement;
  title: string;
  /** What the canvas leaves out. */
  omission: string | null;
  legendOf(painter: Painter): LegendEntry[];
}

const MARGIN = 12;
const LINE_HEIGHT = 18;
const SWATCH = 10;
const WIDEST_ENTRY = 280;

/** Places the entries in lines, as words are. `top` counts from the first line. */
function layOut(painter: Painter, entries: LegendEntry[], width: number) {
  let [left, top] = [MARGIN, 0];
  return entries.map((entry) => {
    const size = Math.min(SWATCH + painter.widthOf(entry.label) + 2 * LINE_HEIGHT, WIDEST_ENTRY);
    if (left > MARGIN && left + size > width) [left, top] = [MARGIN, top + LINE_HEIGHT];
    left += size;
    return { ...entry, left: left - size, right: left, top };
  });
}

function paint(image: HTMLCanvasElement, picture: Picture, captions: string[]): void {
  const { clientWidth: width, clientHeight: chartHeight } = picture.canvas;
  const ruler = new Painter(image, 1, 1);
  const legend = layOut(ruler, picture.legendOf(ruler), width);
  const chartTop = 1.5 * MARGIN + (1 + captions.length) * LINE_HEIGHT;
  const legendTop = chartTop + chartHeight + MARGIN / 2;
  const height = legendTop + (legend.at(-1)?.top ?? -LINE_HEIGHT) + LINE_HEIGHT + MARGIN / 2;

  const painter = new Painter(image, width, height);
  painter.fill({ left: 0, top: 0, right: width, bottom: height }, painter.color('background'));
  [picture.title, ...captions].forEach((text, line) => {
    const top = MARGIN + line * LINE_HEIGHT;
    const box = { left: MARGIN, top, right: width - MARGIN, bottom: top + LINE_HEIGHT };
    painter.label(text, box, painter.color(line === 0 ? 'text' : 'muted'));
  });
  painter.context.drawImage(picture.canvas, 0, chartTop, width, chartHeight);
  for (const { label, color, left, right, top: offset } of legend) {
    const top = legendTop + offset;
    const swatchTop = top + (LINE_HEIGHT - SWATCH) / 2;
    painter.fill({ left, top: swatchTop, right: left + SWATCH, bottom: swatchTop + SWATCH }, color);
    painter.label(label, { left: left + SWATCH, top, right, bottom: top + LINE_HEIGHT });
  }
}

export function imageOf(picture: Picture, captions: string[]): Promise<Blob> {
  const image = document.createElement('canvas');
  // It inherits the theme's colours only while it is in the page.
  picture.canvas.after(image);
  paint(image, picture, picture.omission ? [...captions, picture.omission] : captions);
  image.remove();
  return new Promise((resolve, reject) => {
    const tooLarge = new TracepivotError('memory', 'The chart is too large for an image.');
    image.toBlob((blob) => (blob ? resolve(blob) : reject(tooLarge)));
  });
}
