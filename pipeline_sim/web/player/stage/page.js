// The stage with all its settings: see web/pages/pipeline.py.
import { keepInAddress } from "../common/address.js";
import { h, icon } from "../common/dom.js";
import { controlBox, formGroup, formItem, problemNotice } from "../common/form.js";
import { editorOf, pageLink } from "../common/links.js";
import { t } from "../common/words.js";
import { playIn } from "./main.js";

/** @typedef {import("../common/host.js").Host} Host */
/** @typedef {import("../common/form.js").Edit} Edit */
/** @typedef {import("./types.js").Page} Page */

/** @param {Page} page @param {Host} host */
export function mount(page, host) {
  const { memory } = host;
  const send = editorOf(page.run ? page.link : { ...page.link, ...place(page, host) }, page.edits, host);
  if (!Object.keys(memory.edits).length) memory.moves = null;
  memory.settingsOf = { ...memory.settingsOf, [page.settings.library]: page.settings };
  // Without a parameter, going back to step 0 would leave the bare address, which is another page.
  if (Object.keys(page.settings).length === 1) keepInAddress("library", () => page.settings.library, host, "once");

  const settings = allSettings(page, send, host);
  const problems = page.problems.map((problem) => problemNotice(problem, send));
  const player = h("div", { class: "player" }, page.symptom && symptomPanel(page.symptom, host), ...problems);
  const links = h(
    "p",
    { class: "onward" },
    ...page.links.map((link) => h("span", {}, pageLink(link, host), " ", link.hint ?? null)),
  );
  const body = h("div", { class: "body" }, player, settings.panel);
  host.root.append(h("div", { class: "page" }, bar(page, send, settings.button, host), body, links));
  settings.restore();
  if (page.run) playIn(player, page.run, { ...host, send: ({ change }) => send(change) });
}

/** With no run to play, the link's step and followed record wait for the edit that mends it. @param {Page} page @param {Host} host */
function place({ start }, { memory }) {
  memory.place = null;
  return Object.fromEntries(Object.entries(start).map(([name, number]) => [name, String(number)]));
}

/** The few controls that are always at hand. @param {Page} page @param {Edit} edit @param {HTMLElement | false} more @param {Host} host */
function bar(page, edit, more, host) {
  const main = page.form.filter(({ title }) => !title).flatMap(({ items }) => items);
  const compare = h(
    "button",
    {
      class: "button",
      "data-focus": "compare",
      title: !page.comparing && t("Pin this run as A, then change something, and play both together."),
      onclick: () => edit({ compare: String(!page.comparing) }),
    },
    icon("compare"),
    page.comparing ? t("Stop comparing") : t("Compare"),
  );
  return h(
    "div",
    { class: "settings-bar" },
    page.library && libraries(page, page.library, host),
    page.examples &&
      h(
        "div",
        { class: "examples" },
        controlBox(page.examples, (preset) => edit({ preset })),
      ),
    h("div", { class: "main-settings" }, ...main.map((item) => formItem(item, edit))),
    h("div", { class: "bar-buttons" }, more, page.comparing !== null && compare),
  );
}

/** Each library keeps its settings for the learner's return. @param {Page} page @param {import("../common/form.js").Control} control @param {Host} host */
function libraries({ kept, introduction }, { label, options, value }, { memory, open }) {
  const buttons = Object.entries(options ?? {}).map(([library, title]) => {
    const onclick = () => {
      memory.edits = {};
      open?.({ library, ...memory.settingsOf[library], ...kept });
    };
    const pressed = String(library === value);
    return h("button", { class: "button", "aria-pressed": pressed, "data-focus": library, onclick }, title);
  });
  return h(
    "div",
    { class: "libraries" },
    h("span", {}, introduction),
    h("div", { role: "group", "aria-label": label }, ...buttons),
  );
}

/** The rest of the settings, beside the stage so that their effect can be seen. @param {Page} page @param {Edit} edit @param {Host} host */
function allSettings({ form, run }, edit, { memory }) {
  const groups = form.filter(({ title }) => title);
  const panel = h("section", { class: "all-settings", "aria-label": t("More settings") });
  const button = h("button", { class: "button", "data-focus": "more" }, icon("sliders"), t("More settings"));

  /** @param {boolean} open */
  function show(open) {
    [button.ariaExpanded, panel.hidden] = [String(open), !open || !groups.length];
    if (open && !panel.firstChild) panel.append(...groups.map((group) => formGroup(group, edit)));
    panel.scrollTop = memory.settingsScroll ?? 0;
  }

  button.addEventListener("click", () => {
    memory.settingsOpen = button.ariaExpanded === "false";
    show(memory.settingsOpen);
  });
  panel.addEventListener("scroll", () => {
    if (panel.offsetParent) memory.settingsScroll = panel.scrollTop;
  });
  return { panel, button: form.length > 0 && button, restore: () => show(memory.settingsOpen ?? !run) };
}

/** The mistakes that can cause the symptom that a link names. @param {NonNullable<Page["symptom"]>} symptom @param {Host} host */
function symptomPanel({ title, mistakes }, host) {
  const entries = mistakes.map(({ title, cause, fixes, link }) =>
    h(
      "details",
      { open: mistakes.length === 1 },
      h("summary", {}, title),
      h("p", {}, cause, " ", link && pageLink(link, host)),
      ...fixes.map((fix) => h("p", {}, fix)),
    ),
  );
  return h("section", { class: "symptom" }, h("h2", {}, title), ...entries);
}
