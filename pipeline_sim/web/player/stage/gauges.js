// Numbers beside the stage: the live counters, and a gauge's reading over time.
import { h, setText, svg } from "../common/dom.js";
import { t } from "../common/words.js";
import { State } from "./state.js";

/** @typedef {import("./types.js").Run} Run */
/** @typedef {import("./types.js").Panel} Panel */

const MOST_COLUMNS = 600;

/** @param {Run} run @returns {Panel} */
export function countersPanel(run) {
  const { counters } = run;
  const values = counters.map(() => h("dd"));
  const cells = counters.map(([name, hint], index) =>
    h("div", {}, h("dt", {}, name, h("small", {}, hint)), values[index]),
  );
  return {
    element: h("dl", { class: "counters" }, ...cells),
    draw(state) {
      for (const [index, [, , source]] of counters.entries())
        setText(values[index], String(state.facts[source] ?? state.count(source)));
    },
  };
}

/** @param {Run} run @returns {Panel | null} */
export function sizePanel(run) {
  const station = run.stations.find(({ parts }) => parts.some(({ type }) => type === "gauge"));
  const gauge = station?.parts.find((part) => part.type === "gauge");
  if (!station || !gauge) return null;
  const { place, capacity, top, level, level_name } = gauge;
  const title = t("{station}: size over time", { station: station.title });
  const state = new State(run);
  const sizes = run.steps.map((_, step) => {
    state.seek(step);
    return state.count(place);
  });
  const outline = outlineOf(sizes);
  const box = { viewBox: `0 0 ${sizes.length} ${capacity}`, preserveAspectRatio: "none", "aria-hidden": "true" };
  const shapes = [svg("path", { class: "area", d: `${outline}V0` }), svg("path", { class: "edge", d: outline })];
  const cursor = h("div", { class: "cursor" });
  /** @param {string} name @param {number} value */
  const rule = (name, value) =>
    h(
      "div",
      { class: name === top ? "rule" : "rule lower", style: `bottom: ${(100 * value) / capacity}%` },
      h("span", {}, `${name} ${value}`),
    );
  const plot = h(
    "div",
    { class: "plot", role: "img", "aria-label": title },
    svg("svg", box, ...shapes),
    rule(top, capacity),
    level !== null && rule(level_name, level),
    cursor,
  );
  const axis = h(
    "div",
    { class: "foot aside" },
    h("span", {}, t("step {number}", { number: 0 })),
    h("span", {}, String(sizes.length - 1)),
  );
  return {
    element: h("div", {}, h("h2", {}, title), plot, axis),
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
