// The left half of the stage: the files, the filename queue and the readers.
import { h, setText } from "../common/dom.js";
import { t } from "../common/words.js";
import { statusBadge, threadName } from "./threads.js";
import { arrange, markHead, nameChip, recordTile, tray } from "./tiles.js";

/** @typedef {import("./types.js").Run} Run */
/** @typedef {import("./types.js").Panel} Panel */
/** @typedef {(token: number) => HTMLElement} Tokens */

const NAMES_SHOWN = 32;
const THRONG = 6; // more threads than this get one line each

/**
 * @param {string} kind
 * @param {string} title
 * @param {import("../common/dom.js").Child} aside
 * @param {import("../common/dom.js").Child[]} children
 */
export function station(kind, title, aside, ...children) {
  const heading = h("div", { class: "heading" }, h("h2", {}, title), aside);
  return h("div", { class: `station ${kind}` }, heading, h("div", { class: "box" }, ...children));
}

/** @param {Run} run @returns {Panel} */
export function filesPanel(run) {
  const { reads_files } = run.scenario;
  const columns = run.pictures.length ? fileColumns(run) : 3;
  const rows = run.files.map((file, index) => fileRow(run, file, index, columns));
  const title = reads_files ? t("Files") : t("Rows in memory");
  return {
    element: station("files", title, null, ...rows.map((row) => row.element)),
    draw(state) {
      for (const row of rows) row.draw(state);
    },
  };
}

/**
 * The fewest columns, and so the largest pictures, with which the files fit the stage's usual height.
 * @param {Run} run
 */
function fileColumns(run) {
  const [tileArea, label, room] = [17, 1.8, 26]; // in em: a row's height is about tileArea / columns
  const sizes = run.files.map((file) => Math.min(run.window, file.count ?? 0));
  /** @param {number} columns */
  const height = (columns) =>
    sizes.reduce((sum, size) => sum + label + (Math.ceil(size / columns) * tileArea) / columns, 0);
  return (
    [4, 5, 6, 8].find((columns) => height(columns) <= room && (columns > 4 || Math.max(...sizes) <= 4)) ?? run.window
  );
}

/**
 * A long file shows only the stretch that is being read.
 * @param {Run} run
 * @param {import("./types.js").DataFile} file
 * @param {number} index
 * @param {number} columns
 * @returns {Panel}
 */
function fileRow(run, file, index, columns) {
  const { reads_files, damaged_record } = run.scenario;
  const count = file.count ?? 0;
  const records = tray(Math.min(count, run.window), columns);
  const note = h("span", { class: "aside" }, file.count === null ? t("does not exist") : count ? "" : t("empty"));
  const chip = reads_files && nameChip(run, index);
  if (chip) chip.dataset.file = String(index);
  const label = h("div", { class: "file-name" }, chip, reads_files && h("span", { class: "name" }, file.name), note);
  let shown = -1;
  return {
    element: h("div", { class: `file${file.count === null ? " missing" : ""}` }, label, records.element),
    draw(state) {
      const read = state.facts[`read:${index}`] ?? 0;
      const first = Math.floor(Math.max(0, read - 1) / run.window) * run.window;
      if (first !== shown) {
        const size = Math.min(run.window, count - first);
        const tiles = Array.from({ length: size }, (_, place) => recordTile(run, file.start + first + place));
        tiles[(damaged_record ?? -1) - file.start - first]?.classList.add("damaged");
        records.contents.replaceChildren(...tiles);
        if (count > run.window)
          setText(note, t("{first}–{last} of {count}", { first: first + 1, last: first + size, count }));
        shown = first;
      }
      for (const [place, tile] of [...records.contents.children].entries()) {
        tile.classList.toggle("read", reads_files && first + place < read);
      }
    },
  };
}

/** @param {Run} run @param {Tokens} tokens @returns {Panel} */
export function namesPanel(run, tokens) {
  const { reads_files, producer_capacity } = run.scenario;
  const names = tray(Math.min(producer_capacity, NAMES_SHOWN), 4, "chip");
  const producer = statusBadge(run, "p");
  const size = h("span", { class: "size" });
  const note = h("div", { class: "aside" });
  const title = reads_files ? t("Filename queue") : t("Index queue");
  const who = h("div", { class: "who" }, threadName(run, "p"));
  const element = station(
    "names",
    title,
    null,
    who,
    producer.element,
    names.element,
    h("div", { class: "foot" }, note, size),
  );
  markHead(names.element);
  const mostHeld = Math.max(8, run.tokens.filter(([kind]) => kind === "name").length);
  for (const slot of [...names.element.querySelectorAll(".slot")].slice(8 * Math.ceil(mostHeld / 8)))
    slot.classList.add("spare");
  return {
    element,
    draw(state) {
      const held = state.at("filenames");
      const closed = Boolean(state.facts["closed:filenames"]);
      arrange(names.contents, held.slice(0, NAMES_SHOWN).map(tokens));
      setText(size, `${held.length}/${producer_capacity}`);
      setText(note, closed ? t("closed") : held.length > NAMES_SHOWN ? `+${held.length - NAMES_SHOWN}` : "");
      element.classList.toggle("closed", closed);
      producer.draw(state);
    },
  };
}

/** @param {Run} run @param {Tokens} tokens @returns {Panel} */
export function readersPanel(run, tokens) {
  const { reads_files, joins, threads } = run.scenario;
  const shared = reads_files && !joins && threads > 1 ? tray(1, 1, "chip") : null;
  const workers = Array.from({ length: threads }, (_, index) => {
    const name = String(index + 1);
    const open = reads_files && !shared ? tray(1, 1, "chip") : null;
    const hand = tray(1, 1);
    const badge = statusBadge(run, name);
    const holds = h("div", { class: "holds" }, open?.element ?? null, hand.element);
    const who = threads > 1 && h("div", { class: "who" }, threads > THRONG ? name : threadName(run, name));
    return { name, open, hand, badge, element: h("div", { class: "worker" }, who, holds, badge.element) };
  });
  const title = !reads_files ? t("Threads") : joins && threads > 1 ? t("Readers") : t("Reader");
  const crowd = threads > THRONG ? " throng" : threads > 2 ? " crowd" : "";
  const file = shared && h("div", { class: "holds" }, h("span", { class: "aside" }, t("shared file")), shared.element);
  return {
    element: station(`readers${crowd}`, title, null, file, ...workers.map((worker) => worker.element)),
    draw(state) {
      if (shared) arrange(shared.contents, state.at("open:1").map(tokens));
      for (const { name, open, hand, badge } of workers) {
        if (open) arrange(open.contents, state.at(`open:${name}`).slice(-1).map(tokens));
        arrange(hand.contents, state.at(`hand:${name}`).map(tokens));
        badge.draw(state);
      }
    },
  };
}
