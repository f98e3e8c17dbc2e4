import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { legend, percent } from "./marks.js";

const PARTS = ["starting", "training", "idle"];

/**
 * The ways side by side: a radio button each, with a bar for its time and its figures.
 * @param {import("./comparison.js").Way[]} ways
 * @param {string} job
 * @param {(way: number) => void} onPick
 */
export function wayList(ways, job, onPick) {
  const captions = [t("Trainer idle"), t("Examples/s"), t("First batch"), t("Memory")];
  const longest = Math.max(...ways.map(({ parts }) => parts.reduce((sum, part) => sum + part)));
  const radios = ways.map(({ id }, index) =>
    h("input", { type: "radio", name: "way", value: id, onchange: () => onPick(index) }),
  );

  const rows = ways.map((way, index) => {
    const parts = way.parts.map((part, kind) =>
      h("i", { class: `mark ${PARTS[kind]}`, style: `width: ${percent(part / longest)}` }),
    );
    return h(
      "label",
      { class: "way" },
      h("span", { class: "name" }, radios[index], h("b", {}, way.name)),
      h("span", { class: "time" }, ...parts, h("b", {}, way.total)),
      ...way.figures.map((figure, kind) => h("span", { class: "figure" }, h("small", {}, captions[kind]), figure)),
    );
  });

  const meanings = [t("Before the first batch"), t("Training"), t("Idle")];
  const head = h(
    "div",
    { class: "way head", "aria-hidden": "true" },
    h("span", { class: "name" }, job),
    legend(PARTS.map((part, kind) => [part, meanings[kind]])),
    ...captions.map((caption) => h("span", { class: "figure" }, h("span", {}, caption))),
  );
  const element = h("div", { class: "ways", role: "radiogroup", "aria-label": t("Pick a way to feed") }, head, ...rows);
  return { element, radios };
}
