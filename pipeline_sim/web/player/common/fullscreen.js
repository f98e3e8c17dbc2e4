import { iconButton } from "./dom.js";
import { t } from "./words.js";

const USES_ARROWS = "input:not(.scrub), select, textarea, [tabindex='0']";

/** @param {HTMLElement} element */
export function toggleFullScreen(element) {
  return element.matches(":fullscreen") ? document.exitFullscreen() : element.requestFullscreen?.();
}

/**
 * Make the button, which stays hidden where the browser allows no full screen.
 * @param {() => void} toggle
 * @param {string} [key] The key that does the same, for the tooltip.
 */
export function fullScreenButton(toggle, key) {
  const button = iconButton("expand", t("Full screen"), toggle, key);
  button.addEventListener("click", () => button.blur()); // or Space would press it again, and not play
  button.hidden = !document.fullscreenEnabled;
  return button;
}

/**
 * Act on a clicker's keys, and the left and right arrows, while presenting. At other times they are needed to scroll the page.
 * @param {() => boolean} presenting
 * @param {(by: number) => void} turn Gets -1 for back and 1 for forward.
 * @param {AddEventListenerOptions} options
 */
export function onClicker(presenting, turn, options) {
  /** @param {KeyboardEvent} event */
  const listener = (event) => {
    const by = { PageUp: -1, PageDown: 1, ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || event.defaultPrevented || event.altKey || event.metaKey || !presenting()) return;
    const [focused] = event.composedPath();
    if (event.key.startsWith("Arrow") && focused instanceof Element && focused.matches(USES_ARROWS)) return;
    event.preventDefault();
    turn(by);
  };
  document.addEventListener("keydown", listener, options);
}
