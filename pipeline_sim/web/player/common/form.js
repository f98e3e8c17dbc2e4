// Draws settings from their table: see web/pages/forms.py. Values are spelled as in a link.
import { h } from "./dom.js";

/**
 * @typedef {object} Control
 * @property {"choice" | "switch" | "whole" | "number" | "text"} kind
 * @property {string} name
 * @property {string} label
 * @property {string} hint
 * @property {string} value
 * @property {Record<string, string> | null} options
 * @property {number | null} lowest
 * @property {string} if_empty
 */

/** @typedef {Record<string, string>} Changes */
/** @typedef {{label: string, changes: Changes}} Shortcut */
/** @typedef {{kind: "menu", label: string, chosen: string, options: Record<string, Shortcut>}} Menu */
/** @typedef {Control | Menu | (Shortcut & {kind: "shortcut"}) | {kind: "caption", text: string}} Item */
/** @typedef {{title: string, items: Item[]}} Group */
/** @typedef {{text: string, way_out: Shortcut | null}} Problem */
/** @typedef {(changes: Changes) => void} Edit */

/** @param {Item} item @param {Edit} edit */
export function formItem(item, edit) {
  switch (item.kind) {
    case "caption":
      return h("p", { class: "caption" }, item.text);
    case "shortcut":
      return shortcutButton(item, edit);
    case "menu": {
      const labels = Object.entries(item.options).map(([name, { label }]) => [name, label]);
      const menu = select(Object.fromEntries(labels), item.chosen, (name) => edit(item.options[name].changes));
      return labelled(menu, { kind: "choice", name: item.label, label: item.label, hint: "" });
    }
    default:
      return controlBox(item, (value) => edit({ [item.name]: value }));
  }
}

/** @param {Group} group @param {Edit} edit */
export function formGroup({ title, items }, edit) {
  return h("fieldset", { class: "form-group" }, h("legend", {}, title), ...items.map((item) => formItem(item, edit)));
}

/** What is wrong with a link or an edit, with the button that mends it. @param {Problem} problem @param {Edit} edit */
export function problemNotice({ text, way_out }, edit) {
  const button = way_out && shortcutButton(way_out, edit);
  button?.classList.add("primary");
  return h("div", { class: "notice", role: "alert" }, h("span", {}, text), button);
}

/**
 * A labelled box, switch or menu for one setting.
 * @param {Control} control
 * @param {(value: string) => void} changed
 */
export function controlBox(control, changed) {
  const { kind, value, options } = control;
  if (kind === "choice") return labelled(select(options ?? {}, value, changed), control);
  if (kind !== "switch") return labelled(typedBox(control, changed), control);
  const box = h("input", { type: "checkbox", checked: value === "true" });
  box.addEventListener("change", () => changed(String(box.checked)));
  return labelled(box, control);
}

/** @param {Shortcut} shortcut @param {Edit} edit */
function shortcutButton({ label, changes }, edit) {
  return h("button", { class: "button shortcut", "data-focus": label, onclick: () => edit(changes) }, label);
}

/** @param {Record<string, string>} options @param {string} value @param {(value: string) => void} changed */
function select(options, value, changed) {
  const entries = Object.entries(options).map(([name, text]) =>
    h("option", { value: name, selected: name === value, disabled: name === "" }, text),
  );
  const menu = h("select", { class: "button" }, ...entries);
  menu.addEventListener("change", () => changed(menu.value));
  return menu;
}

/** @param {Control} control @param {(value: string) => void} changed */
function typedBox({ kind, value, lowest, if_empty }, changed) {
  const numeric = kind !== "text";
  const box = h("input", {
    class: "button",
    type: numeric ? "number" : "text",
    step: kind === "number" && "any",
    min: lowest,
    value: numeric && value === "none" ? "" : value,
    placeholder: if_empty,
    spellcheck: "false",
    autocapitalize: "off",
  });
  // A box's default is what was last sent, so that host.js can tell what is still being typed.
  const commit = () => {
    if (box.validity.badInput || (numeric && !box.value && !if_empty)) box.value = box.defaultValue;
    if (box.value === box.defaultValue) return;
    box.defaultValue = box.value;
    changed(numeric ? box.value || "none" : box.value);
  };
  box.addEventListener("change", commit);
  box.addEventListener("blur", commit);
  box.addEventListener("keydown", (event) => event.key === "Enter" && commit());
  return box;
}

/** @param {HTMLElement} box @param {Pick<Control, "kind" | "name" | "label" | "hint">} control */
function labelled(box, { kind, name, label, hint }) {
  box.dataset.focus = name;
  if (hint) box.ariaDescription = hint;
  return h(
    "div",
    { class: "control", "data-kind": kind },
    h("label", {}, h("span", {}, label), box),
    hint !== "" && h("small", { "aria-hidden": "true" }, hint),
  );
}
