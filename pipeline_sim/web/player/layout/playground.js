import { h, iconButton, setText } from "../common/dom.js";
import { fullScreenButton, toggleFullScreen } from "../common/fullscreen.js";
import { onKeys } from "../common/keys.js";
import { savePicture } from "../common/snapshot.js";
import { t } from "../common/words.js";
import { createBoard } from "./board.js";
import { channelsOf } from "./palette.js";
import { createNarration, createReadout, figure } from "./parts.js";
import { rememberPoint } from "./point.js";
import { bracketed, FIRST_PIXEL, indexAt, product, unpackBytes, unpackMap, working } from "./tensor.js";

/**
 * @typedef {import("./tensor.js").PackedMap} PackedMap
 * @typedef {import("./tensor.js").IndexMap} IndexMap
 * @typedef {{name: string, code: string, moved: boolean, axes: string[], map: PackedMap | null}} Line No map: the library refuses.
 * @typedef {{values: string, planes: PackedMap, goal: PackedMap, imports: string, hasStrides: boolean, lines: Line[], complaint: string, verdict: string}} Data
 */

const WRAP = 64;
const MEMORY = { height: 32, width: 96 };

/**
 * What each step gives and how that lies in memory, beside the right picture.
 * @param {Data} data
 * @param {import("../common/host.js").Host} host
 */
export function mount(data, host) {
  const values = unpackBytes(data.values);
  const bytes = { values, channels: channelsOf(values.length, unpackMap(data.planes)) };
  const [narration, readout, sum] = [createNarration(), createReadout(), h("code", { class: "sum" })];
  /** @type {import("./board.js").Board[]} */
  const boards = [];
  const pointed = rememberPoint(host);

  /** @param {string} title @param {IndexMap} map @param {Line} [line] */
  function panel(title, map, line) {
    const onPoint = (/** @type {number[]} */ held) => {
      const shown = line ? map : final;
      point(held, shown);
      pointed.note([done.findIndex((each) => each.map === shown), ...held]);
    };
    const board = createBoard(title, bytes, map.offsets, arrange(map.shape), onPoint);
    const element = figure("", title, bracketed(map.shape), h("div", { class: "frame" }, board.element));
    const axes = line ? `(${line.axes.join(", ")})` : t("(height, width, channel)");
    element.firstElementChild?.append(h("span", { class: "axes" }, axes));
    boards.push(board);
    if (line) {
      const memory = createBoard(t("In memory"), bytes, inMemory(map), MEMORY, onPoint);
      const note = line.moved ? t("new memory") : t("same memory");
      element.append(h("div", { class: line.moved ? "stored moved" : "stored" }, memory.element, note));
      boards.push(memory);
    }
    return element;
  }

  /** @param {number[]} held @param {IndexMap} map The tensor whose arithmetic is shown. */
  function point(held, map) {
    for (const board of boards) board.light(held);
    const index = indexAt(map.offsets.indexOf(held[0]), map.shape);
    const words = {
      index: bracketed(index),
      sum: working(index, map.strides, placeOf([], map)),
      place: placeOf(index, map),
    };
    setText(sum, t("x{index} is at {sum} = {place} in memory", words));
    const found = { offsets: held.join(", "), values: held.map((offset) => values[offset]).join(", ") };
    setText(readout, t("The ringed values are {values}, from places {offsets} of flat. Point at any pixel.", found));
  }

  const done = data.lines.flatMap((line) => (line.map ? [{ line, map: unpackMap(line.map) }] : []));
  const [goal, final] = [unpackMap(data.goal), done[done.length - 1].map];
  const tried = done.map(({ line, map }) => panel(t("After {step}", { step: line.name }), map, line));
  const results = h("div", { class: "results" }, ...tried, panel(t("The true picture"), goal));
  const sheet = h("div", { class: "sheet" }, results, listing(data), narration, h("div", {}, readout, sum));
  const present = () => toggleFullScreen(host.root);
  const save = iconButton("camera", t("Save picture"), () => savePicture(host.root, sheet, "playground.png"), "PNG");
  onKeys({ f: (event) => event.repeat || present() }, host.signal);
  host.root.append(
    h("div", { class: "layout playground" }, sheet, h("div", { class: "tools" }, save, fullScreenButton(present, "F"))),
  );
  setText(narration, data.verdict);
  const [after, ...held] = pointed.start;
  if (held.length && held.every((offset) => done[after]?.map.offsets.includes(offset))) point(held, done[after].map);
  else point([...goal.offsets.subarray(FIRST_PIXEL, FIRST_PIXEL + 3)], final);
}

/** The code, with what each line did. @param {Data} data */
function listing({ imports, lines, hasStrides, complaint }) {
  const rows = lines.map(({ name, code, moved, map }) => {
    const still =
      hasStrides && !["contiguous", "channels_last"].includes(name) ? t("strides only") : t("moves nothing");
    const [kind, effect] = map ? (moved ? ["moved", t("moves bytes")] : ["", still]) : ["fails", `✗ ${t("fails")}`];
    const strides = map && hasStrides ? [t("strides"), " ", h("code", {}, bracketed(map.strides))] : [];
    return h("div", { class: kind }, h("code", {}, code), h("span", {}, ...strides), h("b", {}, effect));
  });
  const error = complaint && h("code", { class: "complaint" }, complaint);
  return h("div", { class: "lines" }, h("code", { class: "imports" }, imports), ...rows, error);
}

/** @param {number[]} index @param {IndexMap} map */
function placeOf(index, { shape, strides }) {
  // An axis with a negative stride starts at its far end.
  const start = strides.reduce((place, stride, axis) => place - Math.min(stride, 0) * (shape[axis] - 1), 0);
  return index.reduce((place, at, axis) => place + at * strides[axis], start);
}

/** Return a tensor's offsets in the order in which its memory holds them. @param {IndexMap} map */
function inMemory(map) {
  const memory = new Uint16Array(map.offsets.length);
  map.offsets.forEach((offset, position) => {
    memory[placeOf(indexAt(position, map.shape), map)] = offset;
  });
  return memory;
}

/**
 * Choose how to draw a shape. A last axis of 3 is colour, the two before are rows and columns, and the rest are tiled.
 * @param {number[]} shape
 * @returns {import("./grid.js").Arrangement}
 */
function arrange(shape) {
  const sizes = shape.filter((size) => size > 1);
  const depth = sizes.length > 1 && sizes.at(-1) === 3 ? 3 : 1;
  if (depth === 3) sizes.pop();
  if (sizes.length === 1) return { height: sizes[0] / WRAP, width: WRAP, depth };
  const [height, width] = sizes.slice(-2);
  const pictures = product(sizes.slice(0, -2));
  const gap = Math.min(height, width) > 8 ? 2 : 1;
  let across = Math.min(pictures, Math.ceil(Math.sqrt((pictures * (height + gap)) / (width + gap))));
  while (pictures % across) across++; // so that the last row is full
  return { height, width, depth, gap, across };
}
