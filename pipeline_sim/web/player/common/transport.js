import { keepInAddress, SHARING } from "./address.js";
import { h, icon, iconButton, prefersStill, setText } from "./dom.js";
import { fullScreenButton, toggleFullScreen } from "./fullscreen.js";
import { onKeys } from "./keys.js";
import { savePicture } from "./snapshot.js";
import { t } from "./words.js";

const SPEEDS = [0.5, 1, 2, 4, 8, 16];
const STEP_MS = 750;
const SHORTEST_MS = 45;

/**
 * @typedef {object} Walk Something to step through.
 * @property {number} last The steps run from 0 to this.
 * @property {(step: number, milliseconds: number) => void} draw Show a step, moving there in this time (0: at once).
 * @property {HTMLElement} picture The part that "Save picture" saves.
 * @property {{label: string, steps: number[]}} [stops] Steps worth jumping to, in order, and the button's label.
 * @property {(step: number) => number} [dwell] How many beats a step deserves when playing. One if not given.
 * @property {number} [moveMs] How long a move takes at normal speed.
 */

/**
 * Make the controls and keys that step through a walk, and draw its current step.
 * @param {Walk} walk
 * @param {import("./host.js").Host} host
 */
export function createTransport(walk, host) {
  const { memory, signal } = host;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  keepInAddress("step", () => (memory.step ? String(memory.step) : null), host);

  /** @param {number} step @param {boolean} [moving] */
  function draw(step, moving = true) {
    memory.step = Math.max(0, Math.min(walk.last, step));
    walk.draw(memory.step, moving && !prefersStill() ? (walk.moveMs ?? 550) / memory.speed : 0);
    scrub.value = String(memory.step);
    setText(position, `${memory.step} / ${walk.last}`);
    for (const control of [restart, back]) control.ariaDisabled = String(memory.step === 0);
    for (const control of [forward, jump]) control.ariaDisabled = String(memory.step === walk.last);
  }

  /** @param {number} step @param {boolean} [moving] */
  function go(step, moving = true) {
    pause();
    if (Math.max(0, Math.min(walk.last, step)) !== memory.step) draw(step, moving);
  }

  function advance() {
    // Steps that are over within a few frames are passed together, and the time spent on drawing counts too.
    let step = memory.step;
    const start = performance.now();
    let stay = 0;
    while (stay < SHORTEST_MS && step < walk.last) {
      step++;
      stay += (STEP_MS * (walk.dwell?.(step) ?? 1)) / memory.speed;
    }
    draw(step);
    if (memory.step === walk.last) pause();
    else timer = setTimeout(advance, stay - (performance.now() - start));
  }

  function pause() {
    if (timer === undefined) return;
    clearTimeout(timer);
    timer = undefined;
    play.replaceChildren(icon("play"), t("Play"));
  }

  function toggle() {
    if (timer !== undefined || walk.last === 0) return pause();
    if (memory.step === walk.last) draw(0, false);
    play.replaceChildren(icon("pause"), t("Pause"));
    timer = setTimeout(advance, 0);
  }

  /** @param {number} by */
  function changeSpeed(by) {
    memory.speed = SPEEDS[SPEEDS.indexOf(memory.speed) + by] ?? memory.speed;
    speed.value = String(memory.speed);
  }

  const act = {
    restart: () => go(0, false),
    back: () => go(memory.step - 1),
    forward: () => go(memory.step + 1),
    jump: () => go(walk.stops?.steps.find((step) => step > memory.step) ?? walk.last),
    save: () => savePicture(host.root, walk.picture, `step-${memory.step}.png`),
    present: () => toggleFullScreen(host.root),
  };
  const restart = iconButton("restart", t("Restart"), act.restart, "Home");
  const back = iconButton("back", t("Step back"), act.back, "←");
  const forward = iconButton("forward", t("Step forward"), act.forward, "→");
  const play = h(
    "button",
    { class: "button primary play", title: t("Space bar"), onclick: toggle },
    icon("play"),
    t("Play"),
  );
  const jump = h(
    "button",
    { class: "button", title: "N", hidden: !walk.stops, onclick: act.jump },
    icon("jump"),
    walk.stops?.label ?? "",
  );
  const scrub = h("input", { class: "scrub", type: "range", min: 0, max: walk.last, "aria-label": t("Step") });
  scrub.addEventListener("input", () => go(scrub.valueAsNumber, false));
  const position = h("span", { class: "position" });
  const speeds = SPEEDS.map((value) => h("option", { value, selected: value === memory.speed }, `${value}×`));
  const speed = h("select", { class: "button", "aria-label": t("Speed"), title: `${t("Speed")} (− +)` }, ...speeds);
  speed.addEventListener("change", () => (memory.speed = Number(speed.value)));
  const present = fullScreenButton(act.present, "F");

  onKeys(
    {
      Home: act.restart,
      ArrowLeft: act.back,
      PageUp: act.back,
      ArrowRight: act.forward,
      PageDown: act.forward,
      End: () => go(walk.last, false),
      " ": (event) => event.repeat || toggle(),
      n: act.jump,
      f: (event) => event.repeat || act.present(),
      "-": () => changeSpeed(-1),
      "+": () => changeSpeed(1),
      "=": () => changeSpeed(1),
    },
    signal,
  );
  signal.addEventListener("abort", pause);
  addEventListener(SHARING, pause, { signal });
  play.ariaDisabled = String(walk.last === 0);

  const element = h(
    "div",
    { class: "transport", role: "group", "aria-label": t("Step controls") },
    h("div", { class: "moves" }, restart, back, play, forward, jump),
    h(
      "div",
      { class: "seek" },
      scrub,
      position,
      speed,
      iconButton("camera", t("Save picture"), act.save, "PNG"),
      present,
    ),
  );
  draw(memory.step, false);
  return { element, go };
}
