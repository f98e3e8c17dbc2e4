import { h } from "../common/dom.js";

export const LETTERS = ["R", "G", "B"];
const LABEL = 3;
// A little of the other two primaries keeps a dark plane, above all the blue one, readable on a projector.
const TINTS = [
  [1, 0.24, 0.2],
  [0.2, 0.95, 0.42],
  [0.3, 0.55, 1],
];
const BRIGHTER = 1.1;
const LABEL_COLOUR = [255, 200, 0];

/**
 * Bytes, and the plane that each belongs to. Without `channels` they are drawn grey.
 * @typedef {{values: Uint8Array, channels?: Uint8Array}} Bytes
 */

/**
 * Return the plane of each byte, read off a channels-first index map. Bytes outside it are labels.
 * @param {number} count
 * @param {import("./tensor.js").IndexMap} map
 */
export function channelsOf(count, { shape, offsets }) {
  const channels = new Uint8Array(count).fill(LABEL);
  const plane = shape[shape.length - 2] * shape[shape.length - 1];
  offsets.forEach((offset, position) => {
    channels[offset] = Math.floor(position / plane) % 3;
  });
  return channels;
}

/**
 * Return the red, green and blue in which a single byte is drawn.
 * @param {Bytes} bytes
 * @param {number} offset
 */
export function colourOf({ values, channels }, offset) {
  const value = values[offset];
  if (!channels) return [value, value, value];
  return channels[offset] === LABEL ? LABEL_COLOUR : TINTS[channels[offset]].map((tint) => tint * value * BRIGHTER);
}

/**
 * Draw a byte large enough to read, with its plane as a colour and as a letter.
 * @param {Bytes} bytes
 * @param {number} offset
 */
export function tile({ values, channels }, offset) {
  const letter = LETTERS[channels?.[offset] ?? LABEL] ?? "";
  return h(
    "span",
    { class: `tile ${letter}`, "data-offset": offset },
    h("b", {}, String(values[offset])),
    h("small", {}, letter),
  );
}
