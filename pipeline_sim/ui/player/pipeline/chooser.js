import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { State } from "./state.js";
import { threadName, threadStatus } from "./threads.js";

/**
 * Be the scheduler: a button for each thread. The engine works out what a choice leads to.
 * @param {import("./types.js").Run} run
 * @param {NonNullable<import("./types.js").Run["choices"]>} choices
 * @param {import("../common/host.js").Host} host
 */
export function chooser(run, { made, threads, can_move }, host) {
  const end = new State(run.steps);
  end.seek(run.steps.length - 1);
  let sent = false;

  /** @param {string[]} chosen @param {string} pressed */
  function send(chosen, pressed) {
    if (sent) return; // until the answer comes, these buttons describe the past
    sent = true;
    host.memory.chose = { pressed, step: host.memory.step };
    host.send?.({ choices: chosen.join(",") });
  }

  /** @param {string} name @param {boolean} enabled @param {string[]} chosen @param {import("../common/dom.js").Child[]} label */
  const button = (name, enabled, chosen, ...label) =>
    h(
      "button",
      {
        class: "button",
        "data-choice": name,
        "aria-disabled": String(!enabled),
        onclick: () => enabled && send(chosen, name),
      },
      ...label,
    );
  const buttons = threads.map((thread) => {
    const free = can_move.includes(thread);
    const why = free ? t("can move") : threadStatus(run, end, thread)[1];
    return button(thread, free, [...made, thread], h("b", {}, threadName(run, thread)), h("small", {}, why));
  });
  const question = h("h2", {}, can_move.length ? t("Who moves next?") : t("The run is over."));
  return h(
    "div",
    { class: "chooser" },
    question,
    ...buttons,
    button("undo", made.length > 0, made.slice(0, -1), t("Undo")),
  );
}
