import { h, setText } from "../common/dom.js";
import { createTransport } from "../common/transport.js";
import { t } from "../common/words.js";
import { chooser } from "./chooser.js";
import { codePanel } from "./code.js";
import { deliveredPanel, fidelityBadge } from "./delivered.js";
import { differ, differencePanel } from "./difference.js";
import { createEditor } from "./editor.js";
import { keepFitted } from "./fit.js";
import { followPanel } from "./follow.js";
import { countersPanel, sizePanel } from "./gauges.js";
import { createStage, slideTo } from "./stage.js";
import { State } from "./state.js";
import { samePlace, together } from "./timeline.js";
import { troublePanel } from "./trouble.js";

/** @typedef {import("./types.js").Run} Run */
/** @typedef {import("./types.js").Show} Show */
/** @typedef {import("../common/host.js").Host} Host */

const ROWS = 4; // of tiles, on a stage that has the screen to itself

/** @param {Show} run @param {Host} host */
export function mount(run, host) {
  playIn(host.root, run, host);
}

/**
 * Play a run, or two together. An edit goes to the host as `{change}`, spelled as in a link.
 * @param {HTMLElement} parent
 * @param {Show} run
 * @param {Host} host
 * @param {HTMLElement[]} [results] The page's own, which must stay in view with the stage.
 */
export function playIn(parent, run, host, results = []) {
  const { memory, send } = host;
  const runs = run.pinned ? [run.pinned, run] : [run];
  const { moments, beats, stops } = together(runs);
  /** @param {number} step Of the learner's own run. */
  const momentOf = (step) =>
    Math.max(
      0,
      moments.findIndex((moment) => moment.at(-1) === step),
    );
  const before = carryOn(run, host, momentOf);

  const editable =
    send && run.offers.length > 0 && Object.keys(run.chains).every((name) => !run.locked?.includes(name));
  const editor = editable ? createEditor(run, host) : null;
  const nameOf = (/** @type {number} */ side) => (run.pinned ? "AB"[side] : "");
  const sides = runs.map((each, side) =>
    createSide(each, ROWS / runs.length, each === run ? editor : null, nameOf(side)),
  );
  const follow = followPanel(run, host, (step) => transport.go(momentOf(step)));
  const scene = h(
    "div",
    { class: "pipeline scene" },
    follow.ring,
    ...sides.map((side) => side.element),
    editor?.sheet ?? null,
  );

  const wants = (/** @type {string} */ name) => run.panels.includes(name) || null;
  const choices = run.choices && send ? chooser(run.choices, host) : null;
  const trouble = wants("trouble") && run.trouble && troublePanel(run.trouble, host);
  const toEnd = () => transport.go(moments.length - 1, false);
  const delivered = wants("output") && runs.map((each, side) => deliveredPanel(each, toEnd, nameOf(side)));
  const code = wants("code") && codePanel(run);
  const gauges = [
    wants("counters") && run.counters.length > 0 ? countersPanel(run) : null,
    wants("size") && sizePanel(run),
  ].filter((panel) => panel !== null);

  const transport = createTransport(
    {
      last: moments.length - 1,
      picture: scene,
      stops: { label: t("Next batch"), steps: stops },
      dwell: (moment) => beats[moment],
      draw(moment, milliseconds) {
        for (const [index, side] of sides.entries()) side.draw(moments[moment][index], milliseconds);
        drawResults(sides.map((side) => side.state));
        const { state } = sides[sides.length - 1];
        for (const panel of [choices, code, ...gauges]) panel?.draw(state);
        memory.place = { run, step: state.step, follow: memory.follow };
      },
    },
    host,
  );
  host.signal.addEventListener("abort", () => (memory.place.follow = memory.follow));

  const numbers =
    gauges.length > 0 &&
    h(
      "details",
      { class: "numbers", open: !run.folded },
      h("summary", {}, t("Counters")),
      h("div", {}, ...gauges.map((panel) => panel.element)),
    );
  const outcomes = h("div", { class: "outcomes" }, ...(delivered ?? []).map((panel) => panel.element));
  const verdicts = runs.map((each, side) => fidelity(each, nameOf(side), !delivered, Boolean(wants("remarks"))));
  const explain = h(
    "div",
    { class: "explain" },
    run.pinned ? differencePanel(run.pinned, run, ["A", "B"]) : before && changePanel(before, run, host),
    Boolean(run.pinned) && h("div", { class: "who" }, t("The rest is about run B.")),
    trouble?.element ?? null,
    delivered && follow.element,
    code?.element ?? null,
  );
  const whole = h(
    "div",
    { class: `pipeline whole${run.pinned ? " comparing" : ""}` },
    h("div", { class: "watch" }, transport.element, choices?.element ?? null, scene, outcomes),
    explain,
    results.length > 0 && h("div", { class: "outcomes" }, ...results),
    h("div", { class: "small-print" }, ...verdicts, numbers),
  );
  whole.classList.toggle("mistaken", Boolean(trouble) && run.trouble?.from_step === 0);
  parent.append(whole);

  /** @param {() => void} measure */
  function atItsFullest(measure) {
    const states = sides.map((side) => side.state);
    drawResults(runs.map((each) => State.atEnd(each)));
    outcomes.style.minHeight = "";
    measure();
    outcomes.style.minHeight = `${outcomes.offsetHeight}px`; // so that nothing below it jumps from step to step
    drawResults(states);
  }

  /** @param {State[]} states */
  function drawResults(states) {
    for (const [side, state] of states.entries()) delivered?.[side].draw(state);
    trouble?.draw(states[states.length - 1]);
  }

  keepFitted(whole, atItsFullest, host);
  for (const side of sides) slideTo(side.stage, side.state, false);
  editor?.reopen();
  showChoice(host, transport.go, momentOf(run.steps.length - 1));
}

