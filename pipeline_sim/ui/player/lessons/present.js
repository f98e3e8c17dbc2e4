import { h, icon } from "../common/dom.js";
import { t } from "../common/words.js";

/**
 * A button that puts the card on the projector, where a clicker goes from the question to its answer to the stage.
 * @param {import("./types.js").Card} card
 * @param {boolean} asking
 * @param {import("../common/host.js").Host} host
 */
export function presentButton({ lesson, part, back }, asking, { root, signal, send }) {
  // Not :fullscreen, which the card still matches once the stage has taken the screen from it.
  const presenting = () => /** @type {ShadowRoot} */ (root.getRootNode()).fullscreenElement === root;
  const toggle = () => (presenting() ? document.exitFullscreen() : root.requestFullscreen());

  /** @param {KeyboardEvent} event */
  function onClicker(event) {
    if (!presenting() || !["PageUp", "PageDown"].includes(event.key)) return;
    event.preventDefault(); // or the stage behind would step too
    if (event.key === "PageUp") send?.(asking ? back : { lesson, part });
    else if (asking) send?.({ lesson, part, guess: 0 });
    else presentBench();
  }
  document.addEventListener("keydown", onClicker, { capture: true, signal });

  const label = t("Full screen");
  const attributes = { class: "button", "aria-label": label, title: label, hidden: !document.fullscreenEnabled };
  return h("button", { ...attributes, onclick: toggle }, icon("expand"));
}

/** Hand the screen to the bench, if it is one that can be stepped through. */
function presentBench() {
  const hosts = [...document.querySelectorAll("[class*=st-key-bench-] *")];
  const view = hosts.map((host) => host.shadowRoot?.querySelector(".view:has(.transport)")).find(Boolean);
  return view ? view.requestFullscreen() : document.exitFullscreen();
}
