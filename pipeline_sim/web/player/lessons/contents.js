import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { assigning, handingIn, reminder } from "./homework.js";
import { CHALLENGE, canStore, loadProgress, noProgress, rememberHomework, saveProgress } from "./progress.js";
import { fold, line, onward } from "./prose.js";

/** @typedef {import("./types.js").Entry} Entry */

/**
 * The tracks, or the lessons that a link assigns, with what this browser has done and where to go on.
 * @param {import("./types.js").Contents} data
 * @param {import("../common/host.js").Host} host
 */
export function drawContents({ lessons, tracks, homework, results }, host) {
  const assigned = homework.length > 0;
  rememberHomework(homework);
  const about = t("Meet each lesson's challenge, then download your results.");
  const groups = (assigned ? [{ title: t("Your homework"), about, names: homework }] : tracks).map((track) => ({
    ...track,
    entries: track.names.flatMap((name) => lessons.filter((lesson) => lesson.name === name)),
  }));

  function draw() {
    const { done, solved, homework: remembered } = loadProgress();
    // Homework needs the settings too, which progress in its oldest form doesn't have.
    const finished = (/** @type {Entry} */ { name }) =>
      assigned ? solved.has(name) : Boolean(done.get(name)?.includes(CHALLENGE));
    const open = (/** @type {Entry} */ lesson) => {
      const unfinished = lesson.parts.find((part) => !done.get(lesson.name)?.includes(part)) ?? CHALLENGE;
      host.send?.({ lesson: lesson.name, part: finished(lesson) ? lesson.parts[0] : unfinished });
    };
    const all = groups.flatMap(({ entries }) => entries);
    const begun = groups.filter(({ names }) => assigned || names.some((name) => done.has(name)));
    const next = begun.flatMap(({ entries }) => entries).find((lesson) => !finished(lesson));
    const counts = { done: all.filter(finished).length, all: all.length };

    /** @param {Entry} lesson */
    const tile = (lesson) =>
      h(
        "button",
        { class: `entry${lesson === next ? " next" : ""}`, "data-lesson": lesson.name, onclick: () => open(lesson) },
        h("span", { class: `disc${finished(lesson) ? " good" : ""}` }, finished(lesson) ? "✓" : String(lesson.number)),
        h("span", {}, h("b", {}, ...line(lesson.title)), h("span", { class: "summary" }, ...line(lesson.summary))),
        finished(lesson) && h("span", { class: "unseen" }, t("Finished")),
      );
    const sections = groups.map(({ title, about, entries }) =>
      h(
        "section",
        { class: "track" },
        h("header", {}, h("h2", {}, title), h("p", {}, about)),
        h("ol", {}, ...entries.map((lesson) => h("li", {}, tile(lesson)))),
      ),
    );
    const number = { number: next?.number ?? 0 };
    const started = all.some(({ name }) => done.has(name));
    const invitation = started ? t("Continue with lesson {number}", number) : t("Start with lesson {number}", number);
    const welcome = h(
      "div",
      { class: `welcome${counts.done === counts.all ? " finished" : ""}` },
      h("p", {}, greeting(counts.done === counts.all, assigned)),
      h(
        "label",
        { hidden: !begun.length },
        t("{done} of {all} finished", counts),
        h("progress", { value: counts.done, max: counts.all }),
      ),
      next ? onward(invitation, () => open(next)) : null,
    );
    const kept = canStore()
      ? t("Your progress is kept in this browser, and nowhere else.")
      : t("This browser refuses to store your progress, so a reload will lose it.");
    const everything = h(
      "button",
      { class: "button onward", onclick: () => host.send?.({ homework: "" }) },
      t("All lessons"),
    );
    host.root.replaceChildren(
      h(
        "div",
        { class: "lesson contents" },
        !assigned && reminder(lessons, host),
        welcome,
        ...sections,
        assigned && handingIn(homework, results, host),
        h("p", { class: "aside" }, kept),
        assigned ? everything : assigning(lessons, host),
        (done.size > 0 || (!assigned && remembered.length > 0)) &&
          fold(t("Start over"), h("button", { class: "button", onclick: forget }, t("Forget my progress"))),
      ),
    );
  }

  function forget() {
    saveProgress({ ...noProgress(), homework });
    draw();
    host.root.querySelector("button")?.focus();
  }

  draw();
  addEventListener("storage", draw, { signal: host.signal }); // a lesson was finished in another tab
}

/** @param {boolean} finished @param {boolean} assigned */
function greeting(finished, assigned) {
  if (finished && assigned) return t("You have finished the homework. Download your results, and hand them in.");
  if (finished) return t("You have finished the course. Now try the other pages with your own files and settings.");
  const how = t("Predict what will happen, watch it run, then meet a challenge. A lesson takes about five minutes.");
  return assigned ? how : `${t("Start with the library that you use.")} ${how}`;
}
