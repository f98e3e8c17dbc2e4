// The course: its contents, or a card beside its bench. See web/pages/lessons.py.
import { h } from "../common/dom.js";
import { problemNotice } from "../common/form.js";
import { frameOf } from "../common/inner.js";
import { editorOf } from "../common/links.js";
import { drawBench } from "./bench.js";
import { drawCard } from "./card.js";
import { drawContents } from "./contents.js";
import { debrief } from "./debrief.js";
import { showTop } from "./prose.js";

/** @typedef {import("../common/host.js").Host} Host */
/** @typedef {import("./types.js").Page} Page */

/** @param {Page} page @param {Host} host */
export function mount(page, host) {
  drawPage(page, host);
}

/** @param {Page} page @param {Host} host */
export function drawPage(page, host) {
  const frame = frameOf(host, () =>
    h("div", { class: "course" }, ...["problems", "asked", "bench", "told"].map((name) => h("div", { class: name }))),
  );
  const [problems, asked, bench, told] = /** @type {HTMLElement[]} */ ([...frame.children]);
  const edit = editorOf(page.link, page.edits, host);
  /** @param {import("./types.js").Place} there */
  function go(there) {
    host.memory.edits = {};
    host.open?.(linkTo(there, page));
  }
  frame.classList.toggle("running", Boolean(page.bench));
  problems.replaceChildren(...page.problems.map((problem) => problemNotice(problem, edit)));
  told.replaceChildren(...(page.debrief ? [debrief(page.debrief, go)] : []));
  asked.replaceChildren();
  if (page.contents) drawContents(page.contents, { ...host, root: asked, send: go });
  if (page.card) drawCard(page.card, asked, !page.saved, { ...host, send: go });
  if (host.fresh) showTop(host.root);
  drawBench(page, bench, edit, host);
}

/**
 * Return the link to a place in the course, with its bench as the lesson sets it.
 * @param {import("./types.js").Place} there
 * @param {Page} page
 */
function linkTo(there, { link, card }) {
  const stays = Boolean(card) && there.lesson === card?.lesson && there.part === card?.part;
  const { v, lang, homework, hide } = link;
  // From the run to the answer and back, the bench stays as the learner has it. Hidden controls belong to one part.
  const kept = stays && "guess" in there && "guess" in link ? link : { v, lang, homework, hide: stays && hide };
  const given = Object.entries({ ...kept, watching: false, ...there }).filter(([, value]) => value || value === 0);
  return Object.fromEntries(given.map(([name, value]) => [name, String(value)]));
}
