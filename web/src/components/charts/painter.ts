// Draws on a canvas in CSS pixels and the theme's colours, with edges on device pixels.

import { COLOR_VARIABLES, SERIES_COUNT, seriesVariable } from '../theme.js';

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** How many pixels a bar needs before it gets a label. */
const NARROWEST_LABEL = 26;
const LABEL_INSET = 4;
/** No glyph is narrower, so it bounds how much of a huge text is worth measuring. */
const NARROWEST_GLYPH = 3;

/** The CSS colour that is a share of one colour and the rest another. */
export function mix(color: string, share: number, other: string): string {
  return `color-mix(in srgb, ${color} ${String(Math.round(share * 100))}%, ${other})`;
}

/** For colours that a name keeps wherever it appears. */
export function hashOf(name: string): number {
  let hash = 0;
  // The ends of a long name tell it from others well enough.
  for (const glyph of name.slice(0, 32) + name.slice(-32)) {
    hash = Math.imul(hash ^ glyph.charCodeAt(0), 0x01000193) >>> 0;
  }
  return hash;
}

/** A drawing that is kept between frames, so that a moving brush or pointer does not redraw it. */
export class KeptDrawing {
  readonly canvas = document.createElement('canvas');
  inputs: unknown[] = [];
}

export class Painter {
  readonly context: CanvasRenderingContext2D;
  readonly width: number;
  /** Asking the window for it costs more than drawing a bar. */
  readonly #ratio = devicePixelRatio;
  readonly #style: CSSStyleDeclaration;
  readonly #variables = new Map<string, string>();
  /** A canvas parses a colour at each use, and `color-mix()` several times slower than `rgb()`. */
  readonly #rgbColors = new Map<string, string>();

  /** Sizes and clears the canvas. The theme is that of `styled`. */
  constructor(canvas: HTMLCanvasElement, width: number, height: number, styled: Element = canvas) {
    canvas.width = Math.round(width * this.#ratio);
    canvas.height = Math.round(height * this.#ratio);
    canvas.style.width = `${String(canvas.width / this.#ratio)}px`;
    canvas.style.height = `${String(canvas.height / this.#ratio)}px`;
    this.width = width;
    this.#style = getComputedStyle(styled);
    this.context = canvas.getContext('2d') as CanvasRenderingContext2D;
    this.context.scale(this.#ratio, this.#ratio);
    this.context.font = `11px ${this.#style.fontFamily}`;
    this.context.textBaseline = 'middle';
  }

  /** The theme's colour `--tracepivot-NAME`. */
  color(name: string): string {
    return this.#variable(`--tracepivot-${name}`);
  }

  seriesColor(rank: number): string {
    return this.#variable(seriesVariable(rank));
  }

  /** A colour faded towards the background, so that text can be read on it. */
  tint(color: string, share: number): string {
    return mix(color, share, this.color('background'));
  }

  /** Like `seriesColor`, and then `tint` if there is a share, but quick enough for every bar. */
  palette(share?: number): (rank: number) => string {
    const colorOf = (rank: number) =>
      share === undefined ? this.seriesColor(rank) : this.tint(this.seriesColor(rank), share);
    const colors = Array.from({ length: SERIES_COUNT }, (_, rank) => colorOf(rank));
    const other = colorOf(-1);
    return (rank) => colors[rank] ?? other;
  }

  snap(at: number): number {
    return Math.round(at * this.#ratio) / this.#ratio;
  }

  /** Shows a drawing, which is made anew only if one of its `inputs`, the size or the theme is new. */
  keep(kept: KeptDrawing, inputs: unknown[], draw: (painter: Painter) => void): void {
    const { canvas } = this.context;
    if (canvas.width === 0 || canvas.height === 0) return;
    const [width, height] = [canvas.width / this.#ratio, canvas.height / this.#ratio];
    const theme = COLOR_VARIABLES.map((name) => this.#variable(name));
    const all = [width, height, this.#ratio, this.#style.fontFamily, ...theme, ...inputs];
    if (all.some((input, at) => input !== kept.inputs[at])) {
      draw(new Painter(kept.canvas, width, height, canvas));
      kept.inputs = all;
    }
    this.context.drawImage(kept.canvas, 0, 0, width, height);
  }

  /** However thin the box is, it covers a device pixel. */
  fill({ left, top, right, bottom }: Box, color: string, opacity = 1): void {
    const x = this.snap(left);
    const y = this.snap(top);
    const width = Math.max(this.snap(right) - x, 1 / this.#ratio);
    const height = Math.max(this.snap(bottom) - y, 1 / this.#ratio);
    this.context.fillStyle = this.#rgbColors.get(color) ?? this.#asRgb(color);
    if (opacity !== 1) this.context.globalAlpha = opacity;
    this.context.fillRect(x, y, width, height);
    if (opacity !== 1) this.context.globalAlpha = 1;
  }

  /** A border on the inside of a box. */
  outline(box: Box, color: string, width = 1): void {
    this.fill({ ...box, bottom: box.top + width }, color);
    this.fill({ ...box, top: box.bottom - width }, color);
    this.fill({ ...box, right: box.left + width }, color);
    this.fill({ ...box, left: box.right - width }, color);
  }

  text(text: string, x: number, y: number, color: string, align: CanvasTextAlign = 'left'): void {
    this.context.fillStyle = color;
    this.context.textAlign = align;
    this.context.fillText(text, Math.round(x), Math.round(y));
  }

  /** As much of a text as fits in a box. */
  label(text: string, { left, top, right, bottom }: Box, color = this.color('text')): void {
    if (right - left < NARROWEST_LABEL) return;
    const fitted = this.#fit(text, right - left - 2 * LABEL_INSET);
    this.text(fitted, left + LABEL_INSET, (top + bottom) / 2, color);
  }

  /** A bar with a hairline between it and its neighbours, and a label. */
  bar(box: Box, color: string, text: string, textColor?: string): void {
    const { left, top, right, bottom } = box;
    this.fill(
      { left, top, right: right - left > 3 ? right - 1 : right, bottom: bottom - 1 },
      color,
    );
    this.label(text, box, textColor);
  }

  widthOf(text: string): number {
    return this.context.measureText(text).width;
  }

  clipped({ left, top, right, bottom }: Box, draw: () => void): void {
    this.context.save();
    this.context.beginPath();
    this.context.rect(left, top, right - left, bottom - top);
    this.context.clip();
    draw();
    this.context.restore();
  }

  #asRgb(color: string): string {
    this.context.fillStyle = color;
    const shares = /^color\(srgb ([\d. ]+)\)$/.exec(this.context.fillStyle)?.[1]?.split(' ');
    const bytes = shares?.map((share) => Math.round(Number(share) * 255));
    const rgb = bytes ? `rgb(${bytes.join()})` : color;
    this.#rgbColors.set(color, rgb);
    return rgb;
  }

  #variable(name: string): string {
    const color = this.#variables.get(name) ?? this.#style.getPropertyValue(name);
    this.#variables.set(name, color);
    return color;
  }

  #fit(text: string, room: number): string {
    const most = Math.ceil(room / NARROWEST_GLYPH);
    if (text.length <= most && this.widthOf(text) <= room) return text;
    const glyphs = Array.from(text.slice(0, most));
    const cut = (count: number) => `${glyphs.slice(0, count).join('')}…`;
    let [fits, overflows] = [0, glyphs.length];
    while (overflows - fits > 1) {
      const middle = (fits + overflows) >> 1;
      if (this.widthOf(cut(middle)) <= room) fits = middle;
      else overflows = middle;
    }
    return fits > 0 ? cut(fits) : '';
  }
}
