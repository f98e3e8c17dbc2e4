import { download, h } from "../common/dom.js";
import { t } from "../common/words.js";
import { loadProgress } from "./progress.js";
import { fold, line, onward } from "./prose.js";

/**
 * Where a teacher picks lessons. It leads to the page that the students will see, whose link is the homework.
 * @param {import("./types.js").Entry[]} lessons
 * @param {import("../common/host.js").Host} host
 */
export function assigning(lessons, { send }) {
  const boxes = lessons.map(({ name }) => h("input", { type: "checkbox", value: name, onchange: check }));
  const chosen = () => boxes.filter((box) => box.checked).map((box) => box.value);
  const open = () => send?.({ homework: chosen().join(",") });
  const button = h("button", { class: "button", disabled: true, onclick: open }, t("Open as homework"));
  function check() {
    button.disabled = !chosen().length;
  }
  const labels = lessons.map(({ number, title }, index) =>
    h("label", {}, boxes[index], ` ${number}. `, ...line(title)),
  );
  return fold(
    t("Set homework"),
    h("p", {}, t("Pick the lessons, open them as homework, and give out that page's link with Share.")),
    h("div", { class: "picks" }, ...labels),
    button,
  );
}

/**
 * The way back to the homework that this browser opened last, if any.
 * @param {import("./types.js").Entry[]} lessons
 * @param {import("../common/host.js").Host} host
 */
export function reminder(lessons, { send }) {
  const { homework, solved } = loadProgress();
  const names = homework.filter((name) => lessons.some((lesson) => lesson.name === name));
  if (!names.length) return null;
  const counts = { done: names.filter((name) => solved.has(name)).length, all: names.length };
  return h(
    "div",
    { class: "welcome reminder" },
    h("p", {}, t("You have homework. Challenges solved: {done} of {all}.", counts)),
    onward(t("My homework"), () => send?.({ homework: names.join(",") })),
  );
}

/**
 * Where a student saves the file to hand in. lessons/homework.py reads it.
 * @param {string[]} assigned
 * @param {{format: string, version: number}} results
 * @param {import("../common/host.js").Host} host
 */
export function handingIn(assigned, results, { memory }) {
  const name = h("input", { class: "button", required: true, pattern: ".*\\S.*", maxlength: 100 });
  name.value = memory.student ?? ""; // the list is drawn again when another tab finishes a lesson
  name.addEventListener("input", () => (memory.student = name.value));
  /** @param {Event} event */
  function save(event) {
    event.preventDefault();
    const student = name.value.trim();
    const solved = Object.fromEntries([...loadProgress().solved].filter(([lesson]) => assigned.includes(lesson)));
    const text = JSON.stringify({ ...results, student, assigned, solved }, null, 2);
    download(new Blob([`${text}\n`], { type: "application/json" }), `results-${student}.json`);
  }
  return h(
    "form",
    { class: "hand-in", onsubmit: save },
    h("label", {}, t("Your name"), name),
    h("button", { class: "button primary" }, t("Download my results")),
    h("p", { class: "aside" }, t("The file holds your name, and the settings that solved each challenge. Hand it in.")),
  );
}
