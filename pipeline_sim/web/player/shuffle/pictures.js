import { h } from "../common/dom.js";
import { fullScreenButton, onClicker, toggleFullScreen } from "../common/fullscreen.js";
import { t } from "../common/words.js";
import { drawPlots } from "./plots.js";

/** @typedef {{verdict: string, heading: string, reasons: string, setUp: string, fidelity: string}} Card */
/** @typedef {{title: string, keys: [string, string][]}} Legend A key is a name and its colour. */
/** @typedef {{name: string, explanation: string, legend: Legend, plots: import("./plots.js").Plot[]}} Picture */

/**
 * The lab as a file holds it: both verdicts, and one kind of picture at a time. A step is a kind.
 * @param {{about: string, cards: Card[], pictures: Picture[]}} data
 * @param {import("../common/host.js").Host} host
 */
export function mount({ about, cards, pictures }, { root, memory, signal }) {
  const frame = h("div", { class: "picture" });
  const buttons = pictures.map(({ name }, step) => h("button", { class: "button", onclick: () => show(step) }, name));

  /** @param {number} step */
  function show(step) {
    if (!pictures[step]) return;
    memory.step = step;
    for (const [index, button] of buttons.entries()) button.ariaPressed = String(index === step);
    const { explanation, legend, plots } = pictures[step];
    const keys = legend.keys.map(([name, colour]) => h("span", {}, h("i", { style: `background: ${colour}` }), name));
    const listed = keys.length > 0 && h("p", { class: "legend" }, h("b", {}, legend.title), ...keys);
    frame.replaceChildren(h("div", {}, h("p", {}, explanation), listed), drawPlots(plots));
  }

  const verdicts = cards.map(({ verdict, heading, reasons, setUp, fidelity }) =>
    h(
      "section",
      { class: verdict },
      h("h2", {}, heading),
      h("p", {}, reasons),
      h("p", {}, ...emphasised(setUp)),
      h("small", {}, fidelity),
    ),
  );
  const present = fullScreenButton(() => toggleFullScreen(root));
  root.append(
    h(
      "div",
      { class: "lab" },
      h("p", {}, ...emphasised(about)),
      h("div", { class: "verdicts" }, ...verdicts),
      h("div", { class: "kinds" }, ...buttons, present),
      frame,
      h("small", {}, t("Other settings, advice and training need the live app.")),
    ),
  );
  onClicker(
    () => root.matches(":fullscreen"),
    (by) => show(memory.step + by),
    { signal },
  );
  show(memory.step);
}

/** @param {string} text With its figures between pairs of stars. */
function emphasised(text) {
  return text.split("**").map((piece, index) => (index % 2 ? h("b", {}, piece) : piece));
}
