// What a part runs, with its controls. See web/lessons/benches.py.
import { h } from "../common/dom.js";
import { controlBox, problemNotice } from "../common/form.js";
import { showInner } from "../common/inner.js";
import { pageLink } from "../common/links.js";
import { t } from "../common/words.js";
import { drawPlots } from "../shuffle/plots.js";
import { line, listing } from "./prose.js";
import { table } from "./table.js";

/** @typedef {import("./types.js").Bench} Bench */
/** @typedef {import("../common/form.js").Edit} Edit */
/** @typedef {import("../common/host.js").Host} Host */

/** @param {import("./types.js").Page} page @param {HTMLElement} parent @param {Edit} edit @param {Host} host */
export function drawBench({ bench, card, saved }, parent, edit, host) {
  if (!parent.firstChild) parent.append(h("div", { class: "lesson" }), h("div"), h("div", { class: "lesson" }));
  const [above, middle, below] = parent.children;
  parent.hidden = !bench;
  parent.dataset.part = `${card?.lesson} ${card?.part}`;
  above.replaceChildren(...(bench ? before(bench, edit, host) : []).flatMap((part) => part || []));
  below.replaceChildren(...(bench ? after(bench, host) : []).flatMap((part) => part || []));
  const view = bench?.view;
  /** @param {any} message A change of settings from the stage, or the step that was picked among the ways to feed. */
  const send = (message) => edit(view?.picks?.[message] ?? message.change);
  showInner(middle, view, parent.dataset.part, { ...host, send: saved ? null : send });
}

/** @param {Bench} bench @param {Edit} edit @param {Host} host */
function before({ watch, needsApp, changed, controls, failure, console: printed }, edit, host) {
  const aside = needsApp ? h("span", { class: "nudge" }, ` ${t("Changing the settings needs the live app.")}`) : null;
  return [
    watch && h("p", {}, h("b", {}, t("See for yourself:")), " ", ...line(watch), aside),
    changed && h("div", {}, h("b", {}, t("Changed before saving")), listing(changed)),
    controls && controlsRow(controls, edit, host),
    failure && problemNotice({ text: failure, way_out: null }, edit),
    printed && h("div", {}, h("b", {}, t("What the programmer sees")), listing(printed)),
  ];
}

/** @param {Bench} bench @param {Host} host */
function after({ plots, classes = [], code = "", notes = [], link, table: rows = [] }, host) {
  const swatches = classes.flatMap(([name, colour]) => [h("span", { style: `color: ${colour}` }, " ■ "), name]);
  return [
    plots && drawPlots(plots),
    plots && h("p", {}, h("b", {}, t("Class")), ...swatches),
    listing(code),
    ...notes.map((note) => h("p", { class: "note" }, note)),
    link && h("p", { class: "elsewhere" }, pageLink(link, host)),
    rows.length > 0 && table(rows),
  ];
}

/** @param {NonNullable<Bench["controls"]>} controls @param {Edit} edit @param {Host} host */
function controlsRow({ boxes, onStage, undo }, edit, { memory, open }) {
  const drawn = boxes.map((control) => {
    const box = controlBox(control, (value) => edit({ [control.name]: value }));
    box.querySelector("input, select")?.toggleAttribute("disabled", control.idle);
    return box;
  });
  function onclick() {
    memory.edits = {};
    if (undo) open?.(undo);
  }
  return h(
    "div",
    { class: "settings-row" },
    onStage && h("span", { class: "note" }, t("Click an op to change or move it, or + to add one.")),
    ...drawn,
    h(
      "button",
      { class: "button", "aria-disabled": String(!undo), "data-focus": "undo", onclick },
      t("Undo my changes"),
    ),
  );
}
