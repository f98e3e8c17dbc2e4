import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { createGrid } from "./grid.js";
import { colourOf, tile } from "./palette.js";

/** @type {Record<string, number[]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const MOST_TILES = 12;
const FAINT = 28;

/**
 * Draw the bytes at `offsets`, and tell `onPoint` which cell the pointer, a tap or an arrow key has reached.
 * @param {string} name
 * @param {import("./palette.js").Bytes} bytes
 * @param {Uint16Array} offsets
 * @param {import("./grid.js").Arrangement} arrangement
 * @param {((held: number[], position: number) => void) | null} onPoint Gets the offsets that the cell holds.
 */
export function createBoard(name, bytes, offsets, arrangement, onPoint) {
  const grid = createGrid(offsets.length, arrangement);
  const face = offsets.length <= MOST_TILES ? tiles(bytes, offsets, grid) : pixels(bytes, offsets, grid);
  const marks = h("div", { class: "marks" });
  const element = h(
    "div",
    { class: "board", role: "img", "aria-label": name, style: `--aspect: ${grid.columns / grid.rows}` },
    face.element,
    marks,
  );
  let current = 0;

  /** @param {number | null} cell */
  function point(cell) {
    if (cell !== null) onPoint?.([...offsets.subarray(cell * grid.depth, (cell + 1) * grid.depth)], cell * grid.depth);
  }

  /** @param {PointerEvent} event */
  function follow({ clientX, clientY }) {
    const { left, top, width, height } = element.getBoundingClientRect();
    point(grid.cellAt(((clientX - left) / width) * grid.columns, ((clientY - top) / height) * grid.rows));
  }

  if (onPoint) {
    element.role = "application";
    element.ariaDescription = t("The arrow keys move from value to value.");
    element.tabIndex = 0;
    element.addEventListener("pointermove", follow);
    element.addEventListener("pointerdown", follow);
    element.addEventListener("keydown", (event) => {
      if (!(event.key in DIRECTIONS)) return;
      event.preventDefault();
      point(grid.neighbour(current, DIRECTIONS[event.key]));
    });
  }

  /** Ring the cells that hold these bytes. The arrow keys go on from the first. @param {number[]} lit */
  function light(lit) {
    const positions = lit.map((offset) => offsets.indexOf(offset)).filter((position) => position >= 0);
    const cells = [...new Set(positions.map((position) => Math.floor(position / grid.depth)))];
    current = cells[0] ?? current;
    marks.replaceChildren(...cells.map((cell) => placed(h("i", { "data-cell": cell }), cell, grid)));
  }

  return { element, grid, bytes, offsets, light, fill: face.fill, tiles: face.tiles };
}

/** @typedef {ReturnType<typeof createBoard>} Board */

/**
 * @param {HTMLElement} element
 * @param {number} cell
 * @param {import("./grid.js").Grid} grid
 */
function placed(element, cell, { corner, columns, rows }) {
  const [left, top] = corner(cell);
  const share = (/** @type {number} */ part, /** @type {number} */ whole) => `${(100 * part) / whole}%`;
  const centre = { left: share(left + 0.5, columns), top: share(top + 0.5, rows) };
  Object.assign(element.style, centre, { width: share(1, columns), height: share(1, rows) });
  return element;
}

/**
 * A few values, each as a number on a tile.
 * @param {import("./palette.js").Bytes} bytes
 * @param {Uint16Array} offsets
 * @param {import("./grid.js").Grid} grid
 */
function tiles(bytes, offsets, grid) {
  const all = [...offsets].map((offset) => tile(bytes, offset));
  const slots = Array.from({ length: grid.cells }, (_, cell) =>
    placed(h("span", { class: "slot" }, ...all.slice(cell * grid.depth, (cell + 1) * grid.depth)), cell, grid),
  );
  /** @param {number} cells */
  function fill(cells) {
    all.forEach((one, position) => {
      one.hidden = position >= cells * grid.depth;
    });
  }
  return { element: h("div", { class: `slots deep-${grid.depth}` }, ...slots), fill, tiles: all };
}

/**
 * Many values, one to a pixel of a canvas that CSS enlarges.
 * @param {import("./palette.js").Bytes} bytes
 * @param {Uint16Array} offsets
 * @param {import("./grid.js").Grid} grid
 */
function pixels(bytes, offsets, grid) {
  const element = h("canvas", { width: grid.columns, height: grid.rows });
  const image = new ImageData(grid.columns, grid.rows);
  const starts = Array.from({ length: grid.cells }, (_, cell) => {
    const [left, top] = grid.corner(cell);
    const held = [...offsets.subarray(cell * grid.depth, (cell + 1) * grid.depth)];
    const start = 4 * (top * grid.columns + left);
    image.data.set(grid.depth === 1 ? colourOf(bytes, held[0]) : held.map((offset) => bytes.values[offset]), start);
    return start;
  });
  /** Show the first `cells` cells, and only a hint of the rest. @param {number} cells */
  function fill(cells) {
    starts.forEach((start, cell) => {
      image.data[start + 3] = cell < cells ? 255 : FAINT;
    });
    element.getContext("2d")?.putImageData(image, 0, 0);
  }
  fill(grid.cells);
  return { element, fill, tiles: null };
}
