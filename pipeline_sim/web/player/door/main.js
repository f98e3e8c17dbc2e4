// The front door: see web/pages/door.py.
import { h, icon, prefersStill, setText } from "../common/dom.js";
import { pageLink } from "../common/links.js";
import { t } from "../common/words.js";
import { accuracyPanel } from "./accuracy.js";
import { createScene } from "./scene.js";

/** @typedef {import("../common/host.js").Host} Host */
/** @typedef {import("./types.js").Door} Door */

const FIRST_STOP = 1;
const FIRST_DELIVERED = 8; // pictures, so that even a still first screen has one in every station
const [STEP_MS, REST_MS] = [260, 2500];

/** @param {Door} door @param {Host} host */
export function mount(door, host) {
  const { memory, signal } = host;
  const { stops } = door;
  memory.door ??= { stop: FIRST_STOP, playing: !prefersStill() };
  const chosen = memory.door;
  const accuracy = accuracyPanel(door);
  let scene = createScene(door, stops[chosen.stop], FIRST_DELIVERED);
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  /** @param {number} stop */
  function choose(stop) {
    const old = scene;
    scene = createScene(door, stops[stop], old.delivered());
    old.element.replaceWith(scene.element);
    chosen.stop = stop;
    describe();
  }

  function describe() {
    const { level } = stops[chosen.stop];
    setText(value, String(level));
    slider.ariaValueText = String(level);
    slider.style.setProperty("--filled", `${(100 * chosen.stop) / (stops.length - 1)}%`);
    accuracy.draw(chosen.stop);
  }

  /** @param {boolean} playing */
  function play(playing) {
    clearTimeout(timer);
    chosen.playing = playing;
    button.replaceChildren(icon(playing ? "pause" : "play"));
    button.title = button.ariaLabel = playing ? t("Pause") : t("Play");
    if (playing) timer = setTimeout(advance, STEP_MS);
  }

  function advance() {
    const more = scene.advance(prefersStill() ? 0 : 1.4 * STEP_MS);
    timer = setTimeout(advance, more ? STEP_MS : REST_MS);
  }

  const value = h("b");
  const slider = h("input", { type: "range", id: "level", min: 0, max: stops.length - 1, value: chosen.stop });
  slider.addEventListener("input", () => choose(slider.valueAsNumber));
  const button = h("button", { class: "button play-pause", onclick: () => play(!chosen.playing) });
  const sentence = h(
    "p",
    { class: "sentence" },
    t("A shuffle buffer holds some pictures and hands them out at random, so it can only mix the ones that it holds."),
  );
  const control = h(
    "div",
    { class: "control" },
    button,
    h("label", { for: "level" }, h("code", {}, "min_after_dequeue"), " = ", value),
    slider,
    h("span", { class: "hint" }, t("Drag to keep more pictures in the buffer")),
  );
  const show = h("div", { class: "show" }, scene.element, accuracy.element);
  host.root.append(h("div", { class: "door" }, sentence, control, show, onward(door, host)));
  describe();
  play(chosen.playing);
  signal.addEventListener("abort", () => clearTimeout(timer));
}

/** @param {Door} door @param {Host} host */
function onward({ places, tools }, host) {
  const cards = places.map((place) => {
    const card = pageLink(place, host);
    card.replaceChildren(h("b", {}, place.label, icon("forward")), h("span", {}, place.hint ?? ""));
    return card;
  });
  return h(
    "nav",
    { "aria-label": t("Pages") },
    h("div", { class: "cards" }, ...cards),
    h("p", {}, t("For your own data:"), ...tools.map((tool) => pageLink(tool, host))),
  );
}
