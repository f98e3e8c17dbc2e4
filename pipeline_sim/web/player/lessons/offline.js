// A lesson with no server. This does what ui/lessons/entry.py does, with the same views.
import { h } from "../common/dom.js";

/** @typedef {{entry: string, data: any, start?: {step: number}, whileWatching?: object}} Shown */
/** @typedef {{card: any, watching?: any[], answered?: any[], debrief?: any, bench: Shown[]}} Part */
/** @typedef {{part: string, guess?: number | null, watching?: boolean}} Place */
/** @typedef {{style: string, words: Record<string, string>, show: typeof import("../common/host.js").show, mount: any}} View */

/**
 * @param {{parts: Record<string, Part>, start: Place}} data
 * @param {import("../common/host.js").Host} host
 */
export function mount({ parts, start }, { root, signal }) {
  const [card, bench, debrief] = ["card", "bench", "debrief"].map((name) => h("div", { class: `offline-${name}` }));
  root.append(h("div", { class: "offline-lesson" }, card, bench, debrief));
  const [showCard, showBench, showDebrief] = [card, bench, debrief].map(slot);

  /** @param {Place} there */
  function go({ part, guess, watching }) {
    location.hash = [part, guess, watching && "watching"].filter((each) => each || each === 0).join("/");
  }

  function draw() {
    const [name, number, phase] = location.hash.slice(1).split("/");
    const asked = Object.hasOwn(parts, name) ? { part: name, guess: number, watching: phase === "watching" } : start;
    const part = parts[asked.part];
    const guessed = (asked.watching ? part.watching : part.answered)?.[Number(asked.guess ?? -1)];
    const runs = part.bench.map((view) =>
      asked.watching ? { ...view, data: { ...view.data, ...view.whileWatching } } : view,
    );
    showBench(guessed || !part.answered ? runs : [], asked.part, `${asked.watching}`, null);
    showDebrief(guessed?.verdict ? [{ entry: "lessons/debrief.js", data: part.debrief }] : [], asked.part, "", go);
    showCard([{ entry: "lessons/card.js", data: guessed ?? part.card }], "", location.hash, go);
  }

  addEventListener("hashchange", draw, { signal });
  draw();
}

/**
 * Return a function that shows some views under `parent`, each with a shadow root for its styles.
 * They keep their memory while `family` stays the same, and are rebuilt when `version` changes.
 * @param {HTMLElement} parent
 */
function slot(parent) {
  /** @type {Record<string, View>} */
  const known = Reflect.get(globalThis, "innerViews");
  /** @type {(() => void)[]} */
  let takeDown = [];
  let shown = "";

  /** @param {Shown[]} views @param {string} family @param {string} version @param {((there: any) => void) | null} send */
  return (views, family, version, send) => {
    if (shown !== `${family} ${views.length}`) {
      shown = `${family} ${views.length}`;
      parent.replaceChildren(...views.map(() => h("div")));
      for (const each of takeDown) each();
    }
    takeDown = views.map(({ entry, data, start = { step: 0 } }, index) => {
      const [{ style, words, show, mount }, element] = [known[entry], parent.children[index]];
      if (!element.shadowRoot) element.attachShadow({ mode: "open" }).append(h("style", {}, style));
      const parcel = { data, version, start, words, language: document.documentElement.lang };
      return show(/** @type {ShadowRoot} */ (element.shadowRoot), mount, parcel, send);
    });
  };
}
