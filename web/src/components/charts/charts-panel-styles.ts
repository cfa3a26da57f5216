import { css } from 'lit';

export const chartsPanelStyles = css`
  tp-charts {
    display: flex;
    flex: 0 1 auto;
    flex-direction: column;
    min-height: 38px;
    border-bottom: 1px solid var(--tracepivot-border);
    > .chart-bar {
      display: flex;
      flex: none;
      align-items: center;
      gap: 2px 4px;
      min-height: 38px;
      padding: 5px 12px 5px 6px;
      /* A bar that wrapped as the range's text grew would move a time chart under the pointer. */
      &.flame {
        flex-wrap: wrap;
      }
      > .choice {
        flex: 0 1000 auto;
        min-width: 64px;
        max-width: 260px;
      }
      > .per {
        white-space: nowrap;
      }
      > .range {
        flex: 0 1 auto;
        min-width: 0;
      }
      @container (width < 720px) {
        > .zoom,
        > .per,
        > .range .word {
          display: none;
        }
        /* The tabs get a line to themselves, and the settings share the next without wrapping. */
        &:has(> .choice) {
          flex-wrap: wrap;
          > [role='tablist'] {
            flex: 1 0 calc(100% - 48px);
          }
          > .choice,
          > .range {
            flex: 1 1 64px;
            max-width: max-content;
          }
          > .spacer {
            flex: none;
            margin-left: auto;
          }
        }
      }
      b {
        color: var(--tracepivot-text);
        font-weight: 400;
      }
      .range > .edit {
        flex: 0 1 auto;
        min-width: 0;
        margin: 0 -2px 0 -5px;
        color: inherit;
        font-variant-numeric: tabular-nums;
      }
    }
    [role='tablist'] {
      display: flex;
      margin-right: 8px;
    }
    [role='tab'][aria-selected='true'] {
      color: var(--tracepivot-text);
      font-weight: 600;
    }
    > [role='tabpanel'] {
      display: flex;
      flex-direction: column;
      min-height: 0;
      overflow: hidden;
    }
  }
`;
