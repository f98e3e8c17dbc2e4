import { fullScreenButton, onClicker, toggleFullScreen } from "../common/fullscreen.js";
import { onKeys } from "../common/keys.js";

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
  const present = () => {
    page.style.setProperty("--paper", getComputedStyle(root).backgroundColor);
    return toggleFullScreen(page);
  };
  onKeys({ f: (event) => event.repeat || present() }, signal);
  root.append(fullScreenButton(present, "F"));

  const enlarge = () =>
    page.style.setProperty("--enlarged", String(Math.max(1, Math.min(innerWidth / WIDTH, innerHeight / HEIGHT))));
  enlarge();
  addEventListener("resize", enlarge, { signal });

  const presenting = () => document.fullscreenElement === page;
  onClicker(presenting, (by) => send?.(by), { signal });
}
