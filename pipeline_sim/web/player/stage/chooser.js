import { h, setText } from "../common/dom.js";
import { t } from "../common/words.js";

/**
 * Be the scheduler: a button for each thread. A choice applies at the step in view, and the engine works out the rest.
 * Choices that come before the engine's answer wait in `memory.moves`.
 * @param {import("./types.js").Choices} choices
 * @param {import("../common/host.js").Host} host
 * @returns {import("./types.js").Panel}
 */
export function chooser({ made, made_by, threads, can_move }, { memory, send }) {
  let count = 0; // the choices that lead to the step in view
  if (memory.moves?.join() === made.join()) memory.moves = null;

  /** @param {string} name @param {(before: string[]) => string[]} chosen @param {import("../common/dom.js").Child[]} label */
  function button(name, chosen, ...label) {
    const element = h("button", { class: "button", "data-choice": name, "data-focus": `choice-${name}` }, ...label);
    element.addEventListener("click", () => {
      if (element.ariaDisabled === "true" && !memory.moves) return;
      memory.moves = chosen(memory.moves ?? made.slice(0, count));
      memory.choseAt = memory.step;
      send?.({ change: { choices: memory.moves.join(",") } });
    });
    return element;
  }

  const reasons = threads.map(() => h("small"));
  const buttons = threads.map(([name, title], index) =>
    button(name, (before) => [...before, name], h("b", {}, title), reasons[index]),
  );
  const undo = button("undo", (before) => before.slice(0, -1), t("Undo"));
  const restart = button("restart", () => [], t("Start over"));
  const question = h("h2");
  return {
    element: h("div", { class: "chooser" }, question, ...buttons, undo, restart),
    draw(state) {
      count = made_by[state.step];
      setText(question, can_move[count].length ? t("Who moves next?") : t("The run is over."));
      for (const [index, [name, , actor]] of threads.entries()) {
        const free = can_move[count].includes(name);
        buttons[index].ariaDisabled = String(!free);
        setText(reasons[index], free ? t("can move") : (state.facts[`state:${actor}`]?.[1] ?? ""));
      }
      undo.ariaDisabled = String(count === 0);
      restart.ariaDisabled = String(made.length === 0);
    },
  };
}
