// Keeps the answer to the newest of a stream of questions to the engine.

import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { asFailure, isCancellation } from '../../state/failures.js';

/** A newer question cancels an older one. The last answer stays until the next has come. */
export class Latest<Answer> implements ReactiveController {
  answer: Answer | null = null;
  failure: string | null = null;

  readonly #host: ReactiveControllerHost;
  #question: unknown[] = [];
  #abort: AbortController | null = null;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
    host.addController(this);
  }

  get isWaiting(): boolean {
    return this.#abort !== null;
  }

  /** Does nothing if each part of the question is the same value as last time. */
  ask(question: unknown[], work: (signal: AbortSignal) => Promise<Answer>): void {
    const last = this.#question;
    if (question.length === last.length && question.every((part, at) => part === last[at])) return;
    this.#abort?.abort();
    this.#question = question;
    this.#abort = new AbortController();
    void this.#await(work, this.#abort.signal);
  }

  hostConnected(): void {
    this.#host.requestUpdate();
  }

  hostDisconnected(): void {
    this.#abort?.abort();
    this.#abort = null;
    this.#question = [];
  }

  async #await(work: (signal: AbortSignal) => Promise<Answer>, signal: AbortSignal): Promise<void> {
    let [answer, failure]: [Answer | null, string | null] = [null, null];
    try {
      answer = await work(signal);
    } catch (thrown) {
      if (signal.aborted) return;
      if (isCancellation(thrown)) {
        // A new view has overtaken it. The host's next update asks again.
        this.hostDisconnected();
        return;
      }
      failure = asFailure(thrown).message;
    }
    if (signal.aborted) return;
    this.answer = answer;
    this.failure = failure;
    this.#abort = null;
    this.#host.requestUpdate();
  }
}
