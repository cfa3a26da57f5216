// Column widths come from the headers and types alone, so they stay still while the lines scroll.

import type { FieldInfo, ViewResult } from '../../protocol/results.js';
import { countText } from '../../state/amounts.js';
import { isText } from '../../state/view-edits.js';

export const MIN_WIDTH = 48;

const KEY_WIDTH = { least: 280, most: 720 };
const LABEL_CHARACTER = 8;
const DETAIL_CHARACTER = 6.2;

function naturalWidth(field: FieldInfo): number {
  const cells = isText(field) ? 170 : field.type === 'datetime' ? 240 : 100;
  const label = (field.label.length + (field.composed ? 2 : 0)) * LABEL_CHARACTER + 36;
  const detail = field.detail.length * DETAIL_CHARACTER + 36;
  return Math.round(Math.max(cells, Math.min(label, 260), Math.min(detail, 200)));
}

function rowNumberWidth({ lineCount }: ViewResult): number {
  return Math.max(countText(lineCount).length, 'Total'.length) * LABEL_CHARACTER + 28;
}

/** The key's width, then each column's. Spare room goes to the key, then to columns of text. */
export function widthsOf(result: ViewResult, room: number, keyWidth: number | null): number[] {
  const chosen = (field: FieldInfo) => result.view.columns[field.index]?.width;
  const widths = result.columns.map((field) => chosen(field) ?? naturalWidth(field));
  const spare = room - widths.reduce((sum, width) => sum + width, 0);
  const fitted = Math.min(Math.max(spare, Math.min(KEY_WIDTH.least, room * 0.42)), KEY_WIDTH.most);
  const key = result.keys.length === 0 ? rowNumberWidth(result) : Math.floor(keyWidth ?? fitted);
  const growing = result.columns.map((field) => isText(field) && chosen(field) === undefined);
  const share = Math.floor(Math.max(spare - key, 0) / growing.filter(Boolean).length);
  return [key, ...widths.map((width, at) => (growing[at] ? width + share : width))];
}
