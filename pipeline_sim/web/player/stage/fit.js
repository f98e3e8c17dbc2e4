// Keeps the result in view. Tiles give way first, then the stage's type, then its row wraps. In full screen, where a
// clicker can't scroll, the whole player then shrinks.

const SMALLEST_TYPE = 13.5; // pixels. The smallest words are 0.82 of this
const [LARGEST_TILE, SMALLEST_TILE] = [3.9, 1.85]; // em
const NOTCHES = 31;
const ZOOMS = [1, 0.93, 0.86, 0.8, 0.74, 0.68, 0.62, 0.56, 0.5];
const [RESULT, EXPLANATION] = [".scene, .outcomes, .numbers[open]", ".difference, .mistaken .trouble"];
const [PHONE, ROOM_FOR_CODE] = [34, 70]; // widths, in em
const [LEAST_HEIGHT, MOST_HEIGHT, LOWEST_TOP] = [250, 480, 280]; // pixels, on a page that scrolls

/**
 * @param {HTMLElement} whole The player.
 * @param {(measure: () => void) => void} atItsFullest Calls `measure` while the panels hold all that they ever will.
 * @param {import("../common/host.js").Host} host
 * @param {number} [share] For a picture that stands still: how much of the screen's height it may have.
 */
export function keepFitted(whole, atItsFullest, { memory, signal }, share) {
  const stages = /** @type {HTMLElement[]} */ ([...whole.querySelectorAll(".stage")]);
  const zoomOf = () => Number(whole.style.zoom || 1);
  let [type, fitted] = [16, ""];

  /** @param {HTMLElement} stage @param {number} notch From 0, the largest, to NOTCHES. */
  function size(stage, notch) {
    const part = notch / NOTCHES;
    const tile = LARGEST_TILE * type + (SMALLEST_TILE * SMALLEST_TYPE - LARGEST_TILE * type) * part;
    stage.style.setProperty("--tile", `${Math.round(tile)}px`);
    stage.style.setProperty("--room-for-text", String(4 - 2.3 * part));
    stage.style.fontSize = `${Math.max(SMALLEST_TYPE, Math.min(type, tile / 2.5))}px`;
  }

  /** @param {HTMLElement} stage */
  const tooWide = (stage) => stage.scrollWidth > stage.clientWidth + 1;

  /**
   * Leave a stage at the first notch that fits, or else the last. Each try lays it out, and a changed setting seldom
   * changes the notch by much, so those near the last one are tried first.
   * @param {HTMLElement} stage
   * @param {number} height
   */
  function bisect(stage, height) {
    const likely = [-1, 0, -2, 1].map((by) => memory.notch + by);
    let [low, high] = [0, NOTCHES];
    while (low < high) {
      const notch = likely.find((each) => low <= each && each < high) ?? (low + high) >> 1;
      size(stage, notch);
      if (!tooWide(stage) && stage.offsetHeight <= height) high = notch;
      else low = notch + 1;
    }
    size(stage, low);
    memory.notch = low;
  }

  /** Return how far below the player's top some parts end, in the screen's pixels. @param {string} parts */
  function reach(parts) {
    const bottoms = [...whole.querySelectorAll(parts)].map((part) => part.getBoundingClientRect().bottom);
    return Math.max(...bottoms) - whole.getBoundingClientRect().top;
  }

  /** Choose the layout, with the stages at their smallest. @param {boolean} presenting */
  function arrange(presenting) {
    const width = whole.clientWidth / type;
    const slides = width < PHONE && !presenting && !share; // a phone shows a stretch of the row: see stage.js
    for (const stage of stages) {
      stage.classList.remove("wrapped");
      stage.classList.toggle("slides", slides);
      stage.toggleAttribute("tabindex", false);
      if (slides) stage.tabIndex = 0;
      size(stage, slides ? NOTCHES - 3 : NOTCHES);
    }
    const mayStandBeside = whole.querySelector(".explain > .code") && width >= (presenting ? 0.8 : 1) * ROOM_FOR_CODE;
    whole.classList.toggle("beside", Boolean(mayStandBeside));
    if (stages.some(tooWide)) whole.classList.remove("beside");
    for (const stage of stages) stage.classList.toggle("wrapped", !slides && tooWide(stage));
    return slides;
  }

  /** @param {boolean} presenting */
  function search(presenting) {
    const top = topOnPage(whole);
    const room = innerHeight - (presenting ? top : Math.min(top, LOWEST_TOP)) - 8;
    for (const zoom of presenting ? ZOOMS : [1]) {
      whole.style.zoom = zoom === 1 ? "" : String(zoom);
      if (arrange(presenting)) return;
      if (reach(`${RESULT}, ${EXPLANATION}`) <= room) break;
    }
    const result = whole.matches(".beside") ? RESULT : `${RESULT}, ${EXPLANATION}`;
    const spare = Math.max(0, room - reach(result)) / zoomOf() / stages.length;
    for (const stage of stages) {
      const height = stage.offsetHeight + spare;
      if (share) bisect(stage, share * innerHeight);
      else bisect(stage, presenting ? height : Math.min(MOST_HEIGHT, Math.max(LEAST_HEIGHT / stages.length, height)));
    }
  }

  function fit() {
    const presenting = Boolean(document.fullscreenElement);
    type = Number.parseFloat(getComputedStyle(whole).fontSize);
    const situation = [rule.clientWidth, innerHeight, type, presenting, Math.round(topOnPage(whole))].join();
    if (situation === fitted || !rule.clientWidth) return;
    fitted = situation;
    atItsFullest(() => search(presenting));
  }

  // Sizing inside the observer's own call would count as a loop, so only the width of a bare rule is observed.
  const rule = document.createElement("i");
  rule.className = "rule";
  whole.before(rule);
  const observer = new ResizeObserver(fit);
  observer.observe(rule);
  addEventListener("resize", fit, { signal });
  document.addEventListener("fullscreenchange", fit, { signal });
  const refit = () => {
    fitted = "";
    fit();
  };
  document.fonts.addEventListener("loadingdone", refit, { signal });
  const settled = setTimeout(fit, 300); // the host's own parts may arrive later, and push the player down
  signal.addEventListener("abort", () => {
    observer.disconnect();
    clearTimeout(settled);
  });
  fit();
}

/** Return how far down the screen an element is when nothing is scrolled. @param {Element} element */
function topOnPage(element) {
  let top = element.getBoundingClientRect().top;
  /** @type {Node | null} */
  let node = element;
  while (node && !(node instanceof Element && node.matches(":fullscreen"))) {
    node = node instanceof ShadowRoot ? node.host : node.parentNode;
    if (node instanceof Element) top += node.scrollTop;
  }
  return top;
}
