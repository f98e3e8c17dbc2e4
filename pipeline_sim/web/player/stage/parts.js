// What a station can be made of.
import { h, setText } from "../common/dom.js";
import { shelf } from "./shelf.js";
import { rows, tray } from "./trays.js";

/** @typedef {import("./types.js").Panel} Panel */

/**
 * @typedef {object} Scene What a part knows of the stage around it.
 * @property {import("./types.js").Run} run
 * @property {number} height How many rows of tiles the station has room for.
 * @property {boolean} compared Whether it shares the screen with another stage.
 * @property {number} rows How many this part may use.
 * @property {(contents: HTMLElement, holds: (state: import("./state.js").State) => number[]) => void} fill Keeps a tray filled.
 */

/** @param {import("./types.js").Part} part @param {Scene} scene @returns {Panel} */
export function createPart(part, scene) {
  switch (part.type) {
    case "shelf":
      return shelf(part, scene);
    case "tray":
      return tray(part, scene);
    case "rows":
      return rows(part, scene);
    case "badge":
      return badge(part);
    case "note":
      return note(part);
    case "gauge":
      return gauge(part);
    case "crew":
      return crew(part, scene);
  }
}

/** Set an attribute only if it differs, which spares the browser some styling. @param {HTMLElement} element @param {string} tone */
export function setTone(element, tone) {
  if (element.dataset.tone !== tone) element.dataset.tone = tone;
}

/** @param {import("./types.js").Badge} part @returns {Panel} */
function badge({ actor }) {
  const element = h("div", { class: "badge", "data-actor": actor });
  return {
    element,
    draw(state) {
      const [tone, words] = state.facts[`state:${actor}`] ?? ["idle", ""];
      setTone(element, tone || (state.now.actor === actor ? "moving" : ""));
      setText(element, words.replace(/(?<=[a-z])(?=[A-Z])/g, "\u200b")); // an error's name may break between its words
    },
  };
}

/** @param {import("./types.js").Note} part @returns {Panel} */
function note({ text, fact }) {
  const words = h("span", {}, text);
  const element = h("div", { class: fact ? "note aside" : "who" }, words);
  return {
    element,
    draw(state) {
      const [tone, said] = state.facts[fact] ?? ["", text];
      setTone(element, tone);
      setText(words, said);
    },
  };
}

/** A level is drawn on a gauge, not on the slots, since it protects no record in particular. @param {import("./types.js").Gauge} part @returns {Panel} */
function gauge({ place, capacity, top, level, level_name }) {
  const fill = h("div", { class: "fill" });
  const limit = h("div", { class: "limit" }, `${top} ${capacity}`);
  const floor = h("div", { class: "level" }, `${level_name} ${level}`);
  const bar = h(
    "div",
    { class: `bar${capacity <= 32 ? " ticked" : ""}` },
    fill,
    level !== null && h("div", { class: "line" }),
  );
  const style = `--level: ${(100 * (level ?? 0)) / capacity}%; --capacity: ${capacity}`;
  return {
    element: h("div", { class: "gauge", style }, limit, bar, level !== null && floor),
    draw(state) {
      fill.style.transform = `scaleX(${Math.min(1, state.count(place) / capacity)})`;
      setTone(limit, state.facts[`${place}:top`] ? "wait" : "");
      setTone(floor, state.facts[`${place}:level`] ? "wait" : "");
    },
  };
}

/** @param {import("./types.js").Crew} part @param {Scene} scene @returns {Panel} */
function crew({ members }, scene) {
  const stacks =
    members.length > 4
      ? Math.ceil(members.length / (2 * Math.max(1, scene.rows)))
      : Math.ceil(members.length / Math.max(2, scene.rows));
  const each = Math.max(1, Math.floor((scene.rows * stacks) / members.length));
  const parts = members.map(([, own]) => own.map((part) => createPart(part, { ...scene, rows: Math.min(2, each) })));
  const elements = members.map(([title], index) => {
    const [badges, trays] = [true, false].map((wanted) =>
      parts[index].map((part) => part.element).filter((element) => element.matches(".badge") === wanted),
    );
    const about = h("div", { class: "about" }, title !== "" && h("div", { class: "who" }, title), ...badges);
    return h("div", { class: "member" }, about, h("div", { class: "holds" }, ...trays));
  });
  const crowding = each < 2 ? " crowd" : " roomy";
  return {
    element: h("div", { class: `crew${crowding}`, style: `--stacks: ${stacks}` }, ...elements),
    draw(state) {
      for (const part of parts.flat()) part.draw(state);
    },
  };
}
