// Just enough protobuf to write the binary formats. A message is an array of bytes.

/** @param {number} value Not negative. */
export function varint(value) {
  const bytes = [];
  for (; value >= 128; value = Math.floor(value / 128)) bytes.push((value % 128) + 128);
  bytes.push(value);
  return bytes;
}

/**
 * @param {number} field
 * @param {number} value
 */
export function integer(field, value) {
  return varint(field * 8).concat(varint(value));
}

/**
 * A length-delimited field: a nested message, or packed values.
 * @param {number} field
 * @param {number[][]} parts
 */
export function message(field, ...parts) {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  return varint(field * 8 + 2).concat(varint(length), ...parts);
}

/**
 * @param {number} field
 * @param {string} value
 */
export function text(field, value) {
  return message(field, [...new TextEncoder().encode(value)]);
}
