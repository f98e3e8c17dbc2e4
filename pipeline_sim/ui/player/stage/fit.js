// Sizes a stage to its room: tiles give way first, then the type, and only then does the row wrap.

const SMALLEST_TYPE = 13.5; // pixels. The smallest words are 0.82 of this
const [LARGEST_TILE, SMALLEST_TILE, WRAPPED_TILE] = [3.9, 1.85, 2.3]; // em
const NOTCHES = 31;

/**
 * Keep a stage fitted, as the page or the full screen changes its size.
 * @param {HTMLElement} stage
 * @param {() => number} room The height that it may have, in pixels.
 * @param {AbortSignal} signal
 */
export function keepFitted(stage, room, signal) {
  let fitted = "";

  function fit() {
    const around = /** @type {HTMLElement} */ (stage.parentElement);
    const [type, height] = [Number.parseFloat(getComputedStyle(around).fontSize), room()];
    const situation = `${around.clientWidth} ${type} ${height}`;
    if (situation === fitted || !around.clientWidth) return;
    fitted = situation;

    /** @param {number} notch From 0, the largest, to NOTCHES. */
    const size = (notch) => {
      const part = notch / NOTCHES;
      const tile = LARGEST_TILE * type + (SMALLEST_TILE * SMALLEST_TYPE - LARGEST_TILE * type) * part;
      stage.style.setProperty("--tile", `${Math.round(tile)}px`);
      stage.style.setProperty("--room-for-text", String(4 - 2.3 * part));
      stage.style.fontSize = `${Math.max(SMALLEST_TYPE, Math.min(type, tile / 2.5))}px`;
    };
    const tooWide = () => stage.scrollWidth > stage.clientWidth + 1;

    stage.classList.remove("wrapped");
    size(NOTCHES);
    if (tooWide()) {
      stage.classList.add("wrapped");
      if (around.clientWidth < 40 * SMALLEST_TYPE) {
        stage.style.setProperty("--tile", `${WRAPPED_TILE * SMALLEST_TYPE}px`);
        if (!tooWide()) return;
      }
    }
    let [low, high] = [0, NOTCHES];
    while (low < high) {
      const middle = (low + high) >> 1;
      size(middle);
      if (tooWide() || stage.offsetHeight > height) low = middle + 1;
      else high = middle;
    }
    size(low);
    around.classList.toggle("tall", stage.offsetHeight > 1.25 * height && stage.offsetHeight > innerHeight / 2);
  }

  // Sizing inside the observer's own call would count as a loop, so only the width of a bare rule is observed.
  const rule = stage.insertAdjacentElement("beforebegin", document.createElement("i"));
  const observer = new ResizeObserver(fit);
  if (rule) observer.observe(rule);
  addEventListener("resize", fit, { signal });
  signal.addEventListener("abort", () => observer.disconnect());
  fit();
}
