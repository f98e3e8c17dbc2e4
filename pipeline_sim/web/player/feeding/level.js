import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { axis, legend, percent } from "./marks.js";

/**
 * @typedef {object} Level How many records are held, over the whole run.
 * @property {number[]} least In each of some equal stretches of time.
 * @property {number[]} most
 * @property {number} top The queue's capacity, or the most that are held if there is no queue.
 * @property {number | null} floor min_after_dequeue, or null if there is no queue.
 * @property {[number, string][]} ticks
 */

/**
 * @param {Level} level
 * @param {import("./timeline.js").CloseUp} closeUp
 */
export function levelChart({ least, most, top, floor, ticks }, { from, to }) {
  /** @param {number[]} counts @param {string} kind */
  function area(counts, kind) {
    const corners = counts.map((count, index) => `${percent(index / (counts.length - 1))} ${percent(1 - count / top)}`);
    return h("i", { class: `area ${kind}`, style: `clip-path: polygon(0 100%, ${corners.join(",")}, 100% 100%)` });
  }

  const title = floor === null ? t("Whole run: records in memory") : t("Whole run: records in the queue");
  const peak = t("At most {count}", { count: Math.max(...most).toLocaleString("en") });
  const plot = h(
    "div",
    { class: "plot", role: "img", "aria-label": `${title}, ${peak}` },
    area(most, "most"),
    area(least, "least"),
    floor !== null && h("i", { class: "mark floor", style: `bottom: ${percent(floor / top)}` }),
    h("i", { class: "mark lens", style: `left: min(${percent(from)}, 100% - 5px); width: ${percent(to - from)}` }),
  );
  /** @type {[string, string][]} */
  const meanings = floor === null ? [] : [["floor", `min_after_dequeue = ${floor.toLocaleString("en")}`]];
  return h(
    "figure",
    { class: "level" },
    h("figcaption", {}, title),
    h("div", { class: "ceiling" }, floor === null ? peak : `capacity = ${top.toLocaleString("en")}`),
    plot,
    axis(ticks),
    legend([...meanings, ["lens", t("The close-up")]]),
  );
}
