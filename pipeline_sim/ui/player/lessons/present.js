import { fullScreenButton, onClicker } from "../common/fullscreen.js";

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

  /** @param {number} by */
  function turn(by) {
    if (by < 0) send?.(asking ? back : { lesson, part });
    else if (asking) send?.({ lesson, part, guess: 0 });
    else presentBench();
  }
  onClicker(presenting, turn, { capture: true, signal }); // captured, or the stage behind would step too

  return fullScreenButton(toggle);
}

/** Hand the screen to the bench, if it is one that can be stepped through. */
function presentBench() {
  const hosts = [...document.querySelectorAll("[class*=st-key-bench-] *")];
  const view = hosts.map((host) => host.shadowRoot?.querySelector(".view:has(.transport)")).find(Boolean);
  return view ? view.requestFullscreen() : document.exitFullscreen();
}
