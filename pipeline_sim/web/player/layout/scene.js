import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { createBoard } from "./board.js";
import { fly } from "./flight.js";
import { createInspector, pixelOf } from "./inspector.js";
import { channelsOf } from "./palette.js";
import { arrow, figure } from "./parts.js";
import { bracketed, FIRST_PIXEL, unpackBytes, unpackMap } from "./tensor.js";

/** @typedef {import("./board.js").Board} Board */
/** @typedef {import("./tensor.js").PackedMap} PackedMap */
/** @typedef {import("./parts.js").Step & {sight: string}} WalkStep */
/** @typedef {{title: string, values: string, starts: number[], first: PackedMap, last: PackedMap, steps: WalkStep[]}} SceneData */

/**
 * For each sight: the boards that hold their values, those that wait for them, and where the newest came from.
 * @type {Record<string, {full: string[], waiting: string[], from?: string}>}
 */
const SIGHTS = {
  bytes: { full: ["bytes"], waiting: ["planes", "picture"] },
  file: { full: ["file"], waiting: ["planes", "picture"] },
  scrambled: { full: ["file", "scrambled"], waiting: ["planes"], from: "file" },
  planes: { full: ["file", "planes"], waiting: ["picture"], from: "file" },
  picture: { full: ["file", "planes", "picture"], waiting: [], from: "planes" },
  nhwc: { full: ["nhwc"], waiting: ["nchw"] },
  nchw: { full: ["nhwc", "nchw"], waiting: [], from: "nhwc" },
  back: { full: ["nchw", "nhwc"], waiting: [], from: "nchw" },
  channels_last: { full: ["shape", "memory"], waiting: [], from: "shape" },
};

/**
 * Some bytes drawn in each of their forms, all lit together by whatever is pointed at.
 * @param {SceneData} data
 * @param {(offsets: number[]) => void} onPoint Hears of what is pointed at, each time that it is drawn.
 */
export function createScene(data, onPoint) {
  const [values, first, last] = [unpackBytes(data.values), unpackMap(data.first), unpackMap(data.last)];
  const layouts = { bytes: { values, channels: channelsOf(values.length, first) }, first, last, starts: data.starts };
  const batch = first.shape.length > 3;
  const panels = batch ? batchPanels(layouts, point) : recordPanels(layouts, point);
  const parts = Object.values(panels).flatMap(({ column, element }, at, all) =>
    at && column !== all[at - 1].column ? [arrow(), element] : [element],
  );
  const stage = h("div", { class: `stage ${batch ? "batch" : "record"}` }, ...parts);
  const inspector = createInspector(layouts, point);
  const usual = pixelOf(layouts, last.offsets[FIRST_PIXEL] ?? 0);
  let held = usual;
  let land = () => {};

  /** @param {number[]} offsets */
  function point(offsets) {
    held = offsets;
    const lit = offsets.length > 1 ? offsets : [...offsets, ...pixelOf(layouts, offsets[0])];
    for (const { board } of Object.values(panels)) board.light(lit);
    inspector.show(offsets);
    onPoint(offsets.join() === usual.join() ? [] : offsets);
  }

  /** @param {string} sight @param {number} milliseconds */
  function show(sight, milliseconds) {
    land();
    const { full, waiting, from } = SIGHTS[sight];
    stage.dataset.sight = sight;
    for (const [name, { element, board }] of Object.entries(panels)) {
      element.hidden = !full.includes(name) && !waiting.includes(name);
      element.classList.toggle("waiting", waiting.includes(name));
      board.fill(full.includes(name) ? board.grid.cells : 0);
    }
    // The scrambled picture groups the bytes differently, so a pixel that was pointed at is no longer one.
    if (held.length === 1) point(held);
    else point(sight === "scrambled" ? [...first.offsets.subarray(0, 3)] : pixelOf(layouts, held[0]));
    const target = panels[full[full.length - 1]].board;
    land =
      milliseconds && (from || !target.tiles)
        ? fly(from ? panels[from].board : null, target, stage, milliseconds)
        : () => {};
  }

  return { stage, inspector: inspector.element, show, point, size: values.length };
}

/**
 * @typedef {{column: string, element: HTMLElement, board: Board}} Panel
 * @param {import("./inspector.js").Layouts} layouts
 * @param {(held: number[]) => void} point
 * @returns {Record<string, Panel>}
 */
function recordPanels({ bytes, first, last }, point) {
  const [, height, width] = first.shape;
  const count = bytes.values.length;
  const inOrder = Uint16Array.from(bytes.values.keys());
  // A file has no rows. It is wrapped like text, at a width that means nothing.
  const wrap = Math.ceil(Math.sqrt(count));
  const wrapped = { height: Math.ceil(count / wrap), width: wrap };
  const pixels = { height, width, depth: 3 };
  const planes = { height, width, across: 3, gap: width > 2 ? 2 : 0.2 };
  const [file, picture, wrong] = [t("In the file"), t("The picture"), t("Scrambled")];
  const wrapNote = t("one long row, wrapped");
  return {
    bytes: panel("file", file, [count], createBoard(file, { values: bytes.values }, inOrder, wrapped, point), wrapNote),
    file: panel("file", file, [count], createBoard(file, bytes, inOrder, wrapped, point), wrapNote),
    planes: panel(
      "planes",
      t("Planes"),
      first.shape,
      createBoard(t("Planes"), bytes, first.offsets, planes, point),
      t("(channel, height, width)"),
    ),
    picture: panel(
      "picture",
      picture,
      last.shape,
      createBoard(picture, bytes, last.offsets, pixels, point),
      t("(height, width, channel)"),
    ),
    scrambled: panel(
      "picture",
      `✗ ${wrong}`,
      last.shape,
      createBoard(wrong, bytes, first.offsets, pixels, point),
      t("the order of the file"),
    ),
  };
}

/**
 * @param {import("./inspector.js").Layouts} layouts
 * @param {(held: number[]) => void} point
 * @returns {Record<string, Panel>}
 */
function batchPanels({ bytes, first, last }, point) {
  const [, , height, width] = first.shape;
  /** @param {string} name */
  const pictures = (name) =>
    createBoard(name, bytes, last.offsets, { height, width, depth: 3, across: 2, gap: 2 }, point);
  /** @param {string} name */
  const planes = (name) => createBoard(name, bytes, first.offsets, { height, width, across: 6, gap: 2 }, point);
  const [memory, shape] = [t("Its memory"), t("Its shape")];
  const channelsFirst = t("(batch, channel, height, width)");
  return {
    nhwc: panel("nhwc", "NHWC", last.shape, pictures("NHWC"), t("(batch, height, width, channel)")),
    memory: panel(
      "nhwc",
      memory,
      [],
      pictures(memory),
      `${t("strides")} ${bracketed([3 * height * width, 1, 3 * width, 3])}`,
    ),
    nchw: panel("nchw", "NCHW", first.shape, planes("NCHW"), channelsFirst),
    shape: panel("nchw", shape, first.shape, planes(shape), channelsFirst),
  };
}

/**
 * @param {string} column
 * @param {string} title
 * @param {number[]} shape
 * @param {Board} board
 * @param {string} note
 * @returns {Panel}
 */
function panel(column, title, shape, board, note) {
  const aside = shape.length ? bracketed(shape) : "";
  return { column, board, element: figure(column, title, aside, board.element, h("div", { class: "note" }, note)) };
}
