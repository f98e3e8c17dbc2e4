// Shows one view at a time, in a shadow root of its own, as Streamlit does.
import { h } from "../common/dom.js";

/** @typedef {{show: typeof import("../common/host.js").show, mount: any, style: string, words: Record<string, any>}} View */

/** @param {(message: any) => void} send */
export function createScreen(send) {
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  /** @type {{view: View, root: ShadowRoot & {place?: any}, takeDown?: () => void} | undefined} */
  let shown;
  let version = 0;

  function clear() {
    main.replaceChildren();
    shown?.takeDown?.();
    shown = undefined;
  }

  /**
   * Return the step that the view then stands at.
   * @param {View} view @param {any} data @param {string} language
   * @param {boolean} restart Go to the link's step, even if the run is the same.
   */
  function draw(view, data, language, restart) {
    if (shown?.view !== view) {
      clear();
      shown = { view, root: main.appendChild(h("div")).attachShadow({ mode: "open" }) };
      shown.root.append(h("style", {}, view.style));
    }
    const start = { step: 0, ...data.start };
    if (restart && shown.root.place) Object.assign(shown.root.place.memory, start);
    const parcel = { data, version: String(++version), start, language, words: view.words[language] };
    shown.takeDown = view.show(shown.root, view.mount, parcel, send);
    return shown.root.place.memory.step;
  }

  return { draw, clear };
}
