import { h, svg } from "../common/dom.js";

/**
 * @typedef {{title: string, ticks: [number, string][]}} Axis A tick is its share of the way along, and its label.
 * @typedef {{title: string, description: string, layers: Record<string, string>[], x: Axis, y: Axis}} Plot
 */

/**
 * The lab's charts, two to a row: A and B over the two baselines.
 * @param {{plots: Plot[]}} data
 * @param {import("../common/host.js").Host} host
 */
export function mount({ plots }, { root, signal }) {
  const element = root.appendChild(drawPlots(plots));
  // The whole page is presented, and has the width for all in one row.
  const spread = () => element.classList.toggle("spread", document.fullscreenElement !== null);
  document.addEventListener("fullscreenchange", spread, { signal });
  spread();
}

/** @param {Plot[]} plots */
export function drawPlots(plots) {
  return h("div", { class: "plots" }, ...plots.map(drawPlot));
}

/** @param {Plot} plot */
function drawPlot({ title, description, layers, x, y }) {
  const shapes = svg(
    "svg",
    { viewBox: "0 0 1000 1000", preserveAspectRatio: "none", role: "img", "aria-label": description },
    ...layers.map((layer) => svg("path", layer)),
  );
  /** @param {Axis} axis @param {string} from */
  const ticks = (axis, from) =>
    h(
      "div",
      { class: `ticks ${from}`, "aria-hidden": "true" },
      ...axis.ticks.map(([share, label]) => h("span", { style: `${from}: ${100 * share}%` }, label)),
    );
  return h(
    "figure",
    { class: "plot" },
    h("figcaption", {}, title),
    h("span", { class: "y-title" }, y.title),
    ticks(y, "bottom"),
    shapes,
    ticks(x, "left"),
    h("span", { class: "x-title" }, x.title),
  );
}
