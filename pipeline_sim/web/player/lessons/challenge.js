import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { fold, glossary, listing, onward, paragraphs } from "./prose.js";

/**
 * The goal, condition by condition, with what the learner's settings give now.
 * @param {import("./types.js").Challenge} card
 * @param {import("../common/host.js").Host} host
 * @param {boolean} counts Whether this browser has solved it.
 */
export function challengeCard(card, host, counts) {
  const { task, code, goal, hint, solution, moral, terms, needsApp } = card;
  const { memory, fresh } = host;
  const conditions = goal.map(({ label, wanted, now, met, why }, index) =>
    h(
      "li",
      { class: met ? "met" : null },
      h(
        "span",
        { class: `disc${met ? " good" : ""}`, role: "img", "aria-label": met ? t("Met") : t("Not met") },
        met ? "✓" : "✗",
      ),
      h("span", {}, label),
      h(
        "span",
        { class: "figures" },
        now !== "" && h("span", {}, t("Now:"), " ", h("b", {}, now)),
        h("span", {}, t("Goal:"), " ", h("b", {}, wanted)),
        now !== "" && why !== "" && h("span", { class: "nudge" }, why),
      ),
      now === "" && h("span", { class: "why" }, goal[index - 1]?.why === why ? t("For the same reason.") : why),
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
  const nudge = needsApp
    ? t("Solving this challenge needs the live app. Here you can watch its run, and work out an answer.")
    : t("Change the settings until every line has a tick.");
  return [
    h("div", { class: "task", tabindex: -1 }, ...paragraphs(task)),
    listing(code),
    h("ul", { class: "goal", "aria-label": t("Goal:") }, ...conditions),
    moral ? success(card, moral, host, counts) : h("p", { class: "nudge" }, nudge),
    moral ? null : help,
    glossary(terms),
  ];
}

/**
 * @param {import("./types.js").Challenge} card
 * @param {import("./types.js").Line[]} moral
 * @param {import("../common/host.js").Host} host
 * @param {boolean} counts
 */
function success({ lesson, part, next, needsApp }, moral, { send }, counts) {
  const button = counts
    ? onward(next.lesson ? t("Next lesson") : t("Back to the lessons"), () => send?.(next))
    : onward(t("Try it yourself"), () => send?.({ lesson, part }));
  return h(
    "div",
    { class: counts || needsApp ? "outcome right" : "outcome", role: "alert" },
    h("b", {}, counts || needsApp ? t("Solved.") : t("This link came solved, so it doesn't count as yours.")),
    h("div", {}, ...paragraphs(moral)),
    needsApp ? h("p", {}, t("Changing the settings needs the live app.")) : button,
  );
}
