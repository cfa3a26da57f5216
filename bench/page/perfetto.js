// Perfetto's engine worker, driven over its RPC protocol (trace_processor.proto). This is the
// engine alone: Perfetto's UI runs more queries before it shows a trace.

import { inputFile, toAnswer } from './shared.js';

const Method = { append: 1, finalize: 2, query: 3 };
const Rpc = { fatalError: 5, append: 101, query: 103, appendResult: 201, queryResult: 203 };
const Result = { columnNames: 1, error: 2, batch: 3 };
const Batch = { cellTypes: 1, integers: 2, reals: 3, strings: 5, isLast: 6 };
const Cell = { integer: 2, real: 3, string: 4 };
const CHUNK_BYTES = 32 << 20;
const NOTHING = new Uint8Array();
const utf8 = new TextDecoder();

/** @type {(n: number) => number[]} */
const varint = (n) => (n < 128 ? [n] : [(n % 128) + 128, ...varint(Math.floor(n / 128))]);
/** @type {(field: number, length: number) => number[]} */
const header = (field, length) => [...varint(field * 8 + 2), ...varint(length)];

/**
 * @param {ArrayLike<number>} head
 * @param {ArrayLike<number>} tail
 */
function concat(head, tail) {
  const all = new Uint8Array(head.length + tail.length);
  all.set(head);
  all.set(tail, head.length);
  return all;
}

class Reader {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.rest = bytes;
  }

  /** @param {number} length */
  take(length) {
    const taken = this.rest.subarray(0, length);
    this.rest = this.rest.subarray(length);
    return taken;
  }

  varint() {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const [byte = 0] = this.take(1);
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }
}

/**
 * Each occurrence of a field. An integer's is empty: only its presence matters here.
 * @param {Uint8Array} message
 * @param {number} number
 */
function fields(message, number) {
  const found = [];
  for (const reader = new Reader(message); reader.rest.length > 0;) {
    const [tag, value] = [reader.varint(), reader.varint()];
    const isBytes = (tag & 7) === 2;
    const bytes = isBytes ? reader.take(value) : NOTHING;
    if (tag >> 3 === number && (isBytes || value !== 0)) found.push(bytes);
  }
  return found;
}

/** @type {(message: Uint8Array, ...path: number[]) => Uint8Array} */
const field = (message, ...path) =>
  path.reduce((outer, number) => fields(outer, number)[0] ?? NOTHING, message);

const { port1: workerPort, port2: port } = new MessageChannel();
let sequence = 0;

/**
 * Sends one request. Replies are a stream of length-prefixed messages, split anywhere.
 * @param {number} method
 * @param {[field: number, bytes: Uint8Array]} [argument]
 * @param {(reply: Uint8Array) => boolean} [isLast]
 * @returns {Promise<void>}
 */
function request(method, argument, isLast = () => true) {
  const [number, bytes] = argument ?? [0, NOTHING];
  const head = [
    8,
    ...varint(sequence++),
    16,
    method,
    ...(number ? header(number, bytes.length) : []),
  ];
  const message = concat([...header(1, head.length + bytes.length), ...head], bytes);
  return new Promise((resolve, reject) => {
    /** @type {Uint8Array} */
    let unread = NOTHING;
    port.onmessage = (/** @type {MessageEvent<Uint8Array>} */ { data }) => {
      for (unread = concat(unread, data); unread.length > 2;) {
        const reader = new Reader(unread);
        const [, length] = [reader.varint(), reader.varint()];
        if (reader.rest.length < length || length === 0) return;
        const reply = reader.take(length);
        unread = reader.rest;
        const error = [[Rpc.fatalError], [Rpc.appendResult, 1], [Rpc.queryResult, Result.error]]
          .map((path) => utf8.decode(field(reply, ...path)))
          .join('');
        if (error) reject(new Error(error));
        else if (isLast(reply)) resolve();
      }
    };
    port.postMessage(message, [message.buffer]);
  });
}

/** @param {Uint8Array} batch */
function cellsOf(batch) {
  const integers = new Reader(field(batch, Batch.integers));
  const reals = new Float64Array(field(batch, Batch.reals).slice().buffer).values();
  const strings = utf8.decode(field(batch, Batch.strings)).split('\0').values();
  return [...field(batch, Batch.cellTypes)].map((type) => {
    if (type === Cell.integer) return integers.varint();
    if (type === Cell.real) return reals.next().value ?? null;
    return type === Cell.string ? (strings.next().value ?? null) : null;
  });
}

/** @param {string} sql */
export async function select(sql) {
  const text = new TextEncoder().encode(sql);
  /** @type {(string | number | null)[]} */
  const cells = [];
  let width = 0;
  await request(Method.query, [Rpc.query, concat(header(1, text.length), text)], (reply) => {
    const result = field(reply, Rpc.queryResult);
    width ||= fields(result, Result.columnNames).length;
    cells.push(...cellsOf(field(result, Result.batch)));
    return fields(field(result, Result.batch), Batch.isLast).length > 0;
  });
  const rows = Array.from({ length: cells.length / width }, (_, row) =>
    cells.slice(row * width, (row + 1) * width),
  );
  return toAnswer(rows);
}

export async function start() {
  new Worker('/peers/engine_bundle.js').postMessage(workerPort, [workerPort]);
  await select('select 1');
}

export async function open() {
  const file = inputFile();
  for (let offset = 0; offset < file.size; offset += CHUNK_BYTES) {
    const chunk = await file.slice(offset, offset + CHUNK_BYTES).arrayBuffer();
    await request(Method.append, [Rpc.append, new Uint8Array(chunk)]);
  }
  await request(Method.finalize);
}
