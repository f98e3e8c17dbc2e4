// Sizes a stage to its room: tiles give way first, then the type, and only then does the row wrap.

const SMALLEST_TYPE = 13.5; // pixels. The smallest words are 0.82 of this
const [LARGEST_TILE, SMALLEST_TILE, WRAPPED_TILE] = [3.9, 1.85, 2.2]; // em
const NOTCHES = 31;

/**
 * Keep a stage fitted, as the page or the full screen changes its size.
 * @param {HTMLElement} stage
 * @param {() => number} room The height that it may have, in pixels.
 * @param {import("../common/host.js").Host} host
 */
export function keepFitted(stage, room, { memory, signal }) {
  const around = /** @type {HTMLElement} */ (stage.parentElement);
  let type = memory.typeSize ?? 16;
  let fitted = "";

  /** @param {number} notch From 0, the largest, to NOTCHES. */
  function size(notch) {
    const part = notch / NOTCHES;
    const tile = LARGEST_TILE * type + (SMALLEST_TILE * SMALLEST_TYPE - LARGEST_TILE * type) * part;
    stage.style.setProperty("--tile", `${Math.round(tile)}px`);
    stage.style.setProperty("--room-for-text", String(4 - 2.3 * part));
    stage.style.fontSize = `${Math.max(SMALLEST_TYPE, Math.min(type, tile / 2.5))}px`;
  }

  const tooWide = () => stage.scrollWidth > stage.clientWidth + 1;

  /**
   * Return the first notch that fits, or else the last, and leave the stage at it. Each try lays the whole stage out.
   * @param {number} height
   * @param {number[]} likely These are tried first.
   */
  function bisect(height, likely) {
    let [low, high] = [0, NOTCHES];
    while (low < high) {
      const notch = likely.find((each) => low <= each && each < high) ?? (low + high) >> 1;
      size(notch);
      if (!tooWide() && stage.offsetHeight <= height) high = notch;
      else low = notch + 1;
    }
    size(low);
    return low;
  }

  /** @param {number} height @param {number} [last] A changed setting seldom changes the notch by much. */
  function search(height, last) {
    stage.classList.remove("wrapped");
    const notch = bisect(height, last === undefined ? [NOTCHES - 1] : [last - 1, last, last - 2, last + 1]);
    if (!tooWide()) return notch;
    stage.classList.add("wrapped");
    const narrow = around.clientWidth < 40 * SMALLEST_TYPE;
    if (narrow) stage.style.setProperty("--tile", `${WRAPPED_TILE * SMALLEST_TYPE}px`);
    if (!narrow || tooWide()) bisect(height, []);
    return undefined;
  }

  function fit() {
    const height = room();
    type = memory.typeSize = Number.parseFloat(getComputedStyle(around).fontSize);
    const situation = `${around.clientWidth} ${type} ${height}`;
    if (situation === fitted || !around.clientWidth) return;
    fitted = situation;
    memory.notch = search(height, memory.notch);
    around.classList.toggle("tall", stage.offsetHeight > 1.25 * height && stage.offsetHeight > innerHeight / 2);
  }

  size(Math.max(0, (memory.notch ?? NOTCHES) - 1)); // the first try, so that measuring the room costs no layout of its own

  // Sizing inside the observer's own call would count as a loop, so only the width of a bare rule is observed.
  const rule = stage.insertAdjacentElement("beforebegin", document.createElement("i"));
  const observer = new ResizeObserver(fit);
  if (rule) observer.observe(rule);
  addEventListener("resize", fit, { signal });
  signal.addEventListener("abort", () => observer.disconnect());
  fit();
}
