import { h, setText } from "../common/dom.js";
import { fullScreenButton, toggleFullScreen } from "../common/fullscreen.js";
import { onKeys } from "../common/keys.js";
import { t } from "../common/words.js";
import { createBoard } from "./board.js";
import { channelsOf } from "./palette.js";
import { arrow, createNarration, createReadout, figure } from "./parts.js";
import { bracketed, FIRST_PIXEL, indexAt, product, unpackBytes, unpackMap, working } from "./tensor.js";

/** @typedef {import("./tensor.js").PackedMap} PackedMap */
/** @typedef {{values: string, planes: PackedMap, panels: {title: string, map: PackedMap}[], verdict: string, code: Record<string, string>}} Data */

const WRAP = 64;

/**
 * The result of any reshape and transpose, beside the right picture.
 * @param {Data} data
 * @param {import("../common/host.js").Host} host
 */
export function mount(data, host) {
  const values = unpackBytes(data.values);
  const bytes = { values, channels: channelsOf(values.length, unpackMap(data.planes)) };
  const panels = data.panels.map(({ title, map: packed }) => {
    const map = unpackMap(packed);
    const arrangement = arrange(map.shape);
    const board = createBoard(title, bytes, map.offsets, arrangement, point);
    const aside = bracketed(map.shape) + (arrangement.across ? "" : ` ${t("one long row, wrapped")}`);
    const sum = h("code", { class: "sum" });
    const frame = h("div", { class: "frame" }, board.element);
    return { map, board, sum, element: figure("", title, aside, frame, strides(map), sum) };
  });
  const [narration, readout] = [createNarration(), createReadout()];

  /** @param {number[]} held */
  function point(held) {
    for (const { map, board, sum } of panels) {
      board.light(held);
      const index = indexAt(map.offsets.indexOf(held[0]), map.shape);
      setText(sum, `${bracketed(index)} → ${working(index, map.strides)} = ${held[0]}`);
    }
    const words = { offsets: held.join(", "), values: held.map((offset) => values[offset]).join(", ") };
    setText(readout, t("Offset in flat: {offsets}. Value: {values}. Point at any pixel to follow it.", words));
  }

  const present = () => toggleFullScreen(host.root);
  onKeys({ f: present }, host.signal);
  const [goal, ...tried] = panels.map((panel) => panel.element);
  const results = h("div", { class: "results" }, ...tried.flatMap((one) => [arrow(), one]).slice(1), goal);
  const spellings = Object.entries(data.code).map(([library, code]) => figure("", library, "", h("code", {}, code)));
  const footer = h("div", { class: "footer" }, readout, fullScreenButton(present));
  host.root.append(
    h(
      "div",
      { class: "layout playground" },
      h("div", { class: "sheet" }, results, narration, h("div", { class: "spellings" }, ...spellings), footer),
    ),
  );
  setText(narration, data.verdict);
  point([...panels[0].map.offsets.subarray(FIRST_PIXEL, FIRST_PIXEL + 3)]);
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

/** @param {import("./tensor.js").IndexMap} map */
function strides(map) {
  return h("div", { class: "strides" }, t("strides"), " ", h("code", {}, bracketed(map.strides)));
}
