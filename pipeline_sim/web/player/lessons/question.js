import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { fold, glossary, line, listing, onward, paragraphs } from "./prose.js";
import { stillPicture } from "./still.js";

/** @typedef {import("./types.js").Question} Question */

/** @param {Question} card @param {import("../common/host.js").Host} host */
export function questionCard({ lesson, part, question, code, options, still, terms }, host) {
  const buttons = options.map((option, index) =>
    h(
      "button",
      { class: "option", onclick: () => host.send?.({ lesson, part, guess: index + 1, watching: true }) },
      h("span", { class: "disc", "aria-hidden": "true" }),
      h("span", {}, ...line(option)),
    ),
  );
  return [
    h("div", { class: "posed" }, h("div", { class: "question", tabindex: -1 }, ...paragraphs(question)), listing(code)),
    still ? stillPicture(still, host) : null,
    h("h2", { id: "pick" }, t("Pick your prediction")),
    h("div", { class: "options", role: "group", "aria-labelledby": "pick" }, ...buttons),
    glossary(terms),
  ];
}

/**
 * The question, with the guess while the learner watches, and then with the answer.
 * @param {Question} card
 * @param {import("../common/host.js").Host} host
 */
export function guessCard({ lesson, part, question, code, options, guess = 0, verdict }, host) {
  /** @param {string} lead @param {number} number */
  const naming = (lead, number) => h("p", {}, h("b", {}, lead), " ", ...line(options[number - 1]));
  const asked = h("div", { class: "question" }, ...paragraphs(question));
  if (!verdict) {
    const reveal = onward(t("Show the answer"), () => host.send?.({ lesson, part, guess }));
    const mine = guess > 0 && naming(t("Your prediction:"), guess);
    const advice = h("p", {}, t("Watch the run first, and see what happens."));
    return [asked, listing(code), h("div", { class: "outcome pending", tabindex: -1 }, mine, advice, reveal)];
  }
  const { right, why } = verdict;
  const wrong = guess > 0 && guess !== right;
  const answer = naming(guess === right ? t("Right:") : t("The answer:"), right);
  const folded = code ? fold(t("Code"), listing(code)) : null; // the explanation needs its room
  if (folded) folded.open = Boolean(document.fullscreenElement); // a clicker can't unfold it
  return [
    asked,
    h(
      "div",
      { class: "verdicts", tabindex: -1 },
      wrong && h("div", { class: "outcome" }, naming(t("Not this one:"), guess), h("div", {}, ...paragraphs(why))),
      h("div", { class: "outcome right" }, answer, ...(wrong ? [] : paragraphs(why))),
    ),
    folded,
  ];
}
