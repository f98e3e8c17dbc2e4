import { h } from "../common/dom.js";
import { t } from "../common/words.js";

/**
 * A mistake from both sides, with its fix.
 * @param {import("./types.js").Trouble} trouble
 * @param {import("../common/host.js").Host} host
 * @returns {import("./types.js").Panel}
 */
export function troublePanel({ symptom, ends_normally, console: messages, faults, from_step }, { send }) {
  const said = messages.map((line) => h("samp", { class: ends_normally && "normal" }, line));
  const aside = messages.length
    ? ends_normally && t("Every run ends with this, and except catches it.")
    : t("No message at all.");
  /** @param {import("./types.js").OfferedFix} fix @param {number} index */
  function offer({ action, changes, cost }, index) {
    const words = index ? t("Or: {fix}", { fix: action }) : t("Fix: {remedy}", { remedy: action });
    const button =
      send &&
      Object.keys(changes).length > 0 &&
      h("button", { class: index ? "button" : "button primary", onclick: () => send({ change: changes }) }, words);
    return h("div", { class: "fix" }, button || h("b", {}, words), cost !== "" && h("span", { class: "aside" }, cost));
  }
  const causes = faults.map(({ seen, cause, fixes }) =>
    h("div", {}, h("p", {}, h("b", {}, seen), ` ${cause}`), ...fixes.map(offer)),
  );
  const element = h(
    "div",
    { class: `trouble${messages.length ? "" : " silent"}` },
    h(
      "div",
      {},
      h("h2", {}, t("What the programmer sees")),
      symptom !== "" && h("p", {}, symptom),
      ...said,
      aside && h("p", { class: "aside" }, aside),
    ),
    h("div", {}, h("h2", {}, t("What really happens")), ...causes),
  );
  return {
    element,
    draw(state) {
      element.hidden = state.step < from_step;
    },
  };
}
