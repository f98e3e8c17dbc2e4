import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { CHALLENGE, canStore, loadProgress, saveProgress } from "./progress.js";
import { fold, line, onward, showTop } from "./prose.js";

/** @typedef {import("./types.js").Entry} Entry */

/**
 * The list of lessons, with what this browser has done and where to go on.
 * @param {{lessons: Entry[]}} data
 * @param {import("../common/host.js").Host} host
 */
export function mount({ lessons }, host) {
  function draw() {
    const progress = loadProgress();
    const done = (/** @type {Entry} */ lesson, part = CHALLENGE) => Boolean(progress.get(lesson.name)?.includes(part));
    const open = (/** @type {Entry} */ lesson) => {
      const part = (!done(lesson) && lesson.parts.find((each) => !done(lesson, each))) || lesson.parts[0];
      host.send?.({ lesson: lesson.name, part });
    };
    const started = lessons.some((lesson) => progress.has(lesson.name));
    const next = lessons.find((lesson) => !done(lesson));
    const counts = { done: lessons.filter((lesson) => done(lesson)).length, all: lessons.length };
    const invitation = started
      ? t("Continue with lesson {number}", { number: next ? lessons.indexOf(next) + 1 : 0 })
      : t("Start the first lesson");
    const tiles = lessons.map((lesson, index) =>
      h(
        "button",
        { class: `entry${lesson === next ? " next" : ""}`, "data-lesson": lesson.name, onclick: () => open(lesson) },
        h("span", { class: `mark${done(lesson) ? " good" : ""}` }, done(lesson) ? "✓" : String(index + 1)),
        h("span", {}, h("b", {}, ...line(lesson.title)), h("span", { class: "summary" }, ...line(lesson.summary))),
        done(lesson) && h("span", { class: "unseen" }, t("Finished")),
      ),
    );
    const forget = () => {
      saveProgress(new Map());
      draw();
      host.root.querySelector("button")?.focus();
    };
    host.root.replaceChildren(
      h(
        "div",
        { class: "lesson contents" },
        h(
          "div",
          { class: `welcome${next ? "" : " finished"}` },
          h(
            "p",
            {},
            next
              ? t(
                  "Predict what will happen, watch it run, then meet a challenge. A lesson takes about five minutes, and you need only Python.",
                )
              : t("You have finished the course. Now try the other pages with your own files and settings."),
          ),
          h(
            "label",
            { hidden: !started },
            t("{done} of {all} finished", counts),
            h("progress", { value: counts.done, max: counts.all }),
          ),
          next ? onward(invitation, () => open(next)) : null,
        ),
        h("ol", {}, ...tiles.map((tile) => h("li", {}, tile))),
        h(
          "p",
          { class: "aside" },
          canStore()
            ? t("Your progress is kept in this browser, and nowhere else.")
            : t("This browser refuses to store your progress, so a reload will lose it."),
        ),
        started && fold(t("Start over"), h("button", { class: "button", onclick: forget }, t("Forget my progress"))),
      ),
    );
  }

  draw();
  if (host.fresh) showTop();
  addEventListener("storage", draw, { signal: host.signal }); // a lesson was finished in another tab
}
