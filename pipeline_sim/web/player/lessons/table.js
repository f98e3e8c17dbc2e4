import { h } from "../common/dom.js";
import { line } from "./prose.js";

/**
 * A lesson's table. Its first row and its first column are headings.
 * @param {{rows: import("./types.js").Line[][]}} data
 * @param {import("../common/host.js").Host} host
 */
export function mount({ rows: [heads, ...rows] }, { root }) {
  const names = heads.map((head) => head.map(([text]) => text).join(""));
  const body = rows.map(([first = [], ...cells]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, ...line(first)),
      ...cells.map((cell, index) => h("td", { "data-column": names[index + 1] ?? "" }, ...line(cell))),
    ),
  );
  const head = h("tr", {}, ...heads.map((cell) => h("th", { scope: "col" }, ...line(cell))));
  root.append(h("div", { class: "lesson" }, h("table", {}, h("thead", {}, head), h("tbody", {}, ...body))));
}
