import { GAP, unpacked } from "./state.js";
import { arrange, tokenElements } from "./tiles.js";

/** @typedef {import("./state.js").State} State */
/** @typedef {{contents: HTMLElement, holds: (state: State) => number[], shown: number[]}} Tray */

const GLIDE = "cubic-bezier(0.4, 0, 0.2, 1)";

/**
 * Puts tokens in their trays, and lets each glide from where it was. Only trays that change are touched.
 * @param {import("./types.js").Run} run
 * @param {() => HTMLElement} stage
 */
export function createFlights(run, stage) {
  const tokens = tokenElements(run);
  /** @type {Tray[]} */
  const trays = [];
  /** @type {HTMLElement[]} */
  let stars = [];
  /** @type {WeakMap<HTMLElement, Animation>} */
  const flights = new WeakMap();

  /** @param {HTMLElement} contents @param {Tray["holds"]} holds */
  function fill(contents, holds) {
    trays.push({ contents, holds, shown: [] });
  }

  /** @param {Tray[]} changed */
  function travellers(changed) {
    return changed.flatMap(({ contents }) => [
      .../** @type {NodeListOf<HTMLElement>} */ (contents.querySelectorAll("[data-token]")),
    ]);
  }

  /** A new token sets out from its like in the station that acts, or else on the shelf. @param {HTMLElement} token @param {string} actor */
  function birthplace(token, actor) {
    const [kind, number] = run.tokens[Number(token.dataset.token)];
    const like = `[data-${{ name: "file", label: "label" }[/** @type {string} */ (kind)] ?? "record"}="${number}"]`;
    const near = [...stage().querySelectorAll(`[data-station="${actor}"] ${like}`)].find((other) => other !== token);
    return (near ?? stage().querySelector(`.shelf ${like}`))?.getBoundingClientRect();
  }

  /**
   * Call this before a step changes anything else, so that the page is laid out only once.
   * @param {State} state
   * @param {number} duration 0 is at once.
   */
  function fly(state, duration) {
    const changed = trays.filter((tray) => {
      const [before, held] = [tray.shown, tray.holds(state)];
      tray.shown = held;
      return before.length !== held.length || before.some((token, place) => token !== held[place]);
    });
    const leaving = travellers(changed);
    const before = new Map(duration ? leaving.map((token) => [token, token.getBoundingClientRect()]) : []);
    for (const token of leaving) flights.get(token)?.cancel();
    for (const { contents, shown } of changed) {
      arrange(
        contents,
        shown.map((token) => (token === GAP ? document.createElement("i") : tokens(token))),
      );
    }
    const { moves, actor } = state.now;
    const moved = moves.filter(([, place]) => place).map(([token]) => token);
    spotlight(moved[0]);
    const setOut = new Set(moved.flatMap((token) => unpacked(run, token)));
    if (duration) queueMicrotask(glide); // once the rest of the step has been drawn

    function glide() {
      const trips = travellers(changed).map((token) => ({
        token,
        to: token.getBoundingClientRect(),
        from: before.get(token) ?? (setOut.has(Number(token.dataset.token)) ? birthplace(token, actor) : undefined),
      }));
      for (const { token, from, to } of trips) {
        if (!from || Math.hypot(from.x - to.x, from.y - to.y) < 1) continue;
        const zoom = token.currentCSSZoom ?? 1;
        const start = `translate(${(from.x - to.x) / zoom}px, ${(from.y - to.y) / zoom}px) scale(${from.width / to.width})`;
        flights.set(token, token.animate({ transform: [start, "none"] }, { duration, easing: GLIDE }));
      }
    }
  }

  /** Ring the token that has just moved, and lift its tray so that it flies over the others. @param {number} [token] */
  function spotlight(token) {
    for (const star of stars) star.classList.remove("latest");
    const star = token === undefined ? null : tokens(token);
    stars = [star, /** @type {HTMLElement | null} */ (star?.closest(".contents"))].flatMap((each) => each ?? []);
    for (const each of stars) each.classList.add("latest");
  }

  return { fill, fly };
}
