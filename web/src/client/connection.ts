// Calls into one worker. Every call settles, even if the worker dies.

import { TracepivotError } from '../protocol/errors.js';
import { cancelled, errorFrom, messageOf } from '../protocol/messages.js';
import type { Reply, Request, WorkerCalls } from '../protocol/messages.js';
import type { OpenOptions } from '../protocol/session.js';
import type { StartedWorker } from './start-worker.js';

interface CallOptions extends Pick<OpenOptions, 'signal' | 'onProgress'> {
  transfer?: Transferable[];
}

interface Pending extends Pick<OpenOptions, 'onProgress'> {
  resolve: (value: unknown) => void;
  reject: (error: TracepivotError) => void;
}

export class Connection {
  readonly #worker: Worker;
  readonly #pending = new Map<number, Pending>();
  #nextId = 0;
  #ended: TracepivotError | null = null;

  constructor({ worker, lock }: StartedWorker) {
    this.#worker = worker;
    // A worker that the browser ends, for memory say, raises no event. But it lets go of its lock.
    if (lock) navigator.locks.request(lock, () => this.#die('Its worker ended.')).catch(() => {});
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#receive(data);
    worker.onmessageerror = () => this.#die('Its answer could not be read.');
    worker.onerror = (event) => {
      event.preventDefault();
      this.#die(event.message);
    };
  }

  /** An aborted call settles as the worker says, since it may have taken effect already. */
  async call<Method extends keyof WorkerCalls>(
    method: Method,
    args: Parameters<WorkerCalls[Method]>,
    { signal, onProgress, transfer }: CallOptions = {},
  ): Promise<Awaited<ReturnType<WorkerCalls[Method]>>> {
    if (this.#ended) throw this.#ended;
    if (signal?.aborted) throw cancelled();
    const id = this.#nextId++;
    this.#send({ kind: 'call', id, method, args }, transfer);
    const abort = () => this.#send({ kind: 'abort', id });
    signal?.addEventListener('abort', abort);
    try {
      const value = await new Promise((resolve, reject) => {
        this.#pending.set(id, { resolve, reject, onProgress });
      });
      return value as Awaited<ReturnType<WorkerCalls[Method]>>;
    } finally {
      this.#pending.delete(id);
      signal?.removeEventListener('abort', abort);
    }
  }

  close(reason = cancelled()): void {
    this.#ended ??= reason;
    this.#worker.terminate();
    for (const { reject } of this.#pending.values()) reject(this.#ended);
  }

  #send(request: Request, transfer: Transferable[] = []): void {
    try {
      this.#worker.postMessage(request, transfer);
    } catch (thrown) {
      throw new TracepivotError(
        'input',
        `Only plain data can reach the worker; a function needs a plugin. ${messageOf(thrown)}`,
      );
    }
  }

  #receive(reply: Reply): void {
    if (reply.kind === 'ready') return;
    if (reply.kind === 'dead') return this.#die(reply.message);
    const pending = this.#pending.get(reply.id);
    if (reply.kind === 'progress') pending?.onProgress?.(reply.progress);
    else if (reply.kind === 'value') pending?.resolve(reply.value);
    else pending?.reject(errorFrom(reply.error));
  }

  #die(cause: string | undefined): void {
    this.close(new TracepivotError('internal', `The engine stopped. ${cause ?? ''}`.trim()));
  }
}
