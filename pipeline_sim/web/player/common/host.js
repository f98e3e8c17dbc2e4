import { h } from "./dom.js";
import { setWords } from "./words.js";

/**
 * What a view gets from the page around it, be that Streamlit or an exported file.
 * @typedef {object} Host
 * @property {HTMLElement} root The element to draw in. It stays when the view is rebuilt, and so does full screen.
 * @property {AbortSignal} signal Aborted when the view is taken down. Pass it to listeners outside `root`.
 * @property {((message: any) => void) | null} send Tells the server something, at the cost of a rerun. Null in a file.
 * @property {{step: number, speed: number, [name: string]: any}} memory Kept when the view is rebuilt.
 * @property {boolean} fresh Whether `data.id` differs from that of the view before.
 */

/**
 * @typedef {object} Parcel
 * @property {any} data
 * @property {string} version Changes whenever the view must be rebuilt.
 * @property {{step: number}} start Goes into the view's memory when `data.id` changes.
 * @property {string} language
 * @property {Record<string, string>} words
 */

/** @typedef {{root: HTMLElement, memory: Host["memory"], life?: AbortController, version?: string, id?: string}} Place */

/**
 * Show a parcel under `parent`. Streamlit calls this again on each change of data or theme.
 * @param {ParentNode & {place?: Place}} parent
 * @param {(data: any, host: Host) => void} mount
 * @param {Parcel} parcel
 * @param {Host["send"]} send
 * @returns {() => void} Takes the view down, if `parent` has left the page.
 */
export function show(parent, mount, parcel, send) {
  parent.place ??= { root: parent.appendChild(h("div", { class: "view" })), memory: { step: 0, speed: 1 } };
  const place = parent.place;
  if (place.version !== parcel.version) {
    const fresh = place.id !== parcel.data.id;
    const focused = /** @type {HTMLElement | null} */ (place.root.querySelector(":focus"));
    place.life?.abort();
    Object.assign(place, { version: parcel.version, id: parcel.data.id });
    place.life = new AbortController();
    if (fresh) Object.assign(place.memory, parcel.start);
    setWords(parcel.words);
    // Setting it styles the whole page again, even if it is the same.
    if (document.documentElement.lang !== parcel.language) document.documentElement.lang = parcel.language;
    place.root.replaceChildren();
    mount(parcel.data, { root: place.root, signal: place.life.signal, send, memory: place.memory, fresh });
    if (focused && !place.root.matches(":focus-within")) {
      // The keyboard keeps its place: on the control with the same data-focus, or else on the first button.
      const same = place.root.querySelector(`[data-focus="${focused.dataset.focus}"]`);
      /** @type {HTMLElement | null} */ (same ?? place.root.querySelector("button"))?.focus({ preventScroll: true });
    }
  }
  return () => {
    // Streamlit also calls this when newer data overtakes a call, while the view is still in use.
    if (!place.root.isConnected) place.life?.abort();
  };
}
