// The CSS that menus, dialogs and tooltips share.

import { css } from 'lit';

export const panelSurface = css`
  border: 1px solid var(--tracepivot-border);
  border-radius: 8px;
  background: var(--tracepivot-raised);
  box-shadow: 0 6px 24px var(--tracepivot-shadow);
`;

export const tooltipSurface = css`
  inset: auto;
  margin: 0;
  padding: 8px 12px;
  border: 0;
  border-radius: 8px;
  background: var(--tracepivot-tooltip);
  color: var(--tracepivot-on-tooltip);
  box-shadow: 0 6px 24px var(--tracepivot-shadow);
  line-height: 1.55;
  overflow-wrap: anywhere;
  pointer-events: none;
`;
