// Keeps the address bar and the browser's history in step with what is on display. Each file and
// each step that can be undone is an entry of the history, so Back returns to the one before.

import type { Desk } from '../state/desk.js';
import type { LiveBoard } from '../state/live-board.js';
import { LinkFollower, linkOf } from './link-follower.js';
import { fragmentOf, type Link, linkIn } from './view-link.js';

/** Browsers limit how often a page rewrites its address: Safari to 100 times in 30 seconds. */
const WRITE_DELAY_MS = 320;

const LEAVING = 'Going back once more leaves Tracepivot, and closes what is open.';

/** What an entry of the history holds besides its address. */
interface Entry {
  /** A file's first view stays out of the address, so that reloading starts afresh. */
  fragment?: string;
  /** The entry at which the app started. */
  isFirst?: boolean;
}

/** What the timer is waiting to write: a new entry, or the current one again. */
interface PendingWrite {
  isNewEntry: boolean;
  write(): void;
}

export class Address {
  readonly #desk: Desk;
  readonly #follower: LinkFollower;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #pending: PendingWrite | null = null;
  /** How many links are being followed. What they change is in the history already. */
  #following = 0;

  constructor(desk: Desk) {
    this.#desk = desk;
    this.#follower = new LinkFollower(desk);
    let sources: unknown;
    desk.opened.listen((board) => {
      const isReadAgain = sources === desk.request?.sources;
      sources = desk.request?.sources;
      this.#onOpened(board, isReadAgain);
    });
    addEventListener('popstate', () => this.#onTravel());
    if (history.state === null) history.replaceState({ isFirst: true } satisfies Entry, '');
    this.#follow(location.hash);
  }

  /** Puts the link to what is on display in the address bar, and returns it. */
  showLink(): string {
    this.#flush();
    history.replaceState(history.state, '', this.#fragment());
    return location.href;
  }

  follow(link: Link): Promise<void> {
    return this.#follower.follow(link);
  }

  #fragment(): string {
    const link = linkOf(this.#desk);
    return link ? fragmentOf(link) : '';
  }

  #onOpened(board: LiveBoard, isReadAgain: boolean): void {
    const desk = this.#desk;
    if (this.#following === 0) {
      const fragment = this.#fragment();
      const bare = location.pathname + location.search;
      // A link's address stays, even over other files, so that reloading does not lose it.
      const isLinked = desk.request?.onShown !== undefined;
      this.#push({ fragment }, isReadAgain ? fragment : isLinked ? location.href : bare);
    }
    let lastStep = board.history.previous;
    board.boardChanged.listen(() => {
      const isStep = lastStep !== board.history.previous;
      lastStep = board.history.previous;
      if (this.#following > 0) return;
      desk.setNotice('leaving', null);
      this.#write(this.#fragment(), isStep, board);
      this.#follower.onUserChange();
    });
  }

  #write(url: string, isStep: boolean, board: LiveBoard): void {
    if (this.#pending?.isNewEntry) this.#flush();
    if (!isStep && !(history.state as Entry | null)?.isFirst) return this.#rewriteSoon(url);
    if (board.panels.every(({ work }) => work === null)) return this.#push({}, url);
    // A new entry costs Chromium some 30 ms. On two cores, that and the engine's work for the
    // panels would stretch the task that is still drawing the change.
    this.#flush();
    this.#writeAfter(0, { isNewEntry: true, write: () => this.#push({}, url) });
  }

  #onTravel(): void {
    this.#pending = null;
    const { fragment, isFirst } = (history.state ?? {}) as Entry;
    const isLeaving = isFirst && this.#desk.analysis;
    this.#desk.setNotice('leaving', isLeaving ? { text: LEAVING } : null);
    if (!isLeaving) this.#follow(fragment ?? location.hash);
  }

  #follow(fragment: string): void {
    const follow = async () => {
      const link = linkIn(fragment);
      if (link) await this.#follower.follow(link);
    };
    this.#following++;
    this.#desk.attempt(follow().finally(() => this.#following--));
  }

  #push(entry: Entry, url: string): void {
    this.#flush();
    try {
      history.pushState(entry, '', url);
    } catch {
      // Past the browser's limit, this step shares the entry of the one before.
      this.#rewriteSoon(url);
    }
  }

  #rewriteSoon(url: string): void {
    const write = () => history.replaceState({} satisfies Entry, '', url);
    this.#writeAfter(WRITE_DELAY_MS, { isNewEntry: false, write });
  }

  #writeAfter(delay: number, pending: PendingWrite): void {
    clearTimeout(this.#timer);
    this.#pending = pending;
    this.#timer = setTimeout(() => this.#flush(), delay);
  }

  #flush(): void {
    const pending = this.#pending;
    this.#pending = null;
    try {
      pending?.write();
    } catch {
      // The next change writes the address again.
    }
  }
}
