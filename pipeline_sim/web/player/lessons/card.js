import { h, icon } from "../common/dom.js";
import { t } from "../common/words.js";
import { challengeCard } from "./challenge.js";
import { presentButton } from "./present.js";
import { CHALLENGE, finish, loadProgress, rememberHomework } from "./progress.js";
import { guessCard, questionCard } from "./question.js";

/** @typedef {import("./types.js").Question | import("./types.js").Challenge} Part */

/**
 * One part of a lesson: a question, a guess with or without its verdict, or a challenge.
 * @param {Part} card
 * @param {HTMLElement} parent
 * @param {boolean} inCourse Whether there are other lessons to go back to.
 * @param {import("../common/host.js").Host} host
 */
export function drawCard(card, parent, inCourse, host) {
  rememberHomework(card.homework ?? []);
  const counts = noteProgress(card, host);
  const asking = "options" in card && card.guess === undefined;
  const body =
    "goal" in card ? challengeCard(card, host, counts) : asking ? questionCard(card, host) : guessCard(card, host);
  const top = h(
    "div",
    { class: "top" },
    inCourse && backButton(card, host),
    stepper(card, host),
    presentButton(card, host),
  );
  parent.append(h("div", { class: `lesson card${asking ? " asking" : ""}` }, top, ...body));
  const outcome = "goal" in card ? parent.querySelector(".outcome") : null;
  // On a phone, the control that solves a challenge is a screen below the card.
  if (!host.fresh && !host.memory.hadOutcome) outcome?.scrollIntoView({ block: "nearest" });
  host.memory.hadOutcome = Boolean(outcome);
  if (!host.fresh) return;
  // Whatever was pressed to get here has gone, so give the keyboard and screen readers a new place.
  /** @type {HTMLElement | null} */ (parent.querySelector("[tabindex='-1']"))?.focus({ preventScroll: true });
}

/** @param {Part} card @param {import("../common/host.js").Host} host */
function backButton({ homework }, { send }) {
  const label = homework?.length ? t("My homework") : t("All lessons");
  return h("button", { class: "button back", onclick: () => send?.({}) }, icon("back"), label);
}

/**
 * A part is finished only by someone who has seen it open, and so not by a link that comes with the answer.
 * @param {Part} card
 * @param {import("../common/host.js").Host} host
 * @returns {boolean} Whether this browser has solved the lesson's challenge, with these settings or others.
 */
function noteProgress(card, { memory }) {
  const { lesson, part } = card;
  const changes = "goal" in card ? card.changes : undefined;
  if (!("goal" in card ? card.moral : card.verdict)) memory.seenOpen = `${lesson}/${part}`;
  else if (memory.seenOpen === `${lesson}/${part}`) finish(lesson, part, changes);
  return loadProgress().solved.has(lesson);
}

/**
 * The lesson's parts. A later one would give away an earlier answer, so each opens when the one before is done.
 * @param {import("./types.js").Card} card
 * @param {import("../common/host.js").Host} host
 */
function stepper({ lesson, part: current, parts }, host) {
  const done = loadProgress().done.get(lesson) ?? [];
  const steps = parts.map((part, index) => {
    const open = index <= parts.indexOf(current) || done.includes(part) || done.includes(parts[index - 1]);
    const name = part === CHALLENGE ? t("Challenge") : t("Question {number}", { number: part });
    const attributes = {
      class: done.includes(part) ? "done" : null,
      "aria-current": part === current && "step",
      disabled: !open,
      onclick: () => part === current || host.send?.({ lesson, part }), // the current one keeps its settings
    };
    return h("button", attributes, name);
  });
  return h("nav", { "aria-label": t("Parts of this lesson") }, ...steps);
}
