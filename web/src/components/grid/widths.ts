// How wide the grid's columns are. A number is never cut short, so its column grows when a longer
// one comes into sight. Nothing else moves while the lines scroll.

import type { FieldInfo, ViewResult } from '../../protocol/results.js';
import { countText } from '../../state/amounts.js';
import type { ShownLines } from '../../state/line-window.js';
import { isText, spreadLabelOf } from '../../state/fields.js';
import type { Measure } from './text-ruler.js';

export const MIN_WIDTH = 48;

/** A column is `least` wide, and up to `wanted` if there is room. */
export interface Need {
  least: number;
  wanted: number;
}

const PADDING = 22;
const ICON = 16;
const KEY_WIDTH = { ofNumbers: 160, least: 300, wanted: 420, most: 720 };
const TEXT_WIDTH = { least: 170, wanted: 340 };
/** For longer texts further down than those that were measured. */
const TEXT_SLACK = { least: 0, wanted: 40 };
const LABEL_WIDTH = 260;
const NUMBER_WIDTH = 92;
/** No text that is longer than this fits a column anyway. */
const MEASURED_LENGTH = 80;

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Gives each its least, and the same share of what more it wants. */
export function shareRoom(needs: Need[], room: number): number[] {
  const spare = Math.max(room - sum(needs.map(({ least }) => least)), 0);
  const share = Math.min(spare / Math.max(sum(needs.map((n) => n.wanted - n.least)), 1), 1);
  return needs.map(({ least, wanted }) => Math.floor(least + share * (wanted - least)));
}

/** The columns that lie between two places, which count in pixels from the first column. */
export function columnsBetween(widths: number[], from: number, to: number) {
  let [first, left] = [0, 0];
  while (first < widths.length && left + (widths[first] ?? 0) <= from) left += widths[first++] ?? 0;
  let end = first;
  for (let right = left; end < widths.length && right < to; end++) right += widths[end] ?? 0;
  return { first, end, left };
}

export class ColumnWidths {
  readonly #measure: Measure;
  /** The widest cell so far, by the column's value and unit. */
  #widest = new Map<string, number>();
  #needs: Need[] = [];

  constructor(measure: Measure) {
    this.#measure = measure;
  }

  /** Takes in the lines that are about to show. */
  fit({ result, total, page }: ShownLines): void {
    const before = this.#widest;
    this.#widest = new Map();
    this.#needs = result.columns.map((field, at) => {
      const key = `${field.name} ${result.view.columns[field.index]?.unit ?? ''}`;
      const known = before.get(key) ?? 0;
      const texts = page.columns[at]?.text ?? [];
      const longest = texts.reduce((a, b) => (b.length > a.length ? b : a), '');
      const measured = Math.max(
        this.#measure(longest.slice(0, MEASURED_LENGTH), 'cell'),
        this.#measure((total.columns[at]?.text[0] ?? '').slice(0, MEASURED_LENGTH), 'strong'),
      );
      const widest = isText(field) ? known || measured : Math.max(known, measured);
      this.#widest.set(key, widest);
      const upper = Math.min(this.#measure(spreadLabelOf(result, field), 'strong'), LABEL_WIDTH);
      return this.#needOf(field, Math.max(widest, upper) + PADDING);
    });
  }

  /** The key's width, then each column's. Spare room goes to the key, then to long texts. */
  of(result: ViewResult, room: number, keyWidth: number | null): number[] {
    const chosen = (field: FieldInfo) => result.view.columns[field.index]?.width;
    const exactly = (width: number) => ({ least: width, wanted: width });
    const needs = result.columns.map((field, at) => {
      const width = chosen(field);
      return width === undefined ? (this.#needs[at] ?? this.#needOf(field, 0)) : exactly(width);
    });
    const fixedKey = result.keys.length === 0 ? this.#rowNumberWidth(result) : keyWidth;
    const leastKey = result.keys.some(isText) ? KEY_WIDTH.least : KEY_WIDTH.ofNumbers;
    const keyNeed = { least: Math.min(leastKey, room * 0.42), wanted: KEY_WIDTH.wanted };
    const all = shareRoom([fixedKey === null ? keyNeed : exactly(fixedKey), ...needs], room);
    const [least = 0, ...widths] = all;
    const key = fixedKey ?? Math.min(least + Math.max(room - sum(all), 0), KEY_WIDTH.most);
    const growing = result.columns.map(
      (field, at) => chosen(field) === undefined && (widths[at] ?? 0) >= TEXT_WIDTH.wanted,
    );
    const spare = Math.max(room - key - sum(widths), 0);
    const share = Math.floor(spare / growing.filter(Boolean).length);
    return [key, ...widths.map((width, at) => (growing[at] ? width + share : width))];
  }

  #needOf(field: FieldInfo, cells: number): Need {
    // There is always room for the sort's arrow, so that a click on a header moves nothing.
    const marks = 1.5 + Number(field.composed) + Number(field.detail === '');
    const label = this.#measure(field.label, 'strong') + PADDING + marks * ICON;
    const detail = this.#measure(field.detail, 'small') + PADDING + ICON + 8;
    const widthAt = (level: keyof Need) =>
      Math.max(
        isText(field)
          ? Math.min(cells + TEXT_SLACK[level], TEXT_WIDTH[level])
          : Math.max(cells, NUMBER_WIDTH),
        Math.min(Math.max(label, detail), LABEL_WIDTH),
      );
    return { least: widthAt('least'), wanted: widthAt('wanted') };
  }

  #rowNumberWidth({ lineCount }: ViewResult): number {
    const header = this.#measure('Row', 'strong') + ICON;
    return Math.max(this.#measure(countText(lineCount), 'cell'), header) + PADDING + 6;
  }
}
