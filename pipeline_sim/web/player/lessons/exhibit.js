import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { drawPlots } from "../shuffle/plots.js";
import { listing } from "./prose.js";

/**
 * In a file, what Streamlit lays out on the live page: a message, the lab's charts, or a listing.
 * @param {{text?: string, plots?: import("../shuffle/plots.js").Plot[], classes?: string[][], code?: string}} data
 * @param {import("../common/host.js").Host} host
 */
export function mount({ text, plots, classes = [], code = "" }, { root }) {
  const swatches = classes.flatMap(([name, colour]) => [h("span", { style: `color: ${colour}` }, " ■ "), name]);
  const charts = plots ? [drawPlots(plots), h("p", {}, h("b", {}, t("Class")), ...swatches)] : [];
  root.append(h("div", { class: "lesson" }, text ? h("b", {}, text) : null, ...charts, listing(code)));
}
