const MAX_STEPS = 200;

/** Changes of one kind that come closer together than this are one gesture, such as a zoom. */
const GESTURE_GAP_MS = 600;

/** The states that undo and redo lead to. The current state is kept by the caller. */
export class History<T> {
  readonly #past: T[] = [];
  #future: T[] = [];
  #gesture: { kind: string; time: number } | null = null;

  get previous(): T | undefined {
    return this.#past.at(-1);
  }

  get next(): T | undefined {
    return this.#future.at(-1);
  }

  /** Notes that `left` was replaced. All the changes of a gesture make one step. */
  record(left: T, gesture?: string, time = Date.now()): void {
    const last = this.#gesture;
    const continues = last !== null && last.kind === gesture && time - last.time < GESTURE_GAP_MS;
    this.#gesture = gesture === undefined ? null : { kind: gesture, time };
    this.#future = [];
    if (continues) return;
    this.#past.push(left);
    if (this.#past.length > MAX_STEPS) this.#past.shift();
  }

  /** Notes that `previous` has replaced `left`. */
  wentBack(left: T): void {
    this.#past.pop();
    this.#future.push(left);
    this.#gesture = null;
  }

  /** Notes that `next` has replaced `left`. */
  wentForward(left: T): void {
    this.#future.pop();
    this.#past.push(left);
    this.#gesture = null;
  }
}
