import { h, setText } from "../common/dom.js";
import { createTransport } from "../common/transport.js";
import { t } from "../common/words.js";
import { chooser } from "./chooser.js";
import { codePanel } from "./code.js";
import { mainSettings } from "./controls.js";
import { deliveredPanel } from "./delivered.js";
import { differ, differencePanel } from "./difference.js";
import { createEditor } from "./editor.js";
import { keepFitted } from "./fit.js";
import { followPanel } from "./follow.js";
import { countersPanel, sizePanel } from "./gauges.js";
import { createStage } from "./stage.js";
import { State } from "./state.js";
import { samePlace, together } from "./timeline.js";
import { troublePanel } from "./trouble.js";

/** @typedef {import("./types.js").Run} Run */
/** @typedef {import("./types.js").Show} Show */
/** @typedef {import("../common/host.js").Host} Host */

const ROWS = 4; // of tiles, on a stage that has the screen to itself
const PAGE_AROUND = 345; // pixels of a page's height that its header, the buttons and the sentence need

/**
 * Play a run, or two together.
 * @param {Show} run
 * @param {Host} host
 */
export function mount(run, host) {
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
  const sides = runs.map((each, side) =>
    createSide(each, ROWS / runs.length, each === run ? editor : null, run.pinned ? "AB"[side] : ""),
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
  const choices = run.choices && send && !run.pinned ? chooser(run.choices, host) : null;
  const trouble = wants("trouble") && run.trouble && troublePanel(run.trouble, host);
  const toEnd = () => transport.go(moments.length - 1, false);
  const delivered =
    wants("output") &&
    runs.map((each, side) => deliveredPanel(each, each === run ? toEnd : null, run.pinned ? "AB"[side] : ""));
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
        for (const [index, side] of sides.entries()) {
          side.draw(moments[moment][index], milliseconds);
          delivered?.[index].draw(side.state);
        }
        const { state } = sides[sides.length - 1];
        for (const panel of [choices, trouble, code, ...gauges]) panel?.draw(state);
        memory.place = { run, step: state.step, follow: memory.follow };
      },
    },
    host,
  );
  host.signal.addEventListener("abort", () => (memory.place.follow = memory.follow));

  const above = [
    transport.element,
    send && mainSettings(run, send),
    choices?.element,
    Boolean(run.notice) && h("p", { class: "notice", role: "alert" }, run.notice ?? ""),
  ];
  const beside = [
    run.pinned ? differencePanel(run.pinned, run, ["A", "B"]) : before && changePanel(before, run, host),
    trouble?.element,
  ];
  const numbers =
    gauges.length > 0 &&
    h(
      "details",
      { class: "numbers", open: !run.folded },
      h("summary", {}, t("Counters")),
      h("div", {}, ...gauges.map((panel) => panel.element)),
    );
  const record = delivered && h("div", { class: "record" }, ...delivered.map((panel) => panel.element));
  if (run.positions) record?.prepend(follow.element);
  else record?.append(follow.element);
  const details = [record, code?.element ?? null];
  if (!run.code.download) details.reverse(); // the learner's own lines belong next to the stage
  const below = [fidelity(run, Boolean(wants("remarks"))), h("div", { class: "details" }, ...details), numbers];
  host.root.append(
    h(
      "div",
      { class: `pipeline whole${run.pinned ? " comparing" : ""}` },
      ...[...above, scene, ...beside, ...below].map((child) => child ?? null),
    ),
  );

  function room() {
    const others = [...above, ...beside, ...sides.map((side) => side.narration)].reduce(
      (sum, each) => sum + (each instanceof HTMLElement && each.offsetHeight ? each.offsetHeight + 10 : 0),
      0,
    );
    const full = innerHeight - others - 2.2 * Number.parseFloat(getComputedStyle(host.root).fontSize);
    return (
      (host.root.matches(":fullscreen")
        ? full
        : Math.min(
            480,
            Math.max(
              before ? 240 : 300,
              innerHeight -
                PAGE_AROUND -
                (before ? 150 : 0) -
                (choices ? 55 : 0) -
                (run.trouble?.from_step === 0 ? 110 : 0),
            ),
          )) / runs.length
    );
  }
  for (const side of sides) keepFitted(side.stage, room, host);
  editor?.reopen();
  showChoice(host, transport.go);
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
    narration,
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
  if (continues || memory.choseAt !== undefined) memory.follow ??= last.follow;
  if (continues && memory.step === 0 && memory.choseAt === undefined)
    memory.step = momentOf(samePlace(last.run, last.step, run));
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

/** @param {Run} run @param {boolean} withRemarks */
function fidelity({ exact, fidelity: [verdict, reason], remarks }, withRemarks) {
  const hint = exact && t("With these settings, the real library gives these very batches.");
  const label = h("b", { class: exact ? "exact" : "possible", title: hint }, `${exact ? "=" : "≈"} ${verdict}`);
  return h(
    "div",
    { class: "verdict" },
    h("p", {}, label, " ", reason),
    ...(withRemarks ? remarks : []).map((remark) => h("p", {}, remark)),
  );
}

/**
 * The view is rebuilt after each of the scheduler's choices, so let that move be seen.
 * @param {Host} host
 * @param {(step: number, moving?: boolean) => void} go
 */
function showChoice({ memory }, go) {
  const { choseAt, step } = memory;
  if (choseAt === undefined) return;
  memory.choseAt = undefined;
  go(choseAt, false);
  go(step);
}
