import { h } from "../common/dom.js";
import { t } from "../common/words.js";

/**
 * A mistake from both sides, with its fix.
 * @param {NonNullable<import("./types.js").Run["trouble"]>} trouble
 * @param {import("../common/host.js").Host} host
 * @returns {import("./types.js").Panel}
 */
export function troublePanel({ symptom, ends_normally, console: messages, findings }, host) {
  const said = messages.length
    ? messages.map((line) => h("samp", { class: ends_normally && "normal" }, line))
    : [h("p", { class: "aside" }, t("No message at all."))];
  if (ends_normally && messages.length)
    said.push(h("p", { class: "aside" }, t("Every run ends with this, and except catches it.")));
  const causes = findings.map(({ happened, remedy, fix }) => {
    const mend = () => host.send?.({ change: fix });
    const words = t("Fix: {remedy}", { remedy });
    return h(
      "div",
      {},
      h("p", {}, happened),
      host.send && fix ? h("button", { class: "button primary", onclick: mend }, words) : words,
    );
  });
  const element = h(
    "div",
    { class: "trouble" },
    h("div", {}, h("h2", {}, t("What the programmer sees")), h("p", {}, symptom), ...said),
    h("div", {}, h("h2", {}, t("What really happens")), ...causes),
  );
  const waitsForEnd = findings.every((finding) => finding.at_end);
  return {
    element,
    draw(state) {
      element.hidden = waitsForEnd && !state.facts.left_over;
    },
  };
}
