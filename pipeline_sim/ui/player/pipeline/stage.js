import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { examplesPanel, trainerPanel } from "./sinks.js";
import { filesPanel, namesPanel, readersPanel } from "./sources.js";
import { tokenElements } from "./tiles.js";

/**
 * The five stations. Drawing lays a state out at once, then lets each token glide from where it was.
 * @param {import("./types.js").Run} run
 */
export function createStage(run) {
  const tokens = tokenElements(run);
  const panels = [
    filesPanel(run),
    namesPanel(run, tokens),
    readersPanel(run, tokens),
    examplesPanel(run, tokens),
    trainerPanel(run, tokens),
  ];
  const element = h(
    "div",
    { class: "stage", role: "group", "aria-label": t("The pipeline") },
    ...panels.map((panel) => panel.element),
  );
  /** @type {Map<HTMLElement, Animation>} */
  const flights = new Map();

  function measure() {
    const present = /** @type {NodeListOf<HTMLElement>} */ (element.querySelectorAll("[data-token]"));
    return new Map([...present].map((token) => [token, token.getBoundingClientRect()]));
  }

  /**
   * A record sets out from its place in its file, and a name from its file's label.
   * @param {HTMLElement} token
   */
  function birthplace(token) {
    const [kind, number] = run.tokens[Number(token.dataset.token)];
    const selector =
      kind === "name" && run.scenario.reads_files ? `[data-file="${number}"]` : `[data-record="${number}"]`;
    return panels[0].element.querySelector(selector)?.getBoundingClientRect();
  }

  /** @param {import("./state.js").State} state @param {number} milliseconds */
  function draw(state, milliseconds) {
    const before = milliseconds ? measure() : null;
    for (const flight of flights.values()) flight.cancel();
    flights.clear();
    for (const panel of panels) panel.draw(state);
    for (const marked of element.querySelectorAll(".latest, .landing")) marked.classList.remove("latest", "landing");
    const moved = new Set(state.steps[state.step].moves.map(([token]) => token));
    const star = state.steps[state.step].moves.find(([, place]) => place)?.[0];
    if (star !== undefined) {
      tokens(star).classList.add("latest");
      tokens(star).parentElement?.classList.add("landing"); // so that it flies over the other trays
    }
    if (!before) return;
    // Measure everything first: a read after each write would lay the page out again and again.
    const trips = [...measure()].map(([token, to]) => {
      const setsOut = moved.has(Number(token.dataset.token));
      return { token, to, from: before.get(token) ?? (setsOut ? birthplace(token) : undefined) };
    });
    for (const { token, from, to } of trips) {
      if (from && Math.hypot(from.x - to.x, from.y - to.y) >= 1)
        flights.set(token, glide(token, from, to, milliseconds));
    }
  }

  return { element, draw };
}

/**
 * @param {HTMLElement} token
 * @param {DOMRect} from
 * @param {DOMRect} to
 * @param {number} duration
 */
function glide(token, from, to, duration) {
  const start = `translate(${from.x - to.x}px, ${from.y - to.y}px) scale(${from.width / to.width})`;
  return token.animate({ transform: [start, "none"] }, { duration, easing: "cubic-bezier(0.4, 0, 0.2, 1)" });
}
