import { h } from "../common/dom.js";

/**
 * A labelled box or menu for one setting.
 * @param {import("./types.js").Control} control
 * @param {(value: string) => void} changed Gets the value as a link spells it.
 */
export function controlBox({ name, label, hint, value, options, lowest, if_empty }, changed) {
  const menu =
    options &&
    Object.entries(options).map(([option, text]) => h("option", { value: option, selected: option === value }, text));
  const box = menu
    ? h("select", {}, ...menu)
    : h("input", {
        type: "number",
        min: lowest,
        value: value === "none" ? "" : value,
        placeholder: if_empty,
        required: !if_empty,
      });
  box.className = "button";
  box.dataset.focus = name;
  box.addEventListener("change", () => box.reportValidity() && changed(box.value || "none"));
  return h("label", { class: "control", title: hint }, h("span", {}, label), box);
}

/**
 * The main settings, for full screen, where the sidebar is out of reach.
 * @param {import("./types.js").Show} show
 * @param {NonNullable<import("../common/host.js").Host["send"]>} send
 */
export function mainSettings({ main = [], settings }, send) {
  const boxes = settings
    .filter(({ name }) => main.includes(name))
    .map((control) => controlBox(control, (value) => send({ change: { [control.name]: value } })));
  return boxes.length > 0 && h("div", { class: "main-settings" }, ...boxes);
}
