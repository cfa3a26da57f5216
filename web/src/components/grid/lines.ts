// The markup of the grid's lines.

import { html, nothing, type TemplateResult } from 'lit';
import { classMap } from 'lit/directives/class-map.js';
import { type FieldInfo, LineFlag, type Page, type PageColumn } from '../../protocol/results.js';
import type { ViewColumn } from '../../protocol/view.js';
import { isLocation, lineLabel } from '../../state/cell-text.js';
import type { ShownLines } from '../../state/line-window.js';
import { isText } from '../../state/fields.js';
import { icons } from '../icons.js';
import { styled } from '../styled.js';
import { seriesVariable } from '../theme.js';
import { type Block, type Cell, cellId, holds, KEY_COLUMN } from './cursor.js';

/** What is the same for every line of one rendering. */
export interface LineContext {
  lines: ShownLines;
  /** Those that are on screen, or near it. */
  columns: number[];
  cursor: Cell;
  selectedLine: number | null;
  block: Block | null;
  /** Levels of indentation to leave out, so that a deep stack stays readable. */
  hiddenLevels: number;
  /** For each column, the value of a full bar; 0 for no bars. */
  barScales: number[];
  heatScales: Map<string, number>;
}

export function showsBar(field: FieldInfo, column: ViewColumn | undefined): boolean {
  return column?.bar ?? (field.type === 'percent' && column?.compare === undefined);
}

export function barScalesOf({ result, total, page }: ShownLines): number[] {
  const largest = (column?: PageColumn) =>
    column?.values.reduce((most, value) => Math.max(most, Math.abs(value) || 0), 0) ?? 0;
  return result.columns.map((field, at) => {
    if (result.spread || !showsBar(field, result.view.columns[field.index])) return 0;
    if (field.type === 'percent') return 1;
    return Math.max(largest(total.columns[at]), largest(page.columns[at]));
  });
}

/**
 * For each of the view's columns and each depth, the largest value in its cells of the spread. A
 * cell is shaded beside those of its own depth, since a parent outweighs all its children.
 */
export function heatScalesOf({ result, page }: ShownLines): Map<string, number> {
  const scales = new Map<string, number>();
  for (const [at, field] of result.columns.entries()) {
    if (field.spreadIndex === null || !showsBar(field, result.view.columns[field.index])) continue;
    page.columns[at]?.values.forEach((value, line) => {
      const key = `${field.index} ${page.depths[line] ?? 0}`;
      scales.set(key, Math.max(scales.get(key) ?? 0, Math.abs(value) || 0));
    });
  }
  return scales;
}

function marks({ cursor, block }: LineContext, cell: Cell) {
  return {
    cursor: cursor.line === cell.line && cursor.column === cell.column,
    chosen: block !== null && holds(block, cell),
  };
}

/** A stack, a file's path or a URL is cut at its start, because its end tells it from the next. */
function renderText(text: string, { isMuted = false, isStack = false }): TemplateResult {
  const classes = { clipped: true, muted: isMuted, location: isStack || isLocation(text) };
  return html`<span class=${classMap(classes)}><bdi>${text}</bdi></span>`;
}

function renderKey(context: LineContext, page: Page, at: number): TemplateResult {
  const cell = { line: page.first + at, column: KEY_COLUMN };
  const depth = page.depths[at] ?? 0;
  const flags = page.flags[at] ?? 0;
  const label = lineLabel(page, at);
  const isRow = (flags & LineFlag.row) !== 0;
  const isUnnamed = !page.labels[at] || (flags & LineFlag.nullKey) !== 0;
  const isInTree = depth > 0 && context.lines.result.keys.length > 0;
  // The extra half step stands for the colour swatch of the top level.
  const indent = depth > 1 ? Math.max(depth - 0.5 - context.hiddenLevels, 0) : 0;
  const color = `var(${seriesVariable(page.ranks[at] ?? -1)})`;
  const arrow = flags & LineFlag.expanded ? icons.down : icons.right;
  return html`<div
    role="gridcell"
    part="cell"
    id=${cellId(cell, context.lines.analysis.key)}
    aria-colindex="1"
    class=${classMap({ key: true, ...marks(context, cell) })}
    ${styled({ '--indent': String(isInTree ? indent : 0.4) })}
  >
    ${
      isInTree
        ? html`<span class="twisty">${flags & LineFlag.expandable ? arrow : nothing}</span>`
        : nothing
    }
    ${
      depth === 1 && !isRow
        ? html`<span class="swatch" ${styled({ '--color': color })}></span>`
        : nothing
    }
    ${renderText(label, { isMuted: depth > 0 && isUnnamed })}
    ${flags & LineFlag.added ? html`<span class="badge increase">new</span>` : nothing}
    ${flags & LineFlag.removed ? html`<span class="badge decrease">gone</span>` : nothing}
  </div>`;
}

function renderShare(kind: 'bar' | 'shade', share: number): TemplateResult {
  return html`<span class=${kind} ${styled({ '--share': share.toFixed(4) })}></span>`;
}

function renderCell(context: LineContext, page: Page, at: number, column: number): TemplateResult {
  const cell = { line: page.first + at, column };
  const { columns, view } = context.lines.result;
  const field = columns[column];
  const value = page.columns[column]?.values[at] ?? NaN;
  const isChange = view.columns[field?.index ?? -1]?.compare?.startsWith('change') ?? false;
  const isShaded = field !== undefined && field.spreadIndex !== null && cell.line > 0;
  const heat = isShaded ? context.heatScales.get(`${field.index} ${page.depths[at] ?? 0}`) : null;
  const scale = heat ?? context.barScales[column] ?? 0;
  const share = scale > 0 ? Math.min(Math.abs(value) / scale, 1) : 0;
  const classes = {
    number: field !== undefined && !isText(field),
    increase: isChange && value > 0,
    decrease: isChange && value < 0,
    ...marks(context, cell),
  };
  return html`<div
    role="gridcell"
    part="cell"
    id=${cellId(cell, context.lines.analysis.key)}
    aria-colindex=${column + 2}
    class=${classMap(classes)}
  >
    ${share > 0 ? renderShare(isShaded ? 'shade' : 'bar', share) : nothing}
    ${renderText(page.columns[column]?.text[at] ?? '', { isStack: field?.type === 'path' })}
  </div>`;
}

/** `at` counts within the page. */
export function renderLine(context: LineContext, page: Page, at: number): TemplateResult {
  const line = page.first + at;
  const flags = page.flags[at] ?? 0;
  const isTotal = line === 0;
  const isExpandable = !isTotal && (flags & LineFlag.expandable) !== 0;
  return html`<div
    role="row"
    part=${isTotal ? 'row total' : 'row'}
    class=${classMap({ total: isTotal, muted: (flags & LineFlag.muted) !== 0 })}
    aria-rowindex=${line + 2}
    aria-level=${Math.max(page.depths[at] ?? 0, 1)}
    aria-posinset=${isTotal ? nothing : (page.ranks[at] ?? 0) + 1}
    aria-setsize=${isTotal ? nothing : (page.siblingCounts[at] ?? 0)}
    aria-expanded=${isExpandable ? (flags & LineFlag.expanded) !== 0 : nothing}
    aria-selected=${line === context.selectedLine}
  >
    ${renderKey(context, page, at)}
    ${context.columns.map((column) => renderCell(context, page, at, column))}
  </div>`;
}
