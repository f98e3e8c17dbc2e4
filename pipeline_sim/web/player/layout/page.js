// Bytes to picture with all its settings: see web/pages/layout.py.
import { h, icon } from "../common/dom.js";
import { formItem, problemNotice } from "../common/form.js";
import { frameOf, showInner } from "../common/inner.js";
import { editorOf } from "../common/links.js";
import { t } from "../common/words.js";

/** @typedef {import("../common/form.js").Item} Item */
/** @typedef {import("../common/form.js").Control} Control */
/** @typedef {import("../common/form.js").Edit} Edit */
/** @typedef {import("../common/host.js").Host} Host */

/**
 * @typedef {object} Page
 * @property {import("../common/links.js").Query} link
 * @property {import("../common/links.js").Query} edits
 * @property {import("../common/form.js").Problem[]} problems
 * @property {string} warning
 * @property {Control[]} tabs
 * @property {Item[]} source Which picture is shown.
 * @property {Item[]} steps The playground's.
 * @property {Item[]} packing
 * @property {boolean} download Whether the host can make one.
 * @property {import("../common/inner.js").Inner | null} view
 * @property {string[]} notes
 */

/** @param {Page} page @param {Host} host */
export function mount(page, host) {
  const frame = frameOf(host, () => h("div", { class: "picture-page" }, h("div"), h("div"), h("div")));
  const [above, middle, below] = frame.children;
  const edit = editorOf(page.link, page.edits, host);
  above.replaceChildren(
    ...settings(page, edit, host),
    ...page.problems.map((problem) => problemNotice(problem, edit)),
    ...(page.warning ? [h("p", { class: "notice warning" }, page.warning)] : []),
  );
  below.replaceChildren(...page.notes.map((note) => h("p", { class: "note" }, note)));
  showInner(middle, page.view, "", host);
}

/** On a phone the picture comes first, and the settings that are seldom changed are a tap away. @param {Page} page @param {Edit} edit @param {Host} host */
function settings({ tabs, source, steps, packing, download }, edit, { memory }) {
  const drawn = (/** @type {Item[]} */ items) => items.map((item) => formItem(item, edit));
  const more = h(
    "button",
    { class: "button more", "aria-expanded": String(Boolean(memory.more)), "aria-label": t("More settings") },
    icon("sliders"),
  );
  more.dataset.focus = "more";
  more.addEventListener("click", () => {
    memory.more = !memory.more;
    more.ariaExpanded = String(memory.more);
  });
  const save = h(
    "button",
    { class: "button", "data-focus": "download", onclick: () => edit({ download: "true" }) },
    t("Download as a TFRecord"),
  );
  return [
    h(
      "div",
      { class: "settings-row" },
      ...tabs.map((control) => tabRow(control, edit)),
      (source.length > 0 || packing.length > 0 || download) && more,
      h("div", { class: "settings-row seldom which" }, ...drawn(source)),
    ),
    h("div", { class: "settings-row steps" }, ...drawn(steps)),
    h("div", { class: "settings-row seldom" }, ...drawn(packing), download && save),
  ];
}

/** @param {Control} control @param {Edit} edit */
function tabRow({ name, label, options, value }, edit) {
  const buttons = Object.entries(options ?? {}).map(([option, title]) => {
    const state = { "aria-pressed": String(option === value), "data-focus": option };
    return h("button", { class: "button", ...state, onclick: () => edit({ [name]: option }) }, title);
  });
  return h("div", { class: "tabs", role: "group", "aria-label": label }, ...buttons);
}
