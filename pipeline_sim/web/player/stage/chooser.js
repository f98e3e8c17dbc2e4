import { h, setText } from "../common/dom.js";
import { t } from "../common/words.js";

/**
 * Be the scheduler: a button for each thread. A choice applies at the step in view, and the engine works out the rest.
 * @param {import("./types.js").Choices} choices
 * @param {import("../common/host.js").Host} host
 * @returns {import("./types.js").Panel}
 */
export function chooser({ made, made_by, threads, can_move }, { memory, send }) {
  let count = 0; // the choices that lead to the step in view

  /** @param {string} name @param {() => string[]} chosen @param {import("../common/dom.js").Child[]} label */
  function button(name, chosen, ...label) {
    const element = h("button", { class: "button", "data-choice": name, "data-focus": `choice-${name}` }, ...label);
    element.addEventListener("click", () => {
      if (element.ariaDisabled === "true") return;
      memory.choseAt = memory.step;
      send?.({ choices: chosen().join(",") });
    });
    return element;
  }

  const reasons = threads.map(() => h("small"));
  const buttons = threads.map(([name, title], index) =>
    button(name, () => [...made.slice(0, count), name], h("b", {}, title), reasons[index]),
  );
  const undo = button("undo", () => made.slice(0, count - 1), t("Undo"));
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
