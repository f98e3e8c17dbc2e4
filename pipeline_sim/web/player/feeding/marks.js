import { h } from "../common/dom.js";

/** @param {number} share */
export function percent(share) {
  return `${(100 * share).toFixed(4)}%`;
}

/**
 * Say what the marks mean.
 * @param {[string, string][]} entries Each mark's class, and its meaning.
 */
export function legend(entries) {
  const items = entries.map(([mark, meaning]) => h("span", {}, h("i", { class: `mark ${mark}` }), meaning));
  return h("span", { class: "legend" }, ...items);
}

/** @param {[number, string][]} ticks Each label's place from 0 to 1, and the label. */
export function axis(ticks) {
  const labels = ticks.map(([place, label]) => h("span", { style: `--at: ${percent(place)}` }, label));
  return h("div", { class: "axis" }, ...labels);
}
