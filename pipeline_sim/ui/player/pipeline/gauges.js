// Numbers beside the stage: the live counters, and the example queue's size over time.
import { h, setText, svg } from "../common/dom.js";
import { t } from "../common/words.js";
import { State } from "./state.js";

/** @typedef {import("./types.js").Run} Run */
/** @typedef {import("./types.js").Panel} Panel */

const MOST_COLUMNS = 600;

/** @param {Run} run @returns {Panel} */
export function countersPanel(run) {
  /** @type {[string, string, (state: State) => number][]} */
  const counters = [
    [
      run.scenario.reads_files ? t("filename queue size") : t("index queue size"),
      "",
      (state) => state.at("filenames").length,
    ],
    [t("example queue size"), "", (state) => state.at("examples").length],
  ];
  if (run.scenario.reads_files) {
    counters.push(["num_records_produced", t("records read"), (state) => state.facts.produced ?? 0]);
    counters.push(["num_work_units_completed", t("files finished"), (state) => state.facts.completed ?? 0]);
  }
  const values = counters.map(() => h("dd"));
  const cells = counters.map(([name, hint], index) =>
    h("div", {}, h("dt", {}, name, h("small", {}, hint)), values[index]),
  );
  return {
    element: h("div", {}, h("h2", {}, t("Counters")), h("dl", { class: "counters" }, ...cells)),
    draw(state) {
      for (const [index, counter] of counters.entries()) setText(values[index], String(counter[2](state)));
    },
  };
}

/** @param {Run} run @returns {Panel} */
export function sizePanel(run) {
  const { capacity, min_after_dequeue, shuffles_records } = run.scenario;
  const state = new State(run.steps);
  const sizes = run.steps.map((_, step) => {
    state.seek(step);
    return state.at("examples").length;
  });
  const outline = outlineOf(sizes);
  const box = { viewBox: `0 0 ${sizes.length} ${capacity}`, preserveAspectRatio: "none", "aria-hidden": "true" };
  const shapes = [svg("path", { class: "area", d: `${outline}V0` }), svg("path", { class: "edge", d: outline })];
  const cursor = h("div", { class: "cursor" });
  /** @param {string} name @param {number} value */
  const rule = (name, value) =>
    h(
      "div",
      { class: `rule ${name}`, style: `bottom: ${(100 * value) / capacity}%` },
      h("span", {}, `${name} ${value}`),
    );
  const plot = h(
    "div",
    { class: "plot", role: "img", "aria-label": t("Example queue size over time") },
    svg("svg", box, ...shapes),
    rule("capacity", capacity),
    shuffles_records && rule("min_after_dequeue", min_after_dequeue),
    cursor,
  );
  const axis = h(
    "div",
    { class: "foot aside" },
    h("span", {}, t("step {number}", { number: 0 })),
    h("span", {}, String(sizes.length - 1)),
  );
  return {
    element: h("div", {}, h("h2", {}, t("Example queue size over time")), plot, axis),
    draw({ step }) {
      cursor.style.transform = `translateX(${(100 * (step + 0.5)) / sizes.length}%)`;
    },
  };
}

/**
 * A staircase path. A long run gets each column's lowest and highest value, so no dip or peak is lost.
 * @param {number[]} sizes
 */
function outlineOf(sizes) {
  const width = Math.ceil(sizes.length / MOST_COLUMNS);
  let path = "M0 0";
  for (let start = 0; start < sizes.length; start += width) {
    const column = sizes.slice(start, start + width);
    path += `V${Math.min(...column)}V${Math.max(...column)}V${column.at(-1)}h${column.length}`;
  }
  return path;
}
