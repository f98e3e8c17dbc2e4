import { h } from "../common/dom.js";
import { t } from "../common/words.js";

const MOST_BARS = 40;

/**
 * Where a record first lands over many seeds, or the button that asks for that.
 * @param {import("./types.js").Show} run
 * @param {number} number
 * @param {import("../common/host.js").Host} host
 * @returns {HTMLElement[]}
 */
export function positionsChart({ positions, records, family }, number, { send }) {
  /** @param {string} words @param {string} value */
  const toggle = (words, value) =>
    Boolean(family) &&
    send &&
    h("button", { class: "link", onclick: () => send({ change: { many_seeds: value } }) }, words);
  if (!positions) return [h("div", {}, toggle(t("How early or late can it come, with other seeds?"), "true"))];

  const { seeds, batches } = positions;
  const { counts, earliest, latest, reasons } = positions.records[number];
  const span = Math.ceil(batches / MOST_BARS); // batches in one bar
  const totals = Array.from({ length: Math.ceil(batches / span) }, () => 0);
  for (const [batch, count] of Object.entries(counts)) totals[Math.floor((Number(batch) - 1) / span)] += count;
  const bars = totals.map((count, index) => {
    const impossible = earliest === null || (index + 1) * span < earliest || index * span >= (latest ?? batches);
    const named = totals.length <= 20 || index % 4 === 0;
    return h(
      "div",
      {
        class: impossible ? "column impossible" : "column",
        title: `${t("batch {number}", { number: index * span + 1 })}: ${count}`,
      },
      h("span", {}, impossible ? "×" : totals.length <= 20 ? String(count) : ""),
      h("i", { style: `height: ${(4 * count) / Math.max(1, ...totals)}em` }),
      h("b", {}, named ? String(index * span + 1) : ""),
    );
  });
  const seen = Object.keys(counts).map(Number);
  const absent = seeds - totals.reduce((sum, count) => sum + count, 0);
  const words = [
    seen.length > 1 &&
      t("These seeds put it in batches {first} to {last}.", { first: Math.min(...seen), last: Math.max(...seen) }),
    absent > 0 && t("With {count} of the seeds it is in none of these batches.", { count: absent }),
  ];
  const title = t("The first batch that holds {tag}, with {seeds} different seeds", {
    tag: records[number].tag,
    seeds,
  });
  return [
    h(
      "section",
      { class: "positions" },
      h("div", { class: "heading" }, h("h2", {}, title), toggle(t("Close"), "false")),
      h("div", { class: "columns", role: "img", "aria-label": title }, ...bars),
      ...reasons.map((reason) => h("p", {}, reason)),
      h("p", { class: "aside" }, words.filter(Boolean).join(" ")),
    ),
  ];
}
