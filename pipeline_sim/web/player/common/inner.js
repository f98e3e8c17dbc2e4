// A view inside a page. It has a shadow root for its styles, and stays in place while the page around it is rebuilt,
// and so do its step and its full screen.
import { h } from "./dom.js";
import { show } from "./host.js";
import { wordsInUse } from "./words.js";

/** @typedef {{entry: string, data: any, start: {step: number}}} Inner */

/**
 * Return the element that holds a page's parts, which is made only once.
 * @param {import("./host.js").Host} host
 * @param {() => HTMLElement} make
 */
export function frameOf({ root }, make) {
  const frame = /** @type {HTMLElement} */ (root.querySelector("[data-lasting]") ?? root.appendChild(make()));
  frame.dataset.lasting = "";
  return frame;
}

/**
 * Show a view under `parent`, or none. It starts afresh when its entry or `family` changes.
 * @param {Element} parent
 * @param {Inner | null | undefined} view
 * @param {string} family
 * @param {import("./host.js").Host} host The page's, with `send` as the view is to have it.
 */
export function showInner(parent, view, family, { memory, signal, send }) {
  const name = view && `${view.entry} ${family}`;
  memory.send = send; // the view may outlast this call
  if (memory.inner?.name !== name) {
    parent.replaceChildren();
    memory.inner?.takeDown();
  }
  memory.inner = null;
  if (!view) return;
  // @ts-expect-error: web/bundle.py defines it.
  const { mount, style } = innerViews[view.entry];
  const element = parent.firstElementChild ?? parent.appendChild(h("div"));
  if (!element.shadowRoot) element.attachShadow({ mode: "open" }).append(h("style", {}, style));
  const scope = /** @type {Parameters<typeof show>[0]} */ (element.shadowRoot);
  if (scope.place && !Object.keys(memory.edits ?? {}).length) scope.place.memory.moves = null; // all are answered
  const language = document.documentElement.lang;
  const parcel = { ...view, version: language + JSON.stringify(view.data), language, words: wordsInUse() };
  const takeDown = show(scope, mount, parcel, send && ((message) => memory.send(message)));
  memory.inner = { name, takeDown };
  signal.addEventListener("abort", takeDown);
}
