// A page's two uses of its host: asking for its own link with edits, and leading to another page.
import { h } from "./dom.js";

/** @typedef {Record<string, string>} Query */

/**
 * Return the function that edits settings. An edit is sent again with each later one until it has been answered,
 * so none is lost however quickly they come.
 * @param {Query} link The one in view.
 * @param {Query} answered The edits that led to it.
 * @param {import("./host.js").Host} host
 * @returns {import("./form.js").Edit}
 */
export function editorOf(link, answered, { memory, open, signal }) {
  const waiting = Object.entries(memory.edits ?? {}).filter(([name, text]) => answered[name] !== text);
  memory.edits = Object.fromEntries(waiting);
  addEventListener("popstate", () => (memory.edits = {}), { signal });
  return (changes) => {
    memory.edits = "preset" in changes ? changes : { ...memory.edits, ...changes };
    const edits = Object.entries(memory.edits).map(([name, text]) => [`set.${name}`, text]);
    open?.({ ...link, ...Object.fromEntries(edits) });
  };
}

/**
 * @param {{label: string, page: string, query: Query, hint?: string}} link
 * @param {import("./host.js").Host} host
 */
export function pageLink({ label, page, query }, { open }) {
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    open?.(query, page);
  };
  const href = `./${page === "pipeline" ? "" : page}?${new URLSearchParams(query)}`;
  return h("a", { class: "page-link", href, onclick }, label);
}
