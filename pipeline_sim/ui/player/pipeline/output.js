import { h, setText } from "../common/dom.js";
import { t } from "../common/words.js";
import { arrange, recordTile } from "./tiles.js";

const MOST_SHOWN = 60;

/**
 * The records in file order, and beside them the batches so far.
 * @param {import("./types.js").Run} run
 * @returns {import("./types.js").Panel}
 */
export function outputPanel(run) {
  const { total, batch_size, fetch } = run.scenario;
  const listed = run.files.map(({ start, count }) => {
    const size = Math.max(0, Math.min(count ?? 0, MOST_SHOWN - start));
    return (
      size > 0 &&
      h("div", { class: "group" }, ...Array.from({ length: size }, (_, index) => recordTile(run, start + index)))
    );
  });
  const more =
    total > MOST_SHOWN && h("span", { class: "aside" }, t("and {count} more", { count: total - MOST_SHOWN }));
  const groups = h("div", { class: "strip" });
  const note = h("span", { class: "aside" });
  /** @type {HTMLElement[]} */
  const made = [];
  return {
    element: h(
      "div",
      { class: "output" },
      h(
        "div",
        {},
        h("div", { class: "heading" }, h("h2", {}, t("File order")), more),
        h("div", { class: "strip" }, ...listed),
      ),
      h("div", {}, h("div", { class: "heading" }, h("h2", {}, t("Output so far")), note), groups),
    ),
    draw(state) {
      const fetched = state.facts.fetched ?? 0;
      const first = Math.max(0, fetched - Math.ceil(MOST_SHOWN / batch_size));
      const shown = Array.from({ length: fetched - first }, (_, index) => {
        const number = first + index;
        const unused = fetch === (number % 2 ? "separate" : "extra");
        const tiles = () =>
          state.at(`fetch:${number}`).map((token) => recordTile(run, run.tokens[token][1], run.tokens[token][2]));
        made[number] ??= h("div", { class: unused ? "group unused" : "group" }, ...tiles());
        return made[number];
      });
      arrange(groups, shown);
      setText(note, first ? t("after {count} earlier batches", { count: first }) : fetched ? "" : t("nothing yet"));
    },
  };
}
