// Packs a column of JavaScript values into the engine's cells, so that it crosses in one call.

import type { TypeName } from '../../protocol/data-set.js';
import type { CellInput } from '../../protocol/table-definition.js';
import type { EncodedValues } from '../wire.js';
import { refuse } from './checks.js';

type Present = NonNullable<CellInput>;

const NULL_CELL = -(2n ** 63n);
const NANOSECONDS_PER_MILLISECOND = 1_000_000n;
const REAL_TYPES: TypeName[] = ['real', 'percent', 'rate'];
const TIME_TYPES: TypeName[] = ['timestamp', 'datetime', 'duration'];

function isPresent(value: CellInput): value is Present {
  if (typeof value === 'number') return Number.isFinite(value);
  return value instanceof Date
    ? !Number.isNaN(value.getTime())
    : value !== null && value !== undefined;
}

function typeOfValue(value: Present): TypeName {
  if (typeof value === 'number') return Number.isSafeInteger(value) ? 'integer' : 'real';
  if (typeof value === 'bigint') return 'integer';
  if (typeof value === 'boolean') return 'boolean';
  if (value instanceof Date) return 'datetime';
  return Array.isArray(value) ? 'path' : 'text';
}

/** The narrowest type that holds these values, and those that an earlier file had. */
export function inferType(values: ArrayLike<CellInput>, earlier?: TypeName): TypeName {
  const types = new Set(earlier && [earlier]);
  if (values instanceof Float64Array || values instanceof Float32Array) types.add('real');
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (isPresent(value)) types.add(typeOfValue(value));
  }
  if (types.has('real')) types.delete('integer');
  const [only = 'text'] = types;
  return types.size > 1 ? 'text' : only;
}

/** Numbers things in order of first appearance. */
class Dictionary<Key> {
  readonly codes = new Map<Key, number>();

  codeOf(key: Key): number {
    let code = this.codes.get(key);
    if (code === undefined) this.codes.set(key, (code = this.codes.size));
    return code;
  }
}

function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

function packTexts(texts: string[]): Pick<EncodedValues, 'texts' | 'textEnds'> {
  const encoder = new TextEncoder();
  // A UTF-16 unit takes at most three bytes.
  const bytes = new Uint8Array(texts.reduce((sum, text) => sum + 3 * text.length, 0));
  let end = 0;
  const ends = Uint32Array.from(
    texts,
    (text) => (end += encoder.encodeInto(text, bytes.subarray(end)).written),
  );
  return { texts: bytes.subarray(0, end), textEnds: bytesOf(ends) };
}

class Encoder {
  readonly #type: TypeName;
  readonly #integers: BigInt64Array;
  readonly #reals: Float64Array;
  readonly #texts = new Dictionary<string>();
  readonly #paths = new Dictionary<string>();
  readonly #steps: number[] = [];

  constructor(type: TypeName, rowCount: number) {
    this.#type = type;
    this.#integers = new BigInt64Array(rowCount).fill(NULL_CELL);
    this.#reals = new Float64Array(this.#integers.buffer);
  }

  /** Returns whether the value fits the type. */
  set(row: number, value: Present): boolean {
    if (REAL_TYPES.includes(this.#type)) {
      // Adding 0 turns -0, whose bits mean null, into 0.
      this.#reals[row] = Number(value) + 0;
      return typeof value === 'number' || typeof value === 'bigint';
    }
    const cell = this.#integerOf(value);
    if (cell !== undefined) this.#integers[row] = cell;
    return cell !== undefined;
  }

  finish(): EncodedValues {
    return {
      type: this.#type,
      cells: bytesOf(this.#integers),
      steps: bytesOf(Uint32Array.from(this.#steps)),
      ...packTexts([...this.#texts.codes.keys()]),
    };
  }

  #integerOf(value: Present): bigint | undefined {
    const type = this.#type;
    if (type === 'path') return Array.isArray(value) ? this.#pathOf(value) : undefined;
    if (value instanceof Date && type === 'text') return this.#integerOf(value.toISOString());
    if (value instanceof Date && type === 'datetime') {
      return this.#integerOf(BigInt(value.getTime()) * NANOSECONDS_PER_MILLISECOND);
    }
    if (typeof value === 'object') return undefined;
    if (type === 'text') return BigInt(this.#texts.codeOf(String(value)));
    if (type === 'boolean') return typeof value === 'boolean' ? BigInt(value) : undefined;
    if (typeof value === 'bigint')
      return value > NULL_CELL && value < -NULL_CELL ? value : undefined;
    if (typeof value !== 'number') return undefined;
    const whole = TIME_TYPES.includes(type) ? Math.round(value) : value;
    return Number.isInteger(whole) ? this.#integerOf(BigInt(whole)) : undefined;
  }

  #pathOf(frames: unknown[]): bigint {
    let step = 0;
    for (const frame of frames) {
      const [parent, text] = [step, this.#texts.codeOf(String(frame))];
      step = this.#paths.codeOf(`${parent} ${text}`) + 1;
      if (2 * step > this.#steps.length) this.#steps.push(parent, text);
    }
    return step === 0 ? NULL_CELL : BigInt(step);
  }
}

export function encodeValues(values: ArrayLike<CellInput>, type: TypeName): EncodedValues {
  const encoder = new Encoder(type, values.length);
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (isPresent(value) && !encoder.set(row, value)) {
      refuse(
        `row ${row} holds \`${String(value).slice(0, 60)}\`, which does not fit the type ${type}`,
      );
    }
  }
  return encoder.finish();
}
