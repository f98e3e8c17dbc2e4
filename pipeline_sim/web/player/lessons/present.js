import { fullScreenButton, onClicker, toggleFullScreen } from "../common/fullscreen.js";
import { t } from "../common/words.js";

/**
 * A button that puts the lesson on the projector, where a clicker goes from a question through its run to the answer,
 * and on to the next question. It never leaves the lesson.
 * @param {import("./types.js").Question | import("./types.js").Challenge} card
 * @param {import("../common/host.js").Host} host
 */
export function presentButton(card, { root: whole, signal, send }) {
  /** @param {number} by */
  async function turn(by) {
    const benchAlone = /** @type {Document | ShadowRoot} */ (whole.getRootNode()).fullscreenElement !== whole;
    const answered = "verdict" in card; // the whole page then shows the explanation in place of the bench
    if ((benchAlone || !answered) && turnBench(whole, by)) return;
    const there = neighbour(card, by);
    if (there && !(benchAlone && answered)) send?.(there);
    if (!benchAlone) return;
    await document.exitFullscreen();
    if (!document.fullscreenElement) await whole.requestFullscreen();
  }
  // Captured, so that the bench's own keys leave it alone.
  onClicker(() => Boolean(document.fullscreenElement), turn, { capture: true, signal });

  return fullScreenButton(() => toggleFullScreen(whole));
}

/**
 * @param {import("./types.js").Question | import("./types.js").Challenge} card
 * @param {number} by
 * @returns {import("./types.js").Place | null}
 */
function neighbour(card, by) {
  const { lesson, part, parts, next } = card;
  const earlier = parts[parts.indexOf(part) - 1];
  const before = earlier ? { lesson, part: earlier, guess: 0 } : null;
  if ("goal" in card) return by < 0 ? before : null;
  const { guess, verdict } = card;
  if (guess === undefined) return by < 0 ? before : { lesson, part, guess: 0, watching: true };
  if (verdict) return by < 0 ? { lesson, part, guess, watching: true } : next;
  return by < 0 ? { lesson, part } : { lesson, part, guess };
}

/**
 * Take the bench one step, or to its next way of feeding. Return false if it has no further to go.
 * @param {HTMLElement} whole
 * @param {number} by
 */
function turnBench(whole, by) {
  const views = [...whole.querySelectorAll(".bench > * > *")].flatMap((host) => host.shadowRoot ?? []);
  const label = by < 0 ? t("Step back") : t("Step forward");
  const controls = views.flatMap((view) => {
    const ways = [...view.querySelectorAll("input[type=radio]")];
    const step = view.querySelector(`.transport [aria-label="${label}"]:not([aria-disabled=true])`);
    return step ?? ways[ways.findIndex((way) => way.matches(":checked")) + by] ?? [];
  });
  /** @type {HTMLElement | undefined} */ (controls[0])?.click();
  return controls.length > 0;
}
