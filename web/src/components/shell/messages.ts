// The strips beneath the top bar: work in progress, the last failure, and notices.

import { css, html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import type { DataSetInfo, Diagnostic } from '../../protocol/data-set.js';
import { isLoss } from '../../protocol/diagnostics.js';
import type { TracepivotError } from '../../protocol/errors.js';
import { plural, sizeText } from '../../state/amounts.js';
import type { Analysis } from '../../state/analysis.js';
import { isStacked } from '../../state/board-edits.js';
import { compareRuns } from '../../state/comparing.js';
import type { LiveBoard } from '../../state/live-board.js';
import { type Notice, noticesOfView } from '../../state/notices.js';
import { addFiles, reopen } from '../../state/read-again.js';
import { isZoomedToRecording } from '../../state/starting-view.js';
import { caveatsOf, isSymbolFile, MISSING_SYMBOLS } from '../../state/symbols.js';
import { DeskComponent } from '../component.js';
import { define } from '../define.js';
import { showFilesDialog } from '../dialogs/files-dialog.js';
import { showReadAsDialog } from '../dialogs/read-as-dialog.js';
import { icons } from '../icons.js';
import { messageText } from '../message-text.js';
import { pickSources } from './file-menus.js';
import { renderLoading } from './progress.js';

const RECORDING_NOTICE =
  'Zoomed to the recording itself: a few stray events lie far outside it, and are not counted.';

/** What lies beside the data in a folder or an archive, and nobody expects to be read. */
const DOCUMENT = /(^|\/)(readme|licen[cs]e|copying|notice|changelog)[^/]*$|\.(md|rst|pdf|png)$/i;

interface Strip extends Notice {
  /** Data is missing. It keeps to one line, because its action shows the whole. */
  isLoss?: boolean;
}

/** Leaves out notes, which are guesses: a file without a last line end may or may not be cut short. */
function lossesOf(info: DataSetInfo | null): Diagnostic[] {
  const skipped = info?.files.filter(({ name, format }) => !format && DOCUMENT.test(name));
  const documents = new Set(skipped?.map(({ name }) => name));
  return (info?.diagnostics ?? []).filter(
    (each) => isLoss(each) && each.severity !== 'note' && !documents.has(each.file),
  );
}

function renderStrip(kind: string, { text, action }: Notice, dismiss: () => void): TemplateResult {
  return html`<div class="strip ${kind}" part="message">
    <span class="text">${messageText(text)}</span>
    ${action ? html`<button @click=${action.run}>${action.label}</button>` : nothing}
    <span class="spacer"></span>
    <button class="quiet" aria-label="Dismiss" @click=${dismiss}>${icons.close}</button>
  </div>`;
}

export class Messages extends DeskComponent {
  static override styles = css`
    tp-messages {
      flex: none;
      max-height: 40%;
      overflow-y: auto;
      .strip {
        --tint: var(--tracepivot-accent);
        display: flex;
        align-items: center;
        gap: 10px;
        padding: 5px 8px 5px 14px;
        border-bottom: 1px solid var(--tracepivot-border);
        background: color-mix(in srgb, var(--tint) 7%, var(--tracepivot-background));
        button {
          height: 24px;
        }
      }
      .failure {
        --tint: var(--tracepivot-error);
        color: var(--tracepivot-error);
        button {
          color: var(--tracepivot-text);
        }
      }
      .loss {
        --tint: var(--tracepivot-warning);
        .text {
          overflow: hidden;
          text-overflow: ellipsis;
          white-space: nowrap;
        }
      }
      .text {
        overflow-wrap: anywhere;
      }
    }
  `;

  /** Whether the host lets the user open files. */
  @property({ attribute: false }) canOpen = true;

  /** The texts that the user has dismissed, for each data set. */
  readonly #dismissed = new WeakMap<LiveBoard, Set<string>>();

  protected override render() {
    const { analysis, loading, exporting, failure } = this.desk;
    return html`
      ${loading && analysis ? html`<div class="strip">${renderLoading(loading)}</div>` : nothing}
      ${
        exporting
          ? html`<div class="strip">
              <span class="clipped">Writing <b>${exporting.name}</b></span>
              <span class="muted amount">${sizeText(exporting.bytes)}</span>
              <button @click=${() => exporting.abort.abort()}>Cancel</button>
            </div>`
          : nothing
      }
      ${failure ? html`<div role="alert">${this.#renderFailure(failure)}</div>` : nothing}
      <div role="status">
        ${this.#renderDeskNotices()} ${analysis ? this.#renderNotices(analysis) : nothing}
      </div>
    `;
  }

  #renderDeskNotices(): TemplateResult[] {
    const { desk } = this;
    const shownRange = JSON.stringify(desk.analysis?.view.range);
    return [...desk.notices]
      .filter(([, { range }]) => !range || JSON.stringify(range) === shownRange)
      .map(([topic, notice]) => renderStrip('notice', notice, () => desk.setNotice(topic, null)));
  }

  #renderFailure({ message, code }: TracepivotError): TemplateResult {
    const { desk } = this;
    const again = { label: 'Reopen', run: () => desk.attempt(reopen(desk)) };
    const { refused } = desk;
    const readAs = refused && {
      label: 'Read as…',
      run: () => desk.attempt(showReadAsDialog(this, desk, refused)),
    };
    const action = readAs ?? (code === 'internal' && desk.canReopen ? again : undefined);
    return renderStrip('failure', { text: message, action }, () => desk.dismissFailure());
  }

  #renderNotices(analysis: Analysis): TemplateResult[] {
    const dismissed = this.#dismissed.get(analysis.board) ?? new Set();
    this.#dismissed.set(analysis.board, dismissed);
    const notices = this.#noticesOf(analysis);
    for (const text of dismissed) {
      if (!notices.some((notice) => notice.text === text)) dismissed.delete(text);
    }
    const dismiss = (text: string) => () => {
      dismissed.add(text);
      this.requestUpdate();
    };
    return notices
      .filter(({ text }) => !dismissed.has(text))
      .map((notice) =>
        renderStrip(notice.isLoss ? 'loss' : 'notice', notice, dismiss(notice.text)),
      );
  }

  #noticesOf(analysis: Analysis): Strip[] {
    // On a board, each panel shows its own.
    const notices: Strip[] = isStacked(analysis.board.document) ? [] : noticesOfView(analysis);
    const errors = [analysis.info, this.desk.baseline].flatMap(lossesOf);
    const [first] = errors;
    if (first) {
      const count = errors.length > 1 ? ` (${plural(errors.length, 'problem')})` : '';
      const action = { label: 'Details', run: () => showFilesDialog(this, this.desk) };
      notices.push({
        text: `Not everything was read${count}. ${first.file}: ${first.message}`,
        isLoss: true,
        action,
      });
    }
    const counts = [this.desk.baseline, analysis.info].map(
      (info) => info?.files.filter((file) => file.format && !isSymbolFile(file)).length ?? 0,
    );
    if (analysis.result.compared && !analysis.view.run && counts.every((count) => count > 1)) {
      const run = () => analysis.attempt(compareRuns(analysis, 'file'));
      notices.push({
        text: `Each side's files are added up: ${counts.join(' before and ')} after.`,
        action: { label: 'These are repeated runs', run },
      });
    }
    if (analysis.table?.hasTime && isZoomedToRecording(analysis.info, analysis.view)) {
      const run = () => analysis.edit((view) => ({ ...view, range: undefined }));
      notices.push({ text: RECORDING_NOTICE, action: { label: 'Show everything', run } });
    }
    const table = analysis.table?.id ?? '';
    return [...notices, ...caveatsOf(analysis.info, table).map((each) => this.#caveatStrip(each))];
  }

  #caveatStrip({ kind, file, message }: Diagnostic): Strip {
    const { desk } = this;
    const text = (desk.analysis?.info.files.length ?? 0) > 1 ? `${file}: ${message}` : message;
    if (kind !== MISSING_SYMBOLS || !this.canOpen || !desk.canReopen) return { text };
    const run = () => pickSources('files', (sources) => desk.attempt(addFiles(desk, sources)));
    return { text, action: { label: 'Add symbols…', run } };
  }
}

define('tp-messages', Messages);
