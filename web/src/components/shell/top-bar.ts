import { css, html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { dataSetName, sizeText } from '../../state/amounts.js';
import type { Analysis } from '../../state/analysis.js';
import { endComparison } from '../../state/comparing.js';
import { spanOf } from '../charts/framing.js';
import { spanText } from '../charts/scales.js';
import { DeskComponent } from '../component.js';
import { define } from '../define.js';
import { showFilesDialog } from '../dialogs/files-dialog.js';
import { showRangesDialog } from '../dialogs/ranges-dialog.js';
import { icons } from '../icons.js';
import { menuOpener } from '../menu.js';
import { exportMenu } from './export-menu.js';
import { comparisonMenu, openingMenu } from './file-menus.js';
import { navigationMenu } from './navigation.js';

export class TopBar extends DeskComponent {
  static override styles = css`
    tp-top-bar {
      display: flex;
      flex: none;
      align-items: center;
      gap: 8px;
      height: 44px;
      padding: 0 12px 0 14px;
      border-bottom: 1px solid var(--tracepivot-border);
      .brand {
        margin-right: 4px;
        font-size: 15px;
        letter-spacing: -0.01em;
      }
      .chip,
      .chip > .name {
        flex: 0 1 auto;
        min-width: 0;
      }
      .chip > .name {
        margin: 0 0 0 -5px;
        color: inherit;
      }
      .history {
        display: flex;
      }
      .history .icon,
      .destinations {
        display: none;
      }
      @container (width < 900px) {
        gap: 5px;
        padding: 0 8px;
        .wide {
          display: none;
        }
        .history .icon,
        .destinations {
          display: inline-flex;
        }
      }
    }
  `;

  @property({ type: Boolean }) canOpen = true;

  protected override render() {
    const { desk } = this;
    const { analysis } = desk;
    return html`
      <b class="brand ${analysis ? 'wide' : ''}">Tracepivot</b>
      ${analysis ? this.#renderData(analysis) : nothing}
      <span class="spacer"></span>
      ${analysis ? this.#renderActions(analysis) : nothing}
      <slot name="actions"></slot>
      <button
        aria-haspopup="menu"
        ?hidden=${!this.canOpen}
        @click=${menuOpener(openingMenu(this, this.desk))}
      >
        Open ${icons.down}
      </button>
    `;
  }

  #renderData(analysis: Analysis) {
    const { desk } = this;
    const size = analysis.info.files.reduce((sum, file) => sum + file.size, 0);
    return html`
      <button
        class="destinations"
        aria-haspopup="menu"
        aria-label="Tables and views"
        @click=${menuOpener(navigationMenu(this, desk, analysis))}
      >
        ${icons.menu}
      </button>
      <button
        class="chip"
        title="Files, diagnostics and import options"
        @click=${() => showFilesDialog(this, desk)}
      >
        <span class="clipped">${dataSetName(analysis.info)}</span>
        <span class="muted wide">· ${sizeText(size)}</span>
      </button>
      ${this.#renderComparison(analysis)}
    `;
  }

  #renderComparison(analysis: Analysis) {
    const { desk } = this;
    const { baseline } = desk;
    const range = spanOf(analysis.view.baselineRange);
    if (!baseline && !range) {
      return html`<button
        aria-haspopup="menu"
        ?hidden=${!this.canOpen}
        @click=${menuOpener(comparisonMenu(this, desk, analysis))}
      >
        <span>Compare<span class="wide"> with</span>…</span>
      </button>`;
    }
    const times = range && spanText(range);
    const edit = () =>
      baseline ? showFilesDialog(this, desk) : showRangesDialog(this, desk, analysis);
    return html`<span class="muted">vs</span>
      <span class="chip">
        <button class="quiet name" title="The baseline" @click=${edit}>
          <span class="clipped">
            ${[baseline && dataSetName(baseline), times].filter(Boolean).join(', ')}
          </span>
        </button>
        <button
          class="quiet"
          aria-label="Stop comparing"
          @click=${() => desk.attempt(endComparison(desk))}
        >
          ${icons.close}
        </button>
      </span>`;
  }

  #renderActions(analysis: Analysis) {
    const { previous, next } = analysis.board.history;
    return html`
      <span class="history">
        <button
          class="quiet"
          aria-label="Undo"
          ?disabled=${!previous}
          @click=${() => analysis.board.undo()}
        >
          ${icons.undo}<span class="wide">Undo</span>
        </button>
        <button
          class="quiet"
          aria-label="Redo"
          ?disabled=${!next}
          @click=${() => analysis.board.redo()}
        >
          ${icons.redo}<span class="wide">Redo</span>
        </button>
      </span>
      <button aria-haspopup="menu" @click=${menuOpener(exportMenu(this, this.desk, analysis))}>
        Export ${icons.down}
      </button>
    `;
  }
}

define('tp-top-bar', TopBar);
