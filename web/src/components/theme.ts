// The colours and fonts of the widget, as CSS variables that a host page may override. Every value
// is a plain colour, so a canvas can read it with `getComputedStyle`.

import { css } from 'lit';

/** How many top-level groups get a colour of their own. */
export const SERIES_COUNT = 8;

/** The variable that holds the colour of the top-level group of a rank. */
export function seriesVariable(rank: number): string {
  return `--tracepivot-series-${rank >= 0 && rank < SERIES_COUNT ? String(rank) : 'other'}`;
}

const light = css`
  color-scheme: light;
  --tracepivot-background: #ffffff;
  --tracepivot-surface: #f7f8fa;
  --tracepivot-raised: #ffffff;
  --tracepivot-chip: #edf0f5;
  --tracepivot-hover: #f2f4f8;
  --tracepivot-border: #d9dde5;
  --tracepivot-rule: #eceef2;
  --tracepivot-text: #1c2330;
  --tracepivot-muted: #5a6478;
  --tracepivot-accent: #1d4ed8;
  --tracepivot-on-accent: #ffffff;
  --tracepivot-selection: #e8eefe;
  --tracepivot-bar: #d2defb;
  --tracepivot-key-divider: #e3b341;
  --tracepivot-warning: #9a4a00;
  --tracepivot-error: #b42318;
  --tracepivot-increase: #b42318;
  --tracepivot-decrease: #066a41;
  --tracepivot-tooltip: #1c2330;
  --tracepivot-on-tooltip: #ffffff;
  --tracepivot-shadow: #1c233029;
  --tracepivot-series-0: #3b6fdb;
  --tracepivot-series-1: #e8833a;
  --tracepivot-series-2: #2ba58e;
  --tracepivot-series-3: #9563d4;
  --tracepivot-series-4: #d9537e;
  --tracepivot-series-5: #c4a020;
  --tracepivot-series-6: #45a9d6;
  --tracepivot-series-7: #7fa33b;
  --tracepivot-series-other: #aab2c0;
`;

const dark = css`
  color-scheme: dark;
  --tracepivot-background: #14171d;
  --tracepivot-surface: #1a1e26;
  --tracepivot-raised: #222732;
  --tracepivot-chip: #272d39;
  --tracepivot-hover: #1f242e;
  --tracepivot-border: #363e4d;
  --tracepivot-rule: #232833;
  --tracepivot-text: #e4e8ef;
  --tracepivot-muted: #a0aabb;
  --tracepivot-accent: #8fb2ff;
  --tracepivot-on-accent: #0f1624;
  --tracepivot-selection: #202d49;
  --tracepivot-bar: #2a3e6b;
  --tracepivot-key-divider: #a8842c;
  --tracepivot-warning: #f0b060;
  --tracepivot-error: #ff9489;
  --tracepivot-increase: #ff9489;
  --tracepivot-decrease: #62d6a0;
  --tracepivot-tooltip: #394254;
  --tracepivot-on-tooltip: #ffffff;
  --tracepivot-shadow: #00000080;
  --tracepivot-series-0: #5b8cf0;
  --tracepivot-series-1: #ee9552;
  --tracepivot-series-2: #3dbba3;
  --tracepivot-series-3: #ab80e4;
  --tracepivot-series-4: #e77096;
  --tracepivot-series-5: #d4b43c;
  --tracepivot-series-6: #5fbde6;
  --tracepivot-series-7: #94b953;
  --tracepivot-series-other: #5d677a;
`;

/** For the outermost element only; the components inside inherit the variables. */
export const theme = css`
  :host {
    ${light}
    --tracepivot-font: system-ui, -apple-system, 'Segoe UI', sans-serif;
    --tracepivot-code-font: ui-monospace, 'SF Mono', Menlo, Consolas, monospace;
  }
  :host([theme='dark']) {
    ${dark}
  }
  @media (prefers-color-scheme: dark) {
    :host(:not([theme='light'])) {
      ${dark}
    }
  }
`;
