import { h, icon } from "../common/dom.js";
import { onKeys } from "../common/keys.js";
import { t } from "../common/words.js";

// The least room, in pixels, that the verdicts and a row of charts need. The page is enlarged until they fill the screen.
const WIDTH = 880;
const HEIGHT = 600;

/**
 * A button that shows the lab in full screen, where a clicker goes through its pictures.
 * @param {unknown} _data
 * @param {import("../common/host.js").Host} host
 */
export function mount(_data, { root, signal, send }) {
  const page = document.querySelector("[data-testid=stMain]");
  if (!(page instanceof HTMLElement) || !document.fullscreenEnabled) return;
  const label = t("Full screen");
  const present = () => {
    if (document.fullscreenElement) return document.exitFullscreen();
    page.style.setProperty("--paper", getComputedStyle(root).backgroundColor);
    return page.requestFullscreen();
  };
  onKeys({ f: (event) => event.repeat || present() }, signal);
  root.append(
    h("button", { class: "button", "aria-label": label, title: `${label} (F)`, onclick: present }, icon("expand")),
  );

  const enlarge = () =>
    page.style.setProperty("--enlarged", String(Math.max(1, Math.min(innerWidth / WIDTH, innerHeight / HEIGHT))));
  enlarge();
  addEventListener("resize", enlarge, { signal });

  // Outside full screen these keys are needed to scroll the page.
  /** @param {KeyboardEvent} event */
  function onClicker(event) {
    const by = { PageUp: -1, PageDown: 1 }[event.key];
    if (!by || document.fullscreenElement !== page) return;
    event.preventDefault();
    send?.(by);
  }
  document.addEventListener("keydown", onClicker, { signal });
}
