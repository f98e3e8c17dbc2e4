/**
 * An index map from Python: for each place in a tensor, in order, the offset of the byte that it shows.
 * @typedef {{shape: number[], strides: number[], offsets: string}} PackedMap
 * @typedef {{shape: number[], strides: number[], offsets: Uint16Array}} IndexMap
 */

// The pixel that is lit at first: near the middle, but off the diagonal, so that its row and column differ.
export const FIRST_PIXEL = 3 * (12 * 32 + 20);

/** @param {string} base64 */
export function unpackBytes(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

/**
 * @param {PackedMap} packed
 * @returns {IndexMap}
 */
export function unpackMap(packed) {
  return { ...packed, offsets: new Uint16Array(unpackBytes(packed.offsets).buffer) };
}

/**
 * Return the index along each axis of the value at `position`.
 * @param {number} position
 * @param {number[]} shape
 */
export function indexAt(position, shape) {
  return shape.map((size, axis) => Math.floor(position / product(shape.slice(axis + 1))) % size);
}

/** @param {number[]} sizes */
export function product(sizes) {
  return sizes.reduce((total, size) => total * size, 1);
}

/**
 * Write out a sum such as "1 + 2×1024 + 5×32 + 7".
 * @param {(number | string)[]} index
 * @param {number[]} strides
 * @param {number} [start]
 */
export function working(index, strides, start = 0) {
  const terms = index.map((at, axis) => (strides[axis] === 1 ? `${at}` : `${at}×${strides[axis]}`));
  return (start ? [start, ...terms] : terms).join(" + ");
}

/** @param {(number | string)[]} items */
export function bracketed(items) {
  return `[${items.join(", ")}]`;
}
