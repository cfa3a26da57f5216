// Shows what a link holds. A link waits for the files that it was made on. Other files get its view
// meanwhile, but not its time range or import options, which would misread them.

import type { Board } from '../protocol/board.js';
import type { TracepivotError } from '../protocol/errors.js';
import type { Source } from '../protocol/session.js';
import type { View } from '../protocol/view.js';
import { isPlain, withoutTimes } from '../state/board-edits.js';
import type { Desk } from '../state/desk.js';
import { asFailure, isCancellation } from '../state/failures.js';
import { type FileSet, fileSetOf, fileSetText, likeness, optionsText } from '../state/file-set.js';
import { noteBorrowedRange } from '../state/notices.js';
import type { OpenRequest } from '../state/open-request.js';
import { portableView } from '../state/starting-view.js';
import { isSample } from './samples.js';
import type { Link } from './view-link.js';

export const LACKS_EXPANSION = 'Too many groups were open for a link, so it leaves out which.';

/** The link to what is on display. */
export function linkOf({ analysis, request, importOptions }: Desk): Link | null {
  if (!analysis || !request) return null;
  return {
    view: portableView(analysis.info, analysis.view),
    board: isPlain(analysis.board.document) ? undefined : analysis.board.document,
    files: fileSetOf(request.sources),
    baseline: fileSetOf(request.baseline),
    importOptions: Object.keys(importOptions).length > 0 ? importOptions : undefined,
  };
}

/** A link that names no files may be meant for any. */
function likenessTo({ files }: Link, sources: Source[]) {
  return files ? likeness(files, fileSetOf(sources)) : 'same';
}

function viewFor(link: Link, sources: Source[]): View | Board {
  const isOwn = likenessTo(link, sources) === 'same';
  if (link.board) return isOwn ? link.board : withoutTimes(link.board);
  return isOwn ? link.view : { ...link.view, range: undefined, baselineRange: undefined };
}

function invitation({ files, board }: Link): string {
  const needed = files ? `${fileSetText(files)}, which` : 'the trace that';
  return `This link holds a ${board ? 'board' : 'view'}. Open ${needed} it was made for.`;
}

export class LinkFollower {
  readonly #desk: Desk;
  /** The link whose files, or whose baseline, have not been opened yet. */
  #waiting: Link | null = null;
  /** Whether the user has gone on to work with other files. Then only its own get the link. */
  #isSetAside = false;
  /** Every set of files that this page has opened, so that Back can return to them. */
  readonly #known = new Set<Source[]>();

  constructor(desk: Desk) {
    this.#desk = desk;
    desk.prepare = (request) => this.#prepare(request);
    desk.changed.listen(() => {
      const { sources = [], baseline = [] } = desk.request ?? {};
      for (const files of [sources, baseline]) if (files.length > 0) this.#known.add(files);
    });
  }

  async follow(link: Link): Promise<void> {
    const desk = this.#desk;
    this.#waiting = link;
    this.#isSetAside = false;
    await desk.loaded();
    const { analysis, request } = desk;
    if (this.#waiting !== link) return;
    if (!analysis || !request) return desk.setNotice('link', { text: invitation(link) });
    const sources = this.#find(link.files);
    const baseline = this.#find(link.baseline);
    const isOpen =
      sources === request.sources &&
      likeness(fileSetOf(baseline), fileSetOf(request.baseline)) === 'same' &&
      optionsText(link.importOptions) === optionsText(request.importOptions);
    if (sources && !isOpen) {
      await desk.open(this.#prepare({ ...request, sources, baseline, importOptions: {} }));
      return;
    }
    try {
      await analysis.board.show(viewFor(link, request.sources));
      this.#arrive(link, null);
    } catch (thrown) {
      if (!isCancellation(thrown)) this.#arrive(link, asFailure(thrown));
    }
  }

  /** Call it when the user has changed the view, as opening a baseline does too. */
  onUserChange(): void {
    const desk = this.#desk;
    const link = this.#waiting;
    const { sources = [], baseline } = desk.request ?? {};
    this.#isSetAside = true;
    if (!link?.baseline || likenessTo(link, sources) !== 'same' || !baseline?.length) return;
    this.#end();
    if (likeness(link.baseline, fileSetOf(baseline)) === 'same') {
      desk.board?.attempt(desk.board.show(link.board ?? link.view, { minor: true }));
    }
  }

  /** What is open wins over an earlier copy of it. */
  #find(files: FileSet | undefined): Source[] | undefined {
    const candidates = [...this.#known, this.#desk.request?.sources];
    return files && candidates.findLast((known) => likeness(files, fileSetOf(known)) === 'same');
  }

  #prepare(request: OpenRequest): OpenRequest {
    const link = this.#waiting;
    if (!link) return request;
    const match = likenessTo(link, request.sources);
    // A sample comes with a board of its own.
    const keepsOwnView = this.#isSetAside || request.sources.some(isSample);
    if (keepsOwnView && match !== 'same') return request;
    return {
      ...request,
      importOptions: { ...request.importOptions, ...(match !== 'other' && link.importOptions) },
      chooseView: () => viewFor(link, request.sources),
      onShown: (refusal) => this.#arrive(link, refusal),
    };
  }

  /** Says in what way the screen differs from the link, and ends the wait if it does not. */
  #arrive(link: Link, refusal: TracepivotError | null): void {
    const desk = this.#desk;
    const { request, baseline } = desk;
    if (!request) return;
    if (link.files && likenessTo(link, request.sources) !== 'same') {
      return this.#noteOtherFiles(link, link.files, request, refusal);
    }
    if (refusal) desk.report(refusal);
    if (link.baseline && !baseline) {
      const files = fileSetText(link.baseline);
      const text = `This link compares with ${files}. Open that by “Compare with…”.`;
      return desk.setNotice('link', { text });
    }
    if (refusal && !link.files) return desk.setNotice('link', { text: invitation(link) });
    this.#end();
    if (!link.files) noteBorrowedRange(desk, 'the link, which does not name its file');
    if (link.lacksExpansion) desk.setNotice('link', { text: LACKS_EXPANSION });
  }

  #noteOtherFiles(
    link: Link,
    files: FileSet,
    request: OpenRequest,
    refusal: TracepivotError | null,
  ): void {
    const desk = this.#desk;
    const options = optionsText(link.importOptions);
    const hasOptions = options === optionsText(request.importOptions);
    const left = [
      (link.view.range ?? link.view.baselineRange ?? link.board?.marks) && 'its time range',
      options && !hasOptions && `its import options (${options})`,
    ].filter(Boolean);
    const without = left.length > 0 ? `, without ${left.join(' and ')}` : '';
    const read = options && hasOptions ? ` It is read with ${options}.` : '';
    const outcome = refusal
      ? 'Its view does not fit what is open, and waits for that.'
      : `What is open differs, and has the link's view${without}.${read}`;
    const run = () => desk.attempt(this.follow({ ...link, files: fileSetOf(request.sources) }));
    desk.setNotice('link', {
      text: `This link was made for ${fileSetText(files)}. ${outcome}`,
      action: left.length > 0 ? { label: 'Apply the whole link', run } : undefined,
    });
  }

  #end(): void {
    this.#waiting = null;
    this.#desk.setNotice('link', null);
  }
}
