// A lesson with no server: a host for page.js that looks its answers up. The place is in the address, after the #.
import { show } from "../common/host.js";
import { wordsInUse } from "../common/words.js";
import { drawPage } from "./page.js";

/** @typedef {{card: any, watching?: any[], answered?: any[], debrief?: any, bench: any}} Part */
/** @typedef {{part: string, guess?: number | string | null, watching?: boolean | string}} Place */

/**
 * @param {{parts: Record<string, Part>, start: Place}} data
 * @param {import("../common/host.js").Host} host
 */
export function mount({ parts, start }, { root, signal }) {
  /** @param {{open: Place}} asked */
  function go({ open: { part, guess, watching } }) {
    location.hash = [part, guess, watching && "watching"].filter(Boolean).join("/");
  }

  function draw() {
    const [name, number, phase] = location.hash.slice(1).split("/");
    const here = Object.hasOwn(parts, name) ? { part: name, guess: number, watching: phase === "watching" } : start;
    const data = pageOf(parts[here.part], here);
    const language = document.documentElement.lang;
    show(root, drawPage, { data, version: location.hash, start: { step: 0 }, language, words: wordsInUse() }, go);
  }

  addEventListener("hashchange", draw, { signal });
  draw();
}

/** @param {Part} part @param {Place} here */
function pageOf({ card, watching, answered, debrief, bench }, here) {
  const guessed = (here.watching ? watching : answered)?.[Number(here.guess ?? -1)];
  const { view } = bench;
  const shown = view && here.watching ? { ...view, data: { ...view.data, ...view.unspoilt } } : view;
  return {
    id: (guessed ?? card).id,
    card: guessed ?? card,
    bench: guessed || !answered ? { ...bench, view: shown } : null,
    debrief: guessed?.verdict && debrief,
    saved: true,
    link: {},
    edits: {},
    problems: [],
  };
}
