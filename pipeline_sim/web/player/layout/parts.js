import { h, setText } from "../common/dom.js";
import { t } from "../common/words.js";
import { bracketed } from "./tensor.js";

/** @typedef {import("../common/dom.js").Child} Child */
/** @typedef {{name: string, imports: string, code: string, variable: string, shape: number[], dtype: string, preview: string, narration: string}} Step */

/**
 * A drawing with a title above it, and perhaps a shape beside the title.
 * @param {string} kind
 * @param {string} title
 * @param {string} aside
 * @param {Child[]} contents
 */
export function figure(kind, title, aside, ...contents) {
  const caption = h("figcaption", {}, h("b", {}, title), aside && h("code", {}, aside));
  return h("figure", { class: kind }, caption, ...contents);
}

export function arrow() {
  return h("span", { class: "arrow", "aria-hidden": "true" }, "→");
}

export function createNarration() {
  return h("p", { class: "narration", role: "status" });
}

/** A step's code, and the shape, dtype and first values of what it gives. */
export function createCodePanel() {
  const imports = h("code", { class: "imports" });
  const [code, variable, shape, dtype, preview] = ["code", "b", "b", "b", "code"].map((tag) =>
    document.createElement(tag),
  );
  const facts = h(
    "div",
    { class: "facts" },
    variable,
    h("span", { class: "shape" }, t("shape"), " ", shape),
    h("span", { class: "dtype" }, "dtype ", dtype),
  );
  const result = h("div", { class: "result" }, facts, preview);
  /** @param {Step} step */
  function show(step) {
    setText(imports, step.imports);
    setText(code, step.code);
    setText(variable, step.variable);
    setText(shape, bracketed(step.shape));
    setText(dtype, step.dtype);
    setText(preview, step.preview);
  }
  return { element: h("div", { class: "code-panel" }, h("div", { class: "source" }, imports, code), result), show };
}

/**
 * The steps by name, in titled groups, each a button that goes there. Only the current group is unfolded.
 * @param {{title: string, steps: {name: string}[]}[]} groups
 * @param {(step: number) => void} go
 */
export function createChapters(groups, go) {
  /** @type {HTMLElement[]} */
  const buttons = [];
  const chapters = groups.map(({ title, steps }) => {
    const first = buttons.length;
    buttons.push(...steps.map(({ name }, at) => h("button", { onclick: () => go(first + at) }, name)));
    const opener = h("button", { class: "title", onclick: () => go(first) }, title);
    return h("div", { role: "group", "aria-label": title }, opener, h("div", {}, ...buttons.slice(first)));
  });
  return { element: h("div", { class: "chapters" }, ...chapters), show: markCurrent(buttons) };
}

/** @param {HTMLElement[]} buttons */
export function markCurrent(buttons) {
  return (/** @type {number} */ current) => {
    buttons.forEach((button, index) => {
      button.ariaCurrent = index === current ? "true" : null;
    });
  };
}

/** A line that says what is being pointed at. */
export function createReadout() {
  return h("p", { class: "readout", "aria-live": "polite" });
}
