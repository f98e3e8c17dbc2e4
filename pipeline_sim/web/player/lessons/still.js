import { h } from "../common/dom.js";
import { keepFitted } from "../stage/fit.js";
import { createStage } from "../stage/stage.js";
import { State } from "../stage/state.js";

const ROWS = 4; // of tiles. With fewer, records lose their tags
const SHARE_OF_SCREEN = 0.32;

/**
 * A question's pipeline before anything has moved: the stage itself, or a row of boxes.
 * @param {import("./types.js").Still} still
 * @param {import("../common/host.js").Host} host
 */
export function stillPicture({ caption, run, follow, boxes = [] }, host) {
  const figure = h("figure", { class: "still" }, caption !== "" && h("figcaption", { class: "aside" }, caption));
  if (!run) {
    figure.append(h("div", { class: "stage sketch" }, ...boxes.map(sketched)));
    return figure;
  }
  const [stage, state] = [createStage(run, ROWS, null), new State(run)];
  state.seek(0);
  stage.draw(state, 0);
  const around = figure.appendChild(h("div", {}, stage.element));
  figure.querySelector(`[data-record="${follow}"]`)?.classList.add("followed");
  keepFitted(around, (measure) => measure(), host, SHARE_OF_SCREEN);
  return figure;
}

/** @param {import("./types.js").Box} box @param {number} index */
function sketched({ title, detail, strips }, index) {
  const drawn = strips.map((colours) =>
    h("div", {}, ...colours.map((fill) => h("i", { style: `background: ${fill}` }))),
  );
  return h(
    "div",
    { class: index ? "station" : "station source" },
    h("div", { class: "heading" }, h("b", { class: "title" }, title)),
    h(
      "div",
      { class: "box" },
      strips.length > 0 && h("div", { class: "strips" }, ...drawn),
      h("span", { class: strips.length ? "aside" : "detail" }, detail || (strips.length ? "" : "?")),
    ),
  );
}
