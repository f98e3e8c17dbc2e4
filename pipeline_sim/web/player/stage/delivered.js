import { h, setText } from "../common/dom.js";
import { t } from "../common/words.js";
import { arrange, recordTile, still, tiled } from "./tiles.js";

/** @typedef {import("./types.js").Run} Run */

const MOST_SHOWN = 60; // records of one round
const MOST_ROUNDS = 16;

/** A word under the tile, so that colour is not the only signal. @param {string} mark */
function markWord(mark) {
  const again = t("again");
  const short = t("short");
  const words = {
    duplicates: again,
    early_repeats: again,
    counted_twice: again,
    leak: t("leak"),
    lost: t("lost"),
    same_augmentation: t("same"),
    short_batches: short,
    batch_of_one: short,
  };
  return /** @type {Record<string, string>} */ (words)[mark] ?? t("wrong");
}

/** @param {HTMLElement} tile @param {string} mark */
function marked(tile, mark) {
  return mark ? h("div", { class: "flagged", "data-finding": mark }, tile, h("span", {}, markWord(mark))) : tile;
}

/** Whether the real library gives this very order. @param {Run} run */
export function fidelityBadge({ exact, fidelity: [verdict, reason] }) {
  const title = exact ? t("With these settings, the real library gives these very batches.") : reason;
  return h("b", { class: `fidelity ${exact ? "exact" : "possible"}`, title }, `${exact ? "=" : "≈"} ${verdict}`);
}

/**
 * What each loop has delivered so far, with its findings marked, and the verdict on the whole run.
 * @param {Run} run
 * @param {() => void} toEnd
 * @param {string} [name] Of the run, in a comparison.
 * @returns {import("./types.js").Panel}
 */
export function deliveredPanel(run, toEnd, name = "") {
  const rounds = run.rounds.map((round) => roundRow(run, round));
  const list = h("div", { class: run.rounds.length > 2 ? "rounds paired" : "rounds" });
  const earlier = h("span", { class: "aside" });
  const skip = h("button", { class: "link", onclick: toEnd }, t("Go to the end"));
  const verdict =
    run.verdict !== "" &&
    h("p", { class: "outcome" }, h("span", { class: "aside" }, t("By the end:")), ` ${run.verdict} `, skip);
  return {
    element: h(
      "div",
      tiled(run, "delivered"),
      h("div", { class: "heading" }, h("h2", {}, `${t("Delivered")} ${name}`), fidelityBadge(run), earlier),
      list,
      verdict,
    ),
    draw(state) {
      const begun = rounds.filter(
        (_, index) => index === 0 || (run.rounds[index].deliveries[0]?.step ?? run.rounds[index].ends) <= state.step,
      );
      const shown = begun.slice(-MOST_ROUNDS);
      for (const round of shown) round.draw(state);
      arrange(
        list,
        shown.map((round) => round.element),
      );
      setText(earlier, begun.length > shown.length ? t("{count} earlier", { count: begun.length - shown.length }) : "");
      skip.hidden = state.step === run.steps.length - 1;
    },
  };
}

/** @param {Run} run @param {import("./types.js").Round} round @returns {import("./types.js").Panel} */
function roundRow(run, { title, deliveries, ends, lost, lost_count, batched }) {
  const strip = h("div", { class: batched ? "strip" : "strip single" });
  const note = h("span", { class: "aside" });
  /** @type {HTMLElement[]} */
  const made = [];
  const losses = lost.map((record) => marked(recordTile(run, record), "lost"));
  const missing = h(
    "div",
    { class: "group lost" },
    ...losses,
    lost_count > lost.length && t("and {count} more", { count: lost_count - lost.length }),
  );
  const most = Math.ceil(MOST_SHOWN / Math.max(1, deliveries[0]?.tokens.length ?? 1));
  let drawn = "";
  return {
    element: h("div", { class: "round" }, title !== "" && h("div", { class: "who" }, title), strip),
    draw({ step }) {
      const count = deliveries.findLastIndex((delivery) => delivery.step <= step) + 1;
      const over = step >= ends;
      if (drawn === `${count} ${over}`) return;
      drawn = `${count} ${over}`;
      const first = Math.max(0, count - most);
      const groups = deliveries.slice(first, count).map(({ tokens, marks, unused }, index) => {
        made[first + index] ??= h(
          "div",
          { class: unused ? "group unused" : "group" },
          ...tokens.map((token, place) => marked(still(run, token), marks[place])),
        );
        return made[first + index];
      });
      setText(note, first ? t("{count} earlier", { count: first }) : over ? t("nothing") : t("nothing yet"));
      arrange(strip, [...(first || !count ? [note] : []), ...groups, ...(over && lost.length ? [missing] : [])]);
    },
  };
}
