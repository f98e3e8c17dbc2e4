import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { CHALLENGE } from "./progress.js";
import { glossary, onward, paragraphs } from "./prose.js";

/**
 * The explanation that follows a guess, and the way on.
 * @param {import("./types.js").Debrief} card
 * @param {(there: import("./types.js").Place) => void} go
 */
export function debrief({ explanation, terms, next }, go) {
  return h(
    "div",
    { class: "lesson debrief" },
    h("div", {}, h("h2", {}, t("Why")), ...paragraphs(explanation)),
    onward(next.part === CHALLENGE ? t("Try the challenge") : t("Next question"), () => go(next)),
    glossary(terms),
  );
}
