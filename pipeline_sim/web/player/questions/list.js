import { h } from "../common/dom.js";
import { pageLink } from "../common/links.js";
import { t } from "../common/words.js";
import { ownLink } from "./links.js";

/** @typedef {import("./types.js").Page & import("./types.js").List} List */
/** @typedef {import("./types.js").Entry} Entry */
/** @typedef {import("../common/host.js").Host} Host */

/** @param {List} page @param {Host} host */
export function questionList(page, host) {
  const { link, found, topics, others, check } = page;
  /** @param {Entry[]} entries @param {boolean} [described] */
  function list(entries, described = false) {
    const items = entries.map(({ name, question, title, libraries }) => {
      const about = described && h("span", {}, [title, ...libraries].join(" · "));
      return h("li", {}, ownLink({ ...link, question: name }, host, h("b", {}, question), about));
    });
    return h("ul", {}, ...items);
  }
  const results =
    found &&
    h(
      "section",
      { class: "found" },
      h("p", { role: "status" }, found.said),
      list(found.entries, true),
      h("p", {}, t("Not there?"), " ", pageLink(check, host)),
    );
  const sections = topics.map(({ title, entries }) => h("section", {}, h("h2", {}, title), list(entries)));
  const summary = h("summary", {}, t("{count} more, mostly about error messages", { count: others.length }));
  return [
    searchBox(page, host),
    ...(results ? [results] : []),
    h("div", { class: "topics" }, ...sections),
    h("details", { class: "others" }, summary, list(others)),
  ];
}

/**
 * It searches on Enter, since an answer that came in the middle of typing Chinese would break off the word.
 * @param {List} page
 * @param {Host} host
 */
function searchBox({ link, search, longest }, { open }) {
  const box = h("input", {
    type: "search",
    value: search,
    maxlength: longest,
    "data-focus": "search",
    "aria-label": t("Search"),
    placeholder: t("Ask in your own words"),
  });
  /** @param {Event} event */
  function ask(event) {
    event.preventDefault();
    open?.({ ...link, symptom: "all", search: box.value });
  }
  box.addEventListener("input", (event) => search && !box.value && ask(event));
  return h("form", { role: "search", onsubmit: ask }, box, h("button", { class: "button primary" }, t("Search")));
}
