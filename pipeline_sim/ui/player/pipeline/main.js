import { h, setText } from "../common/dom.js";
import { createTransport } from "../common/transport.js";
import { t } from "../common/words.js";
import { chooser } from "./chooser.js";
import { codePanel } from "./code.js";
import { followPanel } from "./follow.js";
import { countersPanel, sizePanel } from "./gauges.js";
import { outputPanel } from "./output.js";
import { createStage } from "./stage.js";
import { State } from "./state.js";
import { pictureStyles } from "./tiles.js";
import { troublePanel } from "./trouble.js";

const NOTABLE_BEATS = 2.6;

/**
 * Play a run of the pipeline.
 * @param {import("./types.js").Run} run
 * @param {import("../common/host.js").Host} host
 */
export function mount(run, host) {
  const wants = (/** @type {string} */ name) => run.panels.includes(name) || null;
  const state = new State(run.steps);
  const stage = createStage(run);
  const narration = h("p", { class: "narration", role: "status" });
  const follow = followPanel(run, host, (step) => transport.go(step));
  const scene = h(
    "div",
    { class: `pipeline scene${run.pictures.length ? "" : " text"}` },
    pictureStyles(run),
    follow.ring,
    stage.element,
    narration,
  );
  const trouble = wants("trouble") && run.trouble && troublePanel(run.trouble, host);
  const output = wants("output") && outputPanel(run);
  const code = wants("code") && codePanel(run);
  const gauges = [wants("counters") && countersPanel(run), wants("size") && sizePanel(run)].filter(
    (panel) => panel !== null,
  );
  const panels = [trouble, output, code, ...gauges].filter((panel) => panel !== null);

  const transport = createTransport(
    {
      last: run.steps.length - 1,
      picture: scene,
      stops: { label: t("Next batch"), steps: run.deliveries },
      dwell: (step) => (run.steps[step].notable ? NOTABLE_BEATS : 1),
      draw(step, milliseconds) {
        state.seek(step);
        stage.draw(state, milliseconds);
        setText(narration, run.steps[step].say);
        for (const panel of panels) panel.draw(state);
      },
    },
    host,
  );

  const numbers = gauges.length > 0 && h("div", { class: "numbers" }, ...gauges.map((panel) => panel.element));
  host.root.append(
    h(
      "div",
      { class: `pipeline whole${run.pictures.length ? "" : " text"}` },
      transport.element,
      run.choices && host.send && chooser(run, run.choices, host),
      scene,
      trouble?.element ?? null,
      verdict(run, Boolean(wants("remarks"))),
      output && follow.element,
      output?.element ?? null,
      (code || numbers) && h("div", { class: "details" }, code?.element ?? null, numbers),
    ),
  );
  showChoice(host, transport.go);
}

/** @param {import("./types.js").Run} run @param {boolean} withRemarks */
function verdict({ order, remarks, scenario, records }, withRemarks) {
  const label = h("b", { class: order.exact ? "exact" : "possible" }, `${order.exact ? "=" : "≈"} ${order.verdict}`);
  const lines = withRemarks ? remarks.map((remark) => h("p", {}, remark)) : [];
  const legend = [
    scenario.reads_files &&
      records[0] &&
      t("{tag} is short for the reader's key, {key}.", { tag: records[0].tag, key: records[0].key }),
    scenario.num_epochs !== 1 && t("Small numbers are epochs."),
  ];
  const key = h("span", {}, legend.filter(Boolean).join(" "));
  return h("div", { class: "verdict" }, h("p", {}, h("span", {}, label, " ", order.reason), key), ...lines);
}

/**
 * The view is rebuilt after each of the learner's choices, so let that move be seen, and keep the keyboard's place.
 * @param {import("../common/host.js").Host} host
 * @param {(step: number, moving?: boolean) => void} go
 */
function showChoice({ memory, root }, go) {
  const { chose, step } = memory;
  if (!chose) return;
  memory.chose = null;
  go(chose.step, false);
  go(step);
  /** @type {HTMLElement | null} */ (root.querySelector(`[data-choice="${chose.pressed}"]`))?.focus({
    preventScroll: true,
  });
}
