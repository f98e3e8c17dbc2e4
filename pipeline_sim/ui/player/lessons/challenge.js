import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { fold, glossary, listing, onward, paragraphs } from "./prose.js";

/**
 * The goal, condition by condition, with what the learner's settings give now.
 * @param {import("./types.js").Challenge} card
 * @param {import("../common/host.js").Host} host
 */
export function challengeCard({ task, code, goal, hint, solution, moral, next, terms }, { memory, fresh, send }) {
  const conditions = goal.map(({ label, wanted, now, met }) =>
    h(
      "li",
      { class: met ? "met" : null },
      h(
        "span",
        { class: `mark${met ? " good" : ""}`, role: "img", "aria-label": met ? t("Met") : t("Not met") },
        met ? "✓" : "✗",
      ),
      h("span", {}, label),
      h(
        "span",
        { class: "figures" },
        h("span", {}, t("Now:"), " ", h("b", {}, now)),
        h("span", {}, t("Goal:"), " ", h("b", {}, wanted)),
      ),
    ),
  );
  const answer = fold(t("Show one solution"), listing(solution.join("\n")));
  const help = fold(t("Hint"), ...paragraphs(hint), answer);
  // The card is rebuilt after every change of a setting, and the hint should stay as it was left.
  if (fresh) memory.unfolded = [];
  for (const [index, part] of [help, answer].entries()) {
    part.open = Boolean(memory.unfolded[index]);
    part.addEventListener("toggle", () => (memory.unfolded[index] = part.open));
  }
  const success =
    moral &&
    h(
      "div",
      { class: "outcome right", role: "alert" },
      h("b", {}, t("Solved.")),
      h("div", {}, ...paragraphs(moral)),
      onward(next.lesson ? t("Next lesson") : t("Back to the lessons"), () => send?.(next)),
    );
  return [
    h("div", { class: "task", tabindex: -1 }, ...paragraphs(task)),
    listing(code),
    h("ul", { class: "goal", "aria-label": t("Goal:") }, ...conditions),
    success ?? h("p", { class: "nudge" }, t("Change the settings until every line has a tick.")),
    success ? null : help,
    glossary(terms),
  ];
}
