import { h, setText } from "../common/dom.js";
import { t } from "../common/words.js";

const WAITING = ["full", "turn", "empty", "level", "reader", "join"];

/** @param {import("./types.js").Run} run @param {string} thread */
export function threadName(run, thread) {
  const { reads_files, joins, threads } = run.scenario;
  const fixed = { p: t("Producer"), t: t("Trainer"), c: "Coordinator" }[thread];
  if (fixed) return fixed;
  if (reads_files && threads === 1) return t("Reader");
  return reads_files && joins ? t("Reader {number}", { number: thread }) : t("Thread {number}", { number: thread });
}

/**
 * @param {import("./types.js").Run} run
 * @param {import("./state.js").State} state
 * @param {string} thread
 * @returns {[kind: string, words: string]}
 */
export function threadStatus(run, state, thread) {
  const status = state.facts[`thread:${thread}`] ?? ["unborn", t("not started")];
  // A batch is drawn over several steps, during which "queue full" would contradict the picture.
  const roomInSight = status[0] === "full" && thread !== "p" && state.at("examples").length < run.scenario.capacity;
  return roomInSight ? ["turn", run.scenario.threads > 1 ? t("waits for its turn") : t("about to enqueue")] : status;
}

/**
 * A badge that says what a thread is doing, or why it waits.
 * @param {import("./types.js").Run} run
 * @param {string} thread
 * @returns {import("./types.js").Panel}
 */
export function statusBadge(run, thread) {
  const element = h("div", { class: "badge", "data-thread": thread });
  return {
    element,
    draw(state) {
      const [kind, words] = threadStatus(run, state, thread);
      element.dataset.kind = kind;
      element.classList.toggle("waiting", WAITING.includes(kind));
      element.classList.toggle("moving", state.steps[state.step].thread === thread);
      setText(element, words.replace(/(?<=[a-z])(?=[A-Z])/g, "\u200b")); // an error's name may break between its words
    },
  };
}
