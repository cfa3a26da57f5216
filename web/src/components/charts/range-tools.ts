// The buttons that zoom, and the chip that shows, edits and clears the range.

import { html, nothing, type TemplateResult } from 'lit';
import { icons } from '../icons.js';
import { cleared, type Span, zoomed, zoomedIn } from './framing.js';
import { spanText } from './scales.js';
import type { TimeNavigator } from './time-navigator.js';

function renderZoom(navigator: TimeNavigator): TemplateResult {
  return html`<button
      class="quiet zoom"
      aria-label="Zoom out"
      title="Zoom out (S, or Ctrl and the wheel)"
      @click=${() => navigator.commit(zoomed(navigator.framing, 2))}
    >
      ${icons.minus}
    </button>
    <button
      class="quiet zoom"
      aria-label="Zoom in"
      title="Zoom in (W, or Ctrl and the wheel)"
      @click=${() => navigator.commit(zoomedIn(navigator.framing))}
    >
      ${icons.plus}
    </button>`;
}

export function renderRangeTools(
  navigator: TimeNavigator,
  { canZoom, edit }: { canZoom: boolean; edit: () => void },
): TemplateResult {
  const { range } = navigator.framing;
  const clear = (event: Event) => {
    // Clearing the range removes this button, so the focus moves to its neighbour.
    ((event.currentTarget as Element).previousElementSibling as HTMLElement).focus();
    navigator.commit(cleared(navigator.framing));
  };
  return html`${canZoom ? renderZoom(navigator) : nothing}
    <span class="chip range" part="chip">
      <button class="quiet edit" title="Type the range" @click=${edit}>
        ${range ? html`<span class="word">Range</span>` : nothing}
        <span class="clipped">${range ? spanText(range) : 'Whole trace'}</span>
      </button>
      ${
        range
          ? html`<button class="quiet" aria-label="Clear the range" @click=${clear}>
              ${icons.close}
            </button>`
          : nothing
      }
    </span>`;
}

export function renderBaselineRange(range: Span, edit: () => void): TemplateResult {
  return html`<span class="chip range" part="chip">
    <button class="quiet edit" title="Type the baseline's range" @click=${edit}>
      <span class="clipped">Baseline ${spanText(range)}</span>
    </button>
  </span>`;
}
