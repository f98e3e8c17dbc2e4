import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { percent } from "./marks.js";

/** @typedef {{value: number, text: string}} Amount */
/** @typedef {{trials: {name: string, capacity: string, current: boolean, idle: Amount, memory: Amount}[]}} Margins */

/**
 * What each size of queue saves in idle time, and what it costs in memory.
 * @param {Margins} data
 * @param {import("../common/host.js").Host} host
 */
export function mount({ trials }, host) {
  /** @param {(typeof trials)[0]} trial @param {"idle" | "memory"} kind */
  function cell(trial, kind) {
    const largest = Math.max(...trials.map((other) => other[kind].value)) || 1;
    const bar = h("i", { class: `mark ${kind}`, style: `width: ${percent(trial[kind].value / largest)}` });
    return h("td", {}, h("span", {}, bar, trial[kind].text));
  }

  const heads = [t("Queue, one reader"), t("Trainer idle"), t("Memory")].map((text) => h("th", { scope: "col" }, text));
  const rows = trials.map((trial) =>
    h(
      "tr",
      { "aria-current": trial.current && "true" },
      h("th", { scope: "row" }, h("b", {}, trial.name), " ", h("small", {}, trial.capacity)),
      cell(trial, "idle"),
      cell(trial, "memory"),
    ),
  );
  const table = h("table", { class: "margins" }, h("thead", {}, h("tr", {}, ...heads)), h("tbody", {}, ...rows));
  host.root.append(h("div", { class: "feeding" }, table));
}
