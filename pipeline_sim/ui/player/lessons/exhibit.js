import { h } from "../common/dom.js";
import { listing } from "./prose.js";

/**
 * What Streamlit draws itself on the live page: a message, a chart, or a listing.
 * @param {{text?: string, svg?: string, code?: string}} data
 * @param {import("../common/host.js").Host} host
 */
export function mount({ text, svg, code = "" }, { root }) {
  const chart = svg ? new DOMParser().parseFromString(svg, "image/svg+xml").documentElement : null;
  root.append(h("div", { class: "lesson" }, text ? h("b", {}, text) : null, chart, listing(code)));
}
