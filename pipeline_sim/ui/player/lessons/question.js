import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { fold, glossary, line, listing, paragraphs } from "./prose.js";

/** @typedef {import("./types.js").Question} Question */

/** @param {Question} card @param {import("../common/host.js").Host} host */
export function questionCard({ lesson, part, question, code, options, terms }, host) {
  const buttons = options.map((option, index) =>
    h(
      "button",
      { class: "option", onclick: () => host.send?.({ lesson, part, guess: index + 1 }) },
      h("span", { class: "mark", "aria-hidden": "true" }),
      h("span", {}, ...line(option)),
    ),
  );
  return [
    h("div", { class: "question", tabindex: -1 }, ...paragraphs(question)),
    listing(code),
    h("h2", { id: "pick" }, t("Pick your prediction")),
    h("div", { class: "options", role: "group", "aria-labelledby": "pick" }, ...buttons),
    glossary(terms),
  ];
}

/** @param {Question} card @param {import("./types.js").Verdict} verdict */
export function verdictCard({ question, code, options }, { guess, right, why }) {
  const wrong = guess > 0 && guess !== right;
  /** @param {string} lead @param {number} number */
  const naming = (lead, number) => h("p", {}, h("b", {}, lead), " ", ...line(options[number - 1]));
  const answer = naming(guess === right ? t("Right:") : t("The answer:"), right);
  const again = fold(t("The question again"), ...paragraphs(question), listing(code));
  again.open = Boolean(document.fullscreenElement); // there is room, and a clicker can't unfold it
  return [
    again,
    h(
      "div",
      { class: "verdicts", tabindex: -1 },
      wrong && h("div", { class: "outcome" }, naming(t("Not this one:"), guess), h("div", {}, ...paragraphs(why))),
      h("div", { class: "outcome right" }, answer, ...(wrong ? [] : paragraphs(why))),
    ),
  ];
}
