import { h } from "./dom.js";
import { setWords } from "./words.js";

/**
 * What a view gets from the page around it, be that Streamlit or an exported file.
 * @typedef {object} Host
 * @property {HTMLElement} root The element to draw in. It stays when the view is rebuilt, and so does full screen.
 * @property {AbortSignal} signal Aborted when the view is taken down. Pass it to listeners outside `root`.
 * @property {((message: any) => void) | null} send Tells the server something, at the cost of a rerun. Null in a file.
 * @property {((query: Record<string, string>, page?: string) => void) | null} open Asks for a link: see web/pages/.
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

/** @typedef {{root: HTMLElement, memory: Host["memory"], life?: AbortController, version?: string, id?: string, pressed?: Promise<void>, parcel?: Parcel}} Place */

const LONGEST_CLICK_MS = 400;

/**
 * Show a parcel under `parent`. Streamlit calls this again on each change of data or theme.
 * @param {ParentNode & {place?: Place}} parent
 * @param {(data: any, host: Host) => void} mount
 * @param {Parcel} parcel
 * @param {Host["send"]} send
 * @returns {() => void} Takes the view down, if `parent` has left the page.
 */
export function show(parent, mount, parcel, send) {
  parent.place ??= newPlace(parent);
  const place = parent.place;
  place.parcel = parcel;
  const update = () =>
    place.parcel === parcel && place.version !== parcel.version && rebuild(place, mount, parcel, send);
  // A button that is replaced between the press and the release is never clicked.
  if (place.pressed) place.pressed.then(update);
  else update();
  return () => {
    // Streamlit also calls this when newer data overtakes a call, while the view is still in use.
    if (!place.root.isConnected) place.life?.abort();
  };
}

/** @param {ParentNode} parent */
function newPlace(parent) {
  /** @type {Place} */
  const place = { root: parent.appendChild(h("div", { class: "view" })), memory: { step: 0, speed: 1 } };
  place.root.addEventListener("pointerdown", () => {
    place.pressed ??= new Promise((resolve) => {
      addEventListener("click", () => setTimeout(resolve), { once: true, capture: true });
      setTimeout(resolve, LONGEST_CLICK_MS);
    }).then(() => (place.pressed = undefined));
  });
  return place;
}

/** @param {Place} place @param {(data: any, host: Host) => void} mount @param {Parcel} parcel @param {Host["send"]} send */
function rebuild(place, mount, parcel, send) {
  const { root, memory } = place;
  const fresh = place.id !== parcel.data.id;
  const focused = /** @type {HTMLElement | null} */ (root.querySelector(":focus"));
  const typed = focused instanceof HTMLInputElement && focused.value !== focused.defaultValue ? focused.value : null;
  if (focused instanceof HTMLInputElement) focused.value = focused.defaultValue; // or losing the focus would send it
  place.life?.abort();
  Object.assign(place, { version: parcel.version, id: parcel.data.id });
  place.life = new AbortController();
  if (fresh) Object.assign(memory, parcel.start);
  setWords(parcel.words);
  // Setting it styles the whole page again, even if it is the same.
  if (document.documentElement.lang !== parcel.language) document.documentElement.lang = parcel.language;
  for (const child of [...root.children]) if (!child.matches("[data-lasting]")) child.remove(); // see inner.js
  /** @type {Host["open"]} */
  const open = send && ((query, page) => send({ open: query, page }));
  mount(parcel.data, { root, signal: place.life.signal, send, open, memory, fresh });
  if (!focused || root.matches(":focus-within")) return;
  // The keyboard keeps its place: on the control with the same data-focus, or else on the first button.
  const same = root.querySelector(`[data-focus="${CSS.escape(focused.dataset.focus ?? "")}"]`);
  /** @type {HTMLElement | null} */ (same ?? root.querySelector("button"))?.focus({ preventScroll: true });
  if (!(same instanceof HTMLInputElement) || same.type === "checkbox") return;
  const text = typed ?? same.value;
  same.value = ""; // so that the caret ends up at the end
  same.value = text;
}
