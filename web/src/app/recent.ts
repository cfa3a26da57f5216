// What was open lately, each with its board, so that work outlives a reload. A page cannot open a
// file by its name: it needs the handle that Chromium gives for a drop, or a URL, or the user.

import { createStore, del, entries, set } from 'idb-keyval';
import type { Source } from '../protocol/session.js';
import { sameJson } from '../state/board-edits.js';
import type { Desk } from '../state/desk.js';
import { type FileSet, fileSetOf } from '../state/file-set.js';
import { linkOf } from './link-follower.js';
import { isSample } from './samples.js';
import type { Link } from './view-link.js';

/** So many views and so many boards, so that looking at files never pushes out a board's notes. */
const MAX_KEPT = 5;
const WRITE_DELAY_MS = 300;

/** The File System Access API, which only Chromium has. */
interface DroppedHandle extends FileSystemFileHandle {
  requestPermission(): Promise<PermissionState>;
}
type DroppedItem = DataTransferItem & {
  getAsFileSystemHandle?(): Promise<FileSystemHandle | null>;
};

export interface Recent {
  key: string;
  link: Link & { files: FileSet };
  time: number;
  /** One for each file, or null if any of them cannot be opened again. */
  ways: ({ name?: string; url: string } | DroppedHandle)[] | null;
}

export class RecentFiles {
  readonly #store = createStore('tracepivot', 'recent');
  readonly #desk: Desk;
  /** By the name of the file. */
  #handles = new Map<string, DroppedHandle>();
  /** Each board has an entry of its own, so that opening its files afresh does not replace it. */
  #boardKey: string | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(desk: Desk) {
    this.#desk = desk;
    desk.opened.listen((board) => {
      this.#boardKey = undefined;
      this.#rememberSoon();
      board.boardChanged.listen(() => this.#rememberSoon());
    });
    addEventListener('drop', ({ dataTransfer }) => this.#noteHandles(dataTransfer), {
      capture: true,
    });
  }

  /** Newest first. Empty where the browser's storage is disabled. */
  async list(): Promise<Recent[]> {
    const all = await entries<string, Recent>(this.#store).catch(() => []);
    return all.map(([, recent]) => recent).sort((a, b) => b.time - a.time);
  }

  forget({ key }: Recent): Promise<void> {
    return del(key, this.#store);
  }

  /** Null if the user has to pick the files. Call it on a click, since the browser may ask for access. */
  async reopen({ ways }: Recent): Promise<Source[] | null> {
    const sources: Source[] = [];
    for (const way of ways ?? []) {
      if ('url' in way) {
        sources.push(way);
        continue;
      }
      const isAllowed = (await way.requestPermission()) === 'granted';
      const file = isAllowed ? await way.getFile().catch(() => null) : null;
      if (!file) return null;
      this.#handles.set(file.name, way);
      sources.push(file);
    }
    return ways && sources;
  }

  #noteHandles(transfer: DataTransfer | null): void {
    const handles = (this.#handles = new Map());
    for (const item of [...(transfer?.items ?? [])] as DroppedItem[]) {
      void item.getAsFileSystemHandle?.().then(
        (handle) => handle?.kind === 'file' && handles.set(handle.name, handle),
        () => {},
      );
    }
  }

  #rememberSoon(): void {
    clearTimeout(this.#timer);
    // Without storage there is no list, and nothing else is lost.
    this.#timer = setTimeout(() => void this.#remember().catch(() => {}), WRITE_DELAY_MS);
  }

  async #remember(): Promise<void> {
    const [link, sources] = [linkOf(this.#desk), this.#desk.request?.sources];
    const files = fileSetOf(sources);
    // A sample's board would push out one of the user's own.
    if (!link || !sources || !files || sources.some(isSample)) return;
    const ways = sources.map((source) =>
      'url' in source ? source : this.#handles.get(('name' in source && source.name) || ''),
    );
    const found = ways.filter((way) => way !== undefined);
    const others = await this.list();
    const viewKey = JSON.stringify(files);
    if (link.board) {
      const resumed = others.find((other) =>
        sameJson([other.link.files, other.link.board], [files, link.board]),
      );
      this.#boardKey ??= resumed?.key ?? `${viewKey} ${Date.now()}`;
      await del(viewKey, this.#store);
    }
    const key = link.board && this.#boardKey ? this.#boardKey : viewKey;
    const recent = {
      key,
      link: { ...link, files },
      time: Date.now(),
      ways: found.length === ways.length ? found : null,
    };
    await set(key, recent satisfies Recent, this.#store);
    const ofKind = (await this.list()).filter((other) => !other.link.board === !link.board);
    for (const old of ofKind.slice(MAX_KEPT)) await this.forget(old);
  }
}
