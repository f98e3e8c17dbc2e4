import { h, setText } from "../common/dom.js";
import { t } from "../common/words.js";
import { LETTERS, tile } from "./palette.js";
import { createReadout } from "./parts.js";
import { bracketed, indexAt, product, working } from "./tensor.js";

/** @typedef {import("./tensor.js").IndexMap} IndexMap */

/**
 * @typedef {object} Layouts
 * @property {import("./palette.js").Bytes} bytes
 * @property {IndexMap} first Channels first.
 * @property {IndexMap} last Channels last.
 * @property {number[]} starts Where in the file each record begins.
 */

const WHOLE_UP_TO = 12;
const CHANNEL_FROM_END = 3;

/**
 * Return the red, green and blue offsets of the pixel that a byte belongs to, or nothing for a label.
 * @param {Layouts} layouts
 * @param {number} offset
 */
export function pixelOf({ last }, offset) {
  const position = last.offsets.indexOf(offset);
  const red = position - (position % 3);
  return position < 0 ? [] : [...last.offsets.subarray(red, red + 3)];
}

/**
 * Shows where a pixel or a byte lies in the file and in both memory layouts, with the arithmetic.
 * @param {Layouts} layouts
 * @param {(held: number[]) => void} onPoint
 */
export function createInspector(layouts, onPoint) {
  const readout = createReadout();
  const batch = layouts.first.shape.length > 3 ? "N" : "";
  const rows = [
    createRow(t("Planes first"), `${batch}CHW`, layouts.first, layouts.bytes, onPoint),
    createRow(t("Pixels first"), `${batch}HWC`, layouts.last, layouts.bytes, onPoint),
  ];
  const hint = h("span", { class: "hint" }, t("Point at any pixel or byte."));
  const element = h("div", { class: "inspector" }, h("div", {}, readout, hint), ...rows.map((row) => row.element));

  /** @param {number[]} held The bytes in the cell that is pointed at. */
  function show(held) {
    const pixel = pixelOf(layouts, held[0]);
    const whole = held.join() === pixel.join();
    setText(readout, describe(layouts, held, pixel, whole));
    for (const row of rows) row.show(held.length > 1 ? held : pixel, whole ? null : held[0]);
  }
  return { element, show };
}

/**
 * @param {Layouts} layouts
 * @param {number[]} held
 * @param {number[]} pixel
 * @param {boolean} whole
 */
function describe({ bytes, first, starts }, held, pixel, whole) {
  const recordBytes = bytes.values.length / starts.length;
  const inFile = (/** @type {number} */ at) => starts[Math.floor(at / recordBytes)] + (at % recordBytes);
  const offset = inFile(held[0]);
  if (!pixel.length) return t("Offset {offset} holds {value}, a label byte.", { offset, value: bytes.values[held[0]] });
  if (held.length > 1 && !whole)
    return t("This pixel got the values at offsets {offsets}, which belong to three different pixels.", {
      offsets: held.map(inFile).join(", "),
    });
  const index = indexAt(first.offsets.indexOf(held[0]), first.shape).slice(-CHANNEL_FROM_END);
  const [channel, row, column] = index;
  const start = starts[Math.floor(held[0] / recordBytes)] + first.offsets[0];
  const sum = working(whole ? withAnyChannel(index, 0) : index, first.strides.slice(-CHANNEL_FROM_END), start);
  const words = { row, column, sum, offset, offsets: pixel.map(inFile).join(", "), letter: LETTERS[channel] };
  return whole
    ? t("Row {row}, column {column} has its red, green and blue at {offsets}: {sum}, where c is the channel.", words)
    : t("Offset {offset} = {sum} holds the {letter} of the pixel at row {row}, column {column}.", words);
}

/** @param {number[]} index @param {number} axis */
function withAnyChannel(index, axis) {
  return index.map((at, other) => (other === axis ? "c" : at));
}

/**
 * One layout as a run of memory.
 * @param {string} title
 * @param {string} axes
 * @param {IndexMap} map
 * @param {import("./palette.js").Bytes} bytes
 * @param {(held: number[]) => void} onPoint
 */
function createRow(title, axes, { shape, offsets }, bytes, onPoint) {
  const strip = h("div", { class: "strip", "aria-hidden": "true" });
  const sum = h("code", {});
  const element = h("div", { class: "memory" }, h("span", {}, h("b", {}, axes), " ", title), strip, sum);
  const packed = shape.map((_, axis) => product(shape.slice(axis + 1)));

  /** @param {Event} event */
  function follow({ target }) {
    const offset = /** @type {HTMLElement} */ (target).closest(".tile")?.getAttribute("data-offset");
    if (offset) onPoint([Number(offset)]);
  }
  // A long run scrolls to whatever is chosen, so it would flee a hovering pointer.
  if (offsets.length <= WHOLE_UP_TO) strip.addEventListener("pointermove", follow);
  strip.addEventListener("pointerup", follow);

  /** @param {number[]} lit @param {number | null} chosen */
  function show(lit, chosen) {
    const positions = lit.map((offset) => offsets.indexOf(offset));
    const parts = around(positions.length ? positions : [0], offsets.length).map((position) => {
      if (position === null) return h("span", { class: "skipped" }, "⋯");
      const one = tile(bytes, offsets[position]);
      one.classList.toggle("lit", positions.includes(position));
      return one;
    });
    strip.replaceChildren(...parts);
    if (!lit.length) return setText(sum, t("The label isn't part of the picture."));
    const position = offsets.indexOf(chosen ?? lit[0]);
    const index = indexAt(position, shape);
    const terms = chosen === null ? withAnyChannel(index, axes.indexOf("C")) : index;
    setText(
      sum,
      `${bracketed(terms)} → ${working(terms, packed)} = ${chosen === null ? positions.join(", ") : position}`,
    );
  }
  return { element, show };
}

/**
 * Return some positions with their neighbours, and null for each stretch that is left out.
 * @param {number[]} positions
 * @param {number} count
 */
function around(positions, count) {
  const together = Math.max(...positions) - Math.min(...positions) < 3;
  const reach = count <= WHOLE_UP_TO ? count : together ? 3 : 1;
  /** @type {(number | null)[]} */
  const shown = [];
  for (let position = 0; position < count; position++) {
    if (positions.some((lit) => Math.abs(lit - position) <= reach)) shown.push(position);
    else if (shown.at(-1) !== null) shown.push(null);
  }
  return shown;
}
