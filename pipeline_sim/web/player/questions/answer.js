import { h, icon } from "../common/dom.js";
import { pageLink } from "../common/links.js";
import { t } from "../common/words.js";
import { deliveredPanel } from "../stage/delivered.js";
import { playIn } from "../stage/main.js";
import { State } from "../stage/state.js";
import { pictureStyles } from "../stage/tiles.js";
import { ownLink } from "./links.js";

/** @typedef {import("./types.js").Page & import("./types.js").Answer} Answer */
/** @typedef {import("../common/host.js").Host} Host */

/** @param {HTMLElement} parent @param {Answer} page @param {Host} host */
export function showAnswer(parent, page, host) {
  const { question, cause, messages, before, after, fixed, pictures, listing, fixes, changes } = page;
  const heading = h("h2", { tabindex: -1, "data-focus": "question" }, question);
  const said = messages.map((message) => h("samp", {}, message));
  const words = h("div", { class: "words" }, ways(page, host), heading, h("p", {}, cause), ...said);
  const inView = after ? 1 : fixes.length; // the others go below the run, which needs the room
  const fix = h(
    "div",
    { class: "fixes" },
    ...fixLines(fixes.slice(0, inView), true),
    changes.length > 0 && changedCode(changes),
  );
  parent.append(h("div", { class: before ? "answer" : "answer alone" }, words, fix));
  if (pictures && listing) parent.append(picturePair(pictures), changedCode(listing));
  if (before) {
    const results = [result(before, false, page, host), ...(after ? [result(after, true, page, host)] : [])];
    // The run is only for watching here, so the stage gets no way to edit it.
    playIn(parent, { ...((fixed && after) || before), locked: Object.keys(before.chains) }, host, results);
  }
  if (fixes.length > inView) parent.append(h("div", { class: "fixes" }, ...fixLines(fixes.slice(inView), false)));
  if (host.memory.question === question) return;
  // The link that led here has gone, and may have been far down the list.
  heading.focus({ preventScroll: true });
  parent.scrollIntoView({ block: "start" });
}

/** Back to the list, over to another library or cause, and on to the whole page. @param {Answer} page @param {Host} host */
function ways({ link, library, libraries, symptom, onward }, host) {
  const { question, library: _library, fixed: _fixed, ...list } = link;
  const tabs = Object.entries(libraries).map(([name, title]) =>
    name === library ? h("b", {}, title) : ownLink({ ...list, question, library: name }, host, title),
  );
  return h(
    "nav",
    { "aria-label": t("Questions") },
    ownLink(list, host, icon("back"), t("All questions")),
    tabs.length > 0 && h("span", { class: "tabs" }, ...tabs),
    symptom ? ownLink({ ...list, search: "", symptom }, host, t("Other possible causes")) : null,
    onward ? pageLink(onward, host) : null,
  );
}

/** @param {Answer["fixes"]} fixes @param {boolean} first Whether these start with the first fix. */
function fixLines(fixes, first) {
  return fixes.map(({ action, detail, library }, index) => {
    const plain = first && index === 0 ? t("Fix: {remedy}", { remedy: action }) : t("Or: {fix}", { fix: action });
    const lead = library ? t("{name}: {what}", { name: library, what: action }) : plain;
    return h("div", {}, h("b", {}, lead), " ", h("span", {}, detail));
  });
}

/** @param {import("./types.js").Changes} changes */
function changedCode(changes) {
  const tags = /** @type {const} */ ({ "-": "del", "+": "ins", " ": "span" });
  return h("code", { class: "changed" }, ...changes.map(([mark, code]) => h(tags[mark], {}, code)));
}

/**
 * All that a run delivers, with a button that puts it on the stage.
 * @param {import("../stage/types.js").Run} run
 * @param {boolean} isAfter
 * @param {Answer} page
 * @param {Host} host
 */
function result(run, isAfter, { link, after, fixed }, { open }) {
  const panel = deliveredPanel(run, () => {});
  panel.draw(State.atEnd(run));
  const message = run.trouble && !run.trouble.ends_normally ? run.trouble.console.at(-1) : null;
  const shown = isAfter === fixed;
  const watch = h(
    "button",
    {
      class: "button",
      "aria-pressed": String(shown),
      "data-focus": String(isAfter),
      onclick: () => open?.({ ...link, fixed: String(isAfter) }),
    },
    shown ? t("On the stage") : t("Watch this run"),
  );
  const title = after ? (isAfter ? t("After the fix") : t("Before the fix")) : t("Delivered");
  return h(
    "section",
    { class: `result ${after ? (isAfter ? "after" : "before") : ""}` },
    pictureStyles(run),
    h(
      "header",
      {},
      h("h3", {}, title),
      h("p", {}, [run.verdict, run.trouble?.symptom].join(" ")),
      after ? watch : null,
    ),
    panel.element,
    message ? h("samp", { title: message }, message) : null,
  );
}

/** @param {string[][]} pictures */
function picturePair(pictures) {
  const sides = [t("Before the fix"), t("After the fix")].map((title, side) =>
    h(
      "section",
      { class: `result ${side ? "after" : "before"}` },
      h("header", {}, h("h3", {}, title)),
      h("div", { class: "pictures" }, ...pictures[side].map((src) => h("img", { src, alt: title }))),
    ),
  );
  return h("div", { class: "outcomes" }, ...sides);
}
