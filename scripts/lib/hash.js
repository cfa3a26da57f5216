import { createHash } from 'node:crypto';

/**
 * A cache key for a list of inputs.
 * @param {Iterable<string | Uint8Array>} inputs
 */
export function hashOf(inputs) {
  const hash = createHash('sha256');
  for (const input of inputs) hash.update(`${input.length}:`).update(input);
  return hash.digest('hex').slice(0, 32);
}
