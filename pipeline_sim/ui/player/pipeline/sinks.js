// The right half of the stage: the example queue and the trainer.
import { h, setText } from "../common/dom.js";
import { t } from "../common/words.js";
import { station } from "./sources.js";
import { statusBadge, threadStatus } from "./threads.js";
import { arrange, columnsFor, markHead, tray } from "./tiles.js";

/** @typedef {import("./types.js").Run} Run */
/** @typedef {import("./types.js").Panel} Panel */
/** @typedef {(token: number) => HTMLElement} Tokens */

/** @param {Run} run @param {Tokens} tokens @returns {Panel} */
export function examplesPanel(run, tokens) {
  const { capacity, shuffles_records } = run.scenario;
  const records = tray(capacity, columnsFor(run, capacity));
  const gauge = levelGauge(run);
  const size = h("span", { class: "size" });
  const note = h("div", { class: "aside" });
  const rule = shuffles_records ? t("Any record can be drawn") : t("First in, first out");
  const element = station(
    "examples",
    t("Example queue"),
    size,
    gauge.element,
    records.element,
    h("div", { class: "foot" }, note),
  );
  if (!shuffles_records) markHead(records.element);
  return {
    element,
    draw(state) {
      const held = state.at("examples");
      const closed = Boolean(state.facts["closed:examples"]);
      const stranded = Boolean(state.facts.left_over) && held.length > 0;
      arrange(records.contents, held.map(tokens));
      setText(size, `${held.length}/${capacity}`);
      setText(note, stranded ? t("closed, {count} left over", { count: held.length }) : closed ? t("closed") : rule);
      element.classList.toggle("closed", closed);
      element.classList.toggle("stranded", stranded);
      gauge.draw(state);
    },
  };
}

/**
 * min_after_dequeue is drawn on a gauge, not on the slots: it is a level, and protects no record in particular.
 * @param {Run} run
 * @returns {Panel}
 */
function levelGauge(run) {
  const { capacity, min_after_dequeue, shuffles_records, threads } = run.scenario;
  const fill = h("div", { class: "fill" });
  const top = h("div", { class: "limit" }, `capacity ${capacity}`);
  const level = h("div", { class: "level" }, `min_after_dequeue ${min_after_dequeue}`);
  const bar = h(
    "div",
    { class: `bar${capacity <= 32 ? " ticked" : ""}` },
    fill,
    shuffles_records && h("div", { class: "mark" }),
  );
  const style = `--level: ${(100 * min_after_dequeue) / capacity}%; --capacity: ${capacity}`;
  return {
    element: h("div", { class: "gauge", style }, top, bar, shuffles_records && level),
    draw(state) {
      fill.style.transform = `scaleX(${state.at("examples").length / capacity})`;
      const blocked = Array.from(
        { length: threads },
        (_, index) => threadStatus(run, state, String(index + 1))[0] === "full",
      );
      top.classList.toggle("binding", blocked.includes(true));
      level.classList.toggle("binding", threadStatus(run, state, "t")[0] === "level");
    },
  };
}

/** @param {Run} run @param {Tokens} tokens @returns {Panel} */
export function trainerPanel(run, tokens) {
  const { batch_size, fetch, coordinator } = run.scenario;
  const fetches = fetch === "together" ? 1 : 2;
  const columns = batch_size > 4 && batch_size <= 6 && run.pictures.length ? batch_size : columnsFor(run, batch_size);
  const rowsEach = Math.ceil(batch_size / columns) * fetches;
  const shown = Math.max(1, Math.min(4, Math.floor((run.pictures.length ? (columns > 4 ? 4 : 3) : 4) / rowsEach)));
  const batches = Array.from({ length: shown }, () => batchView(run, tokens, columns));
  const trainer = statusBadge(run, "t");
  const stop = h("div", { class: "aside" });
  const list = h("div", { class: "batches" }, ...batches.map((batch) => batch.element));
  return {
    element: station("trainer", t("Trainer"), null, trainer.element, list, h("div", { class: "foot" }, stop)),
    draw(state) {
      const newest = Math.floor((state.facts.fetching ?? Math.max(0, (state.facts.fetched ?? 0) - 1)) / fetches);
      for (const [age, batch] of batches.entries()) batch.draw(state, newest - age);
      trainer.draw(state);
      const stopping = Boolean(state.facts.should_stop);
      setText(stop, coordinator ? `coord.should_stop(): ${stopping ? "True" : "False"}` : t("no Coordinator"));
      stop.classList.toggle("binding", stopping);
    },
  };
}

/**
 * What one training step fetched: one tray, or two if the step calls sess.run twice.
 * @param {Run} run
 * @param {Tokens} tokens
 * @param {number} columns
 */
function batchView(run, tokens, columns) {
  const { batch_size, fetch } = run.scenario;
  const uses = { together: [""], separate: [t("images"), t("labels")], extra: [t("thrown away"), t("trained on")] }[
    fetch
  ];
  const parts = uses.map((use) => ({ use, title: h("div", { class: "who" }), ...tray(batch_size, columns) }));
  const labels = h("div", { class: "labels", style: `--columns: ${columns}` });
  const [first, second] = parts.map((part) => h("div", { class: "fetch" }, part.title, part.element));
  if (fetch === "separate") first.append(labels);
  if (second) (fetch === "extra" ? first : second).classList.add("unused");
  const element = h("div", { class: "batch" }, first, second ?? null);
  return {
    element,
    /** @param {import("./state.js").State} state @param {number} number */
    draw(state, number) {
      element.classList.toggle("vacant", number < 0);
      const held = parts.map((_, index) => state.at(`fetch:${number * parts.length + index}`));
      for (const [index, part] of parts.entries()) {
        const title = t("batch {number}", { number: Math.max(0, number) + 1 });
        setText(part.title, part.use ? `${title}: ${part.use}` : title);
        arrange(part.contents, held[index].map(tokens));
      }
      if (fetch !== "separate") return;
      const given = held[1].map((token) => h("span", {}, run.records[run.tokens[token][1]].text));
      labels.replaceChildren(...given);
    },
  };
}
