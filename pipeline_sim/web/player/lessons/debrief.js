import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { CHALLENGE } from "./progress.js";
import { glossary, onward, paragraphs } from "./prose.js";

/**
 * The explanation that follows a guess, and the way on.
 * @param {import("./types.js").Card & {explanation: import("./types.js").Line[]}} card
 * @param {import("../common/host.js").Host} host
 */
export function mount({ explanation, terms, next }, { root, send }) {
  root.append(
    h(
      "div",
      { class: "lesson debrief" },
      h("div", {}, h("h2", {}, t("Why")), ...paragraphs(explanation)),
      onward(next.part === CHALLENGE ? t("Try the challenge") : t("Next question"), () => send?.(next)),
      glossary(terms),
    ),
  );
}
