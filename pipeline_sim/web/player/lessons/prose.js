import { h, icon } from "../common/dom.js";
import { t } from "../common/words.js";

/** @typedef {import("./types.js").Line} Line */

/** @param {Line} spans */
export function line(spans) {
  return spans.map(([text, code, strong]) => {
    const node = code ? h("code", {}, text) : text;
    return strong ? h("strong", {}, node) : node;
  });
}

/** @param {Line[]} lines */
export function paragraphs(lines) {
  return lines.map((spans) => h("p", {}, ...line(spans)));
}

/**
 * Code, with an element for each line, so that one that has to wrap can hang.
 * @param {string} code
 */
export function listing(code) {
  return code ? h("pre", {}, ...code.split("\n").map((text) => h("span", {}, `${text}\n`))) : null;
}

/** @param {string} summary @param {import("../common/dom.js").Child[]} children */
export function fold(summary, ...children) {
  return h("details", {}, h("summary", {}, summary), ...children);
}

/**
 * One-line definitions: the new ones in view, and the rest folded away.
 * @param {import("./types.js").Term[]} terms
 */
export function glossary(terms = []) {
  const [fresh, known] = [true, false].map((wanted) =>
    terms
      .filter((term) => term.fresh === wanted)
      .map(({ name, means }) => h("div", {}, h("dt", {}, ...line(name)), " ", h("dd", {}, ...line(means)))),
  );
  return h(
    "div",
    { class: "glossary", hidden: !terms.length },
    fresh.length > 0 && h("dl", {}, ...fresh),
    known.length > 0 && fold(fresh.length ? t("More words used here") : t("Words used here"), h("dl", {}, ...known)),
  );
}

/** @param {string} label @param {() => void} onclick */
export function onward(label, onclick) {
  return h("button", { class: "button primary onward", onclick }, label, icon("forward"));
}

/** Scroll the page to its top, after a move to another place in the course. @param {HTMLElement} root */
export function showTop(root) {
  for (const each of [root, document.querySelector("[data-testid=stMain]") ?? window]) each.scrollTo(0, 0);
}
