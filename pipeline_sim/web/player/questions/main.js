// The list of questions, or one answer: see web/pages/questions.py.
import { h } from "../common/dom.js";
import { problemNotice } from "../common/form.js";
import { showAnswer } from "./answer.js";
import { questionList } from "./list.js";

/** @typedef {import("./types.js").Page} Page */

/**
 * @param {Page & (import("./types.js").List | import("./types.js").Answer)} page
 * @param {import("../common/host.js").Host} host
 */
export function mount(page, host) {
  const problems = page.problems.map((text) => problemNotice({ text, way_out: null }, () => {}));
  const element = h("div", { class: "questions" }, ...problems);
  host.root.append(element);
  if ("topics" in page) element.append(...questionList(page, host));
  else showAnswer(element, page, host);
  host.memory.question = "question" in page && page.question;
}
