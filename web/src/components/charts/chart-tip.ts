// The tooltip of a chart: a title, and a short table of values.

import { css, html, nothing, type TemplateResult } from 'lit';
import { styled } from '../styled.js';
import { tooltipSurface } from '../surfaces.js';

const MAX_TITLE_LENGTH = 400;

export interface TipLine {
  label: string;
  text: string;
  /** The CSS variable of a swatch. */
  color?: string;
  strong?: boolean;
}

export interface Tip {
  title: string;
  lines: TipLine[];
  note?: string;
}

export const tipStyles = css`
  .chart-tip {
    ${tooltipSurface}
    max-width: min(440px, 100vw - 12px);
    font-size: 12px;
    > div {
      display: flex;
      align-items: center;
      gap: 6px;
    }
    .swatch {
      flex: none;
      width: 8px;
      height: 8px;
      border-radius: 2px;
    }
    .value {
      margin-left: auto;
      padding-left: 14px;
      font-variant-numeric: tabular-nums;
      white-space: nowrap;
    }
    .strong {
      font-weight: 600;
    }
    small {
      display: block;
      margin-top: 2px;
      font-size: 11px;
      opacity: 0.8;
    }
  }
`;

function titleOf({ title }: Tip): string {
  return title.length > MAX_TITLE_LENGTH ? `${title.slice(0, MAX_TITLE_LENGTH)}…` : title;
}

function renderLine({ label, text, color, strong }: TipLine): TemplateResult {
  const swatch = color
    ? html`<span class="swatch" ${styled({ background: `var(${color})` })}></span>`
    : nothing;
  return html`<div class=${strong ? 'strong' : ''}>
    ${swatch}<span class="clipped">${label}</span> <span class="value">${text}</span>
  </div>`;
}

export function renderTip(tip: Tip): TemplateResult {
  return html`<div class="chart-tip" role="tooltip" part="tooltip" popover="manual">
    <b>${titleOf(tip)}</b> ${tip.lines.map(renderLine)}
    ${tip.note ? html`<small>${tip.note}</small>` : nothing}
  </div>`;
}

/** The same for a screen reader. */
export function spokenTip(tip: Tip): string {
  return [titleOf(tip), ...tip.lines.map(({ label, text }) => `${label} ${text}`)].join(', ');
}
