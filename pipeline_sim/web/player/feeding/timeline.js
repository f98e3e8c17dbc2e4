import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { axis, legend, percent } from "./marks.js";

/**
 * @typedef {object} CloseUp
 * @property {number} from Where it starts, as a share of the whole run.
 * @property {number} to
 * @property {string[]} rows A letter of feeding/timeline.py for each slice of time. The last row is the trainer's.
 * @property {[number, string][]} ticks
 */

/** @returns {Record<string, [string, string]>} Each letter's class and meaning. */
function activities() {
  return {
    o: ["opening", t("Opening a file")],
    r: ["reading", t("Reading")],
    p: ["preprocessing", t("Preprocessing")],
    w: ["for-reader", t("Waiting for the reader")],
    f: ["for-room", t("Waiting for room in the queue")],
    a: ["for-room", t("Waiting for more work")],
    t: ["training", t("Training")],
    s: ["starting", t("Before the first batch")],
    i: ["idle", t("Idle")],
  };
}

/**
 * A row for each thread, and one for the trainer.
 * @param {CloseUp} closeUp
 * @param {string[]} loaders The names of the rows above the trainer's.
 */
export function timeline({ rows, ticks }, loaders) {
  const known = activities();
  const seen = new Set(rows.join("").toLowerCase());
  const shown = Object.keys(known).filter((letter) => seen.has(letter));

  const lanes = rows.flatMap((row, index) => {
    const isTrainer = index === rows.length - 1;
    const name = isTrainer ? t("Trainer") : loaders[index];
    const marks = [...row.matchAll(/([a-z])\1*|T+/g)].map((run) => {
      const [mark, meaning] = known[run[0][0].toLowerCase()];
      // The sliver of overlap closes the hairlines that rounding leaves between neighbours.
      const width = `calc(${percent(run[0].length / row.length)} + 0.1px)`;
      const style = `left: ${percent(run.index / row.length)}; width: ${width}`;
      return h("i", { class: `mark ${mark}`, style, title: meaning });
    });
    const shares = shown.flatMap((letter) => {
      const share = (row.toLowerCase().split(letter).length - 1) / row.length;
      return share ? [`${known[letter][1]} ${Math.round(100 * share)}%`] : [];
    });
    const kind = isTrainer ? "trainer" : "loader";
    const label = [name, ...shares].join(", ");
    return [
      h("span", { class: kind }, name),
      h("div", { class: `lane ${kind}`, role: "img", "aria-label": label }, ...marks),
    ];
  });

  return h(
    "figure",
    { class: "timeline" },
    h("figcaption", {}, t("Close-up: who does what")),
    h("div", { class: rows.length > 7 ? "lanes many" : "lanes" }, ...lanes, h("span"), axis(ticks)),
    legend(shown.map((letter) => known[letter])),
  );
}
