import { h, setText } from "../common/dom.js";
import { t } from "../common/words.js";
import { createFlights } from "./flights.js";
import { createPart, setTone } from "./parts.js";
import { pictureStyles, tiled } from "./tiles.js";

/** @typedef {import("./types.js").Station} Station */
/** @typedef {{heading: (station: Station, words: HTMLElement[]) => HTMLElement, adder: (station: Station) => HTMLElement | null}} Editor */

/**
 * The stations in a row. Those with lanes stand one lane under another.
 * @param {import("./types.js").Run} run
 * @param {number} height How many rows of tiles there is room for.
 * @param {Editor | null} editor
 */
export function createStage(run, height, editor) {
  const { fill, fly } = createFlights(run, () => element);
  /** @type {import("./types.js").Panel[]} */
  const panels = [];

  /** @param {Station} station @param {number} rows */
  function build(station, rows) {
    const panel = createStation(station, { run, height: rows, rows, fill, compared: height < 4 }, editor);
    panels.push(panel);
    return panel.element;
  }

  const blocks = inBlocks(run.stations).map((block) => {
    if (block[0].lane === null) return build(block[0], height);
    const lanes = [...Map.groupBy(block, (station) => station.lane ?? 0)];
    const rows = Math.max(1, Math.floor(height / lanes.length));
    const drawn = lanes.map(([lane, stations]) =>
      h(
        "div",
        { class: "lane" },
        Boolean(run.lanes[lane]) && h("div", { class: "lane-name" }, run.lanes[lane]),
        ...stations.map((station) => build(station, rows)),
      ),
    );
    return h("div", { class: `lanes${rows < 2 ? " thin" : ""}` }, ...drawn);
  });
  const element = h(
    "div",
    { ...tiled(run, `stage${height < 4 ? " half" : ""}`), role: "group", "aria-label": t("The pipeline") },
    pictureStyles(run),
    ...blocks,
  );

  /** @param {import("./state.js").State} state @param {number} milliseconds */
  function draw(state, milliseconds) {
    fly(state, milliseconds);
    for (const panel of panels) panel.draw(state);
    slideTo(element, state, milliseconds > 0);
  }

  return { element, draw };
}

/**
 * On a phone, bring the station that acts onto the screen.
 * @param {HTMLElement} stage
 * @param {import("./state.js").State} state
 * @param {boolean} smoothly
 */
export function slideTo(stage, { now }, smoothly) {
  if (!stage.classList.contains("slides")) return;
  const changed = Object.keys(now.facts).find((name) => name.startsWith("state:"));
  const actor = now.actor || changed?.slice("state:".length);
  const acting = stage.querySelector(`[data-station="${actor}"], [data-actor="${actor}"]`);
  const station = (stage.querySelector(".contents.latest") ?? acting)?.closest(".station");
  if (!station) return;
  const [inner, outer] = [station, stage].map((each) => each.getBoundingClientRect());
  if (outer.left <= inner.left && inner.right <= outer.right) return;
  const left = stage.scrollLeft + inner.left + inner.width / 2 - outer.left - outer.width / 2;
  stage.scrollTo({ left, behavior: smoothly ? "smooth" : "instant" });
}

/** @param {Station[]} stations */
function inBlocks(stations) {
  /** @type {Station[][]} */
  const blocks = [];
  for (const station of stations) {
    const last = blocks.at(-1);
    if (last && station.lane !== null && last[0].lane !== null) last.push(station);
    else blocks.push([station]);
  }
  return blocks;
}

/**
 * @param {Station} station
 * @param {import("./parts.js").Scene} scene
 * @param {Editor | null} editor
 * @returns {import("./types.js").Panel}
 */
function createStation(station, scene, editor) {
  const { key, kind, title, detail, hint, count } = station;
  const parts = station.parts.map((part) => createPart(part, scene));
  const words = [h("b", {}, title), h("span", {}, detail)];
  const name =
    station.call && editor
      ? editor.heading(station, words)
      : h("div", { class: "title", title: hint || null }, ...words);
  const size = h("div", { class: "size" });
  const element = h(
    "div",
    { class: `station ${kind}${scene.run.offers.length ? " op" : ""}`, "data-station": key },
    title !== "" && h("div", { class: "heading" }, editor?.adder(station) ?? null, name),
    h("div", { class: "box" }, ...parts.map((part) => part.element), count && size),
  );
  return {
    element,
    draw(state) {
      for (const part of parts) part.draw(state);
      setTone(element, state.facts[`station:${key}`] ?? "");
      if (!count) return;
      const [held, capacity] = [state.count(count[0]), count[1]];
      setText(size, held > capacity ? `${capacity}/${capacity} +${held - capacity}` : `${held}/${capacity}`);
    },
  };
}
