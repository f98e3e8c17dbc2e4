import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { challengeCard } from "./challenge.js";
import { presentButton } from "./present.js";
import { CHALLENGE, finish, loadProgress } from "./progress.js";
import { showTop } from "./prose.js";
import { questionCard, verdictCard } from "./question.js";

/**
 * One part of a lesson: a question, the verdict on a guess, or a challenge.
 * @param {import("./types.js").Question | import("./types.js").Challenge} card
 * @param {import("../common/host.js").Host} host
 */
export function mount(card, host) {
  const verdict = "options" in card ? card.verdict : undefined;
  const asking = "options" in card && !verdict;
  if (verdict || ("goal" in card && card.moral)) finish(card.lesson, card.part);
  const body =
    "goal" in card ? challengeCard(card, host) : verdict ? verdictCard(card, verdict) : questionCard(card, host);
  const top = h("div", { class: "top" }, stepper(card, host), presentButton(card, asking, host));
  host.root.append(h("div", { class: `lesson card${asking ? " asking" : ""}` }, top, ...body));
  if (!host.fresh) return;
  // Whatever was pressed to get here has gone, so give the keyboard and screen readers a new place.
  showTop();
  /** @type {HTMLElement | null} */ (host.root.querySelector("[tabindex='-1']"))?.focus({ preventScroll: true });
}

/**
 * The lesson's parts. A later one would give away an earlier answer, so each opens when the one before is done.
 * @param {import("./types.js").Card} card
 * @param {import("../common/host.js").Host} host
 */
function stepper({ lesson, part: current, parts }, host) {
  const done = loadProgress().get(lesson) ?? [];
  const steps = parts.map((part, index) => {
    const open = index <= parts.indexOf(current) || done.includes(part) || done.includes(parts[index - 1]);
    const name = part === CHALLENGE ? t("Challenge") : t("Question {number}", { number: part });
    const attributes = {
      class: done.includes(part) ? "done" : null,
      "aria-current": part === current && "step",
      disabled: !open,
      onclick: () => host.send?.({ lesson, part }),
    };
    return h("button", attributes, name);
  });
  return h("nav", { "aria-label": t("Parts of this lesson") }, ...steps);
}
