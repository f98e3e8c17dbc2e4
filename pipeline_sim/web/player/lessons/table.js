import { h } from "../common/dom.js";
import { line } from "./prose.js";

/**
 * A lesson's table. Its first row and its first column are headings.
 * @param {import("./types.js").Line[][]} cells
 */
export function table([heads, ...rows]) {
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
  return h("table", {}, h("thead", {}, head), h("tbody", {}, ...body));
}