/**
 * One run's stage and sentence.
 * @param {Run} run
 * @param {number} rows
 * @param {import("./stage.js").Editor | null} editor
 * @param {string} name
 */
function createSide(run, rows, editor, name) {
  const state = new State(run);
  const stage = createStage(run, rows, editor);
  const narration = h("p", { class: "narration", role: "status", "data-side": name || null });
  return {
    element: h("div", { class: "side" }, stage.element, narration),
    stage: stage.element,
    state,
    /** @param {number} step @param {number} milliseconds */
    draw(step, milliseconds) {
      if (step === state.step) return;
      state.seek(step);
      stage.draw(state, milliseconds);
      setText(narration, state.now.say);
    },
  };
}

/**
 * After a change of settings, keep the learner's place and record. Return the run to compare with, if there is one.
 * @param {Show} run
 * @param {Host} host
 * @param {(step: number) => number} momentOf
 * @returns {Run | null}
 */
function carryOn(run, { memory, fresh }, momentOf) {
  const last = memory.place;
  if (!fresh) return memory.before ?? null;
  const continues = Boolean(run.family) && last?.run.family === run.family;
  memory.before = continues && differ(last.run, run) ? last.run : null;
  if (continues || memory.choseAt !== undefined) memory.follow ??= last?.follow;
  if (continues && memory.step === 0) memory.step = momentOf(samePlace(last.run, last.step, run));
  return memory.before;
}

/** @param {Run} before @param {Run} run @param {Host} host */
function changePanel(before, run, { memory }) {
  const close = () => {
    memory.before = null;
    panel.remove();
  };
  const panel = differencePanel(
    before,
    run,
    [t("Before"), t("After")],
    h("button", { class: "button", "aria-label": t("Close"), onclick: close }, "×"),
  );
  return panel;
}

/** @param {Run} run @param {string} name @param {boolean} withBadge @param {boolean} withRemarks */
function fidelity(run, name, withBadge, withRemarks) {
  const sentences = [run.fidelity[1], ...(withRemarks ? run.remarks : [])].filter(Boolean);
  const said = sentences.map((text) => h("p", {}, name ? t("{name}: {what}", { name, what: text }) : text));
  return h("div", { class: "verdict" }, withBadge && fidelityBadge(run), ...said);
}

/**
 * The view is rebuilt after each of the scheduler's choices, so let that move be seen.
 * @param {Host} host
 * @param {(step: number, moving?: boolean) => void} go
 * @param {number} last
 */
function showChoice({ memory }, go, last) {
  if (memory.choseAt === undefined) return;
  go(memory.choseAt, false);
  go(last);
  memory.choseAt = memory.moves ? last : undefined;
}
