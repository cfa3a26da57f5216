// The strip above a flame graph: search, callers and callees, and the legend of its colours.

import { css, html, nothing, type TemplateResult } from 'lit';
import type { FlameResult } from '../../protocol/results.js';
import type { Focus } from '../../protocol/view.js';
import { plural } from '../../state/amounts.js';
import { inputValue } from '../component.js';
import { styled } from '../styled.js';
import { type ColorScale, gradientOf } from './flame-colors.js';
import type { Matches } from './flame-tree.js';

interface Legend {
  label: string;
  scale: ColorScale;
}

export interface FlameTools {
  query: string;
  matches: Matches | null;
  isZoomed: boolean;
  result: FlameResult | undefined;
  /** The frame of a stack that the user is on, if any. */
  frame: string | null | undefined;
  focus: Focus | undefined;
  legend: Legend | null | undefined;
  search(query: string): void;
  nextMatch(step: number): void;
  resetZoom(): void;
  setFocus(focus: Focus | undefined): void;
}

export const flameToolsStyles = css`
  .flame-tools {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 8px;
    padding: 0 12px 6px;
    font-size: 12px;
    > input[type='text'] {
      width: 170px;
      height: 26px;
    }
    > button {
      height: 26px;
      &[aria-pressed='true'] {
        background: var(--tracepivot-selection);
        color: var(--tracepivot-accent);
      }
    }
    .cut {
      color: var(--tracepivot-warning);
    }
    .legend {
      display: flex;
      align-items: center;
      gap: 6px;
      min-width: 0;
      margin-left: auto;
      font-variant-numeric: tabular-nums;
      white-space: nowrap;
    }
    .ramp {
      flex: none;
      width: 96px;
      height: 10px;
      border-radius: 3px;
    }
  }
`;

const DIRECTIONS = { callers: 'Callers', callees: 'Callees' } as const;

/** Frames too narrow to have been sent may match too, so the share is a lower bound. */
function matchesText({ frames, share }: Matches): string {
  if (frames.length === 0) return 'No frame matches';
  if (share === null) return plural(frames.length, 'frame');
  const percent = Math.floor(share * 1000 + 1e-6) / 10;
  return `${plural(frames.length, 'frame')}, at least ${percent.toFixed(1)}%`;
}

function renderSearch(tools: FlameTools): TemplateResult {
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Enter') tools.nextMatch(event.shiftKey ? -1 : 1);
    else if (event.key === 'Escape' && tools.query) tools.search('');
    else return;
    event.preventDefault();
  };
  return html`<input
      type="text"
      placeholder="Search frames"
      aria-label="Search frames"
      spellcheck="false"
      .value=${tools.query}
      @input=${(event: Event) => tools.search(inputValue(event))}
      @keydown=${onKeyDown}
    />
    <span class="muted" aria-live="polite"
      >${tools.matches ? matchesText(tools.matches) : ''}</span
    >`;
}

function renderFocus(tools: FlameTools): TemplateResult {
  const { focus } = tools;
  const frame = tools.frame ?? focus?.frame;
  const button = (direction: Focus['direction']) => {
    const isOn = focus?.direction === direction && focus.frame === frame;
    const next = frame === undefined || isOn ? undefined : { frame, direction };
    const hint = isOn ? 'Show all frames again' : 'Select a frame of a stack first';
    return html`<button
      title=${next ? `Of ${next.frame}` : hint}
      aria-pressed=${isOn}
      ?disabled=${frame === undefined}
      @click=${() => tools.setFocus(next)}
    >
      ${DIRECTIONS[direction]}
    </button>`;
  };
  return html`${button('callers')} ${button('callees')}`;
}

/** Without this, the space beneath a frame would be read as that frame's self time. */
export function omittedText({ omittedFrames, isCut, parents }: FlameResult): string | null {
  if (omittedFrames === 0) return null;
  return isCut
    ? `Stops at ${plural(parents.length, 'frame')}. Zoom in to see the deeper ones.`
    : `Not drawn: ${plural(omittedFrames, 'narrow frame')} and all beneath`;
}

function renderOmitted(result: FlameResult): TemplateResult {
  return html`<span class=${result.isCut ? 'cut' : 'muted'}>${omittedText(result)}</span>`;
}

function renderLegend({ label, scale }: Legend): TemplateResult {
  const text = `Colour: ${label}, from ${scale.low} to ${scale.high}`;
  return html`<span class="legend" role="img" aria-label=${text}>
    <span class="muted clipped">${label}</span> ${scale.low}
    <span class="ramp" ${styled({ background: gradientOf(scale) })}></span> ${scale.high}
  </span>`;
}

export function renderFlameTools(tools: FlameTools): TemplateResult {
  const reset = html`<button @click=${() => tools.resetZoom()}>Reset zoom</button>`;
  return html`<div class="flame-tools">
    ${renderFocus(tools)} ${renderSearch(tools)} ${tools.isZoomed ? reset : nothing}
    ${tools.result?.omittedFrames ? renderOmitted(tools.result) : nothing}
    ${tools.legend ? renderLegend(tools.legend) : nothing}
  </div>`;
}
