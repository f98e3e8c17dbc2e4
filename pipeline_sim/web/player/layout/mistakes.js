import { h, setText } from "../common/dom.js";
import { createTransport } from "../common/transport.js";
import { t } from "../common/words.js";
import { createBoard } from "./board.js";
import { createNarration, createReadout, figure, markCurrent } from "./parts.js";
import { rememberPoint } from "./point.js";
import { FIRST_PIXEL, unpackBytes, unpackMap } from "./tensor.js";

/**
 * @typedef {{start: number, label: string, bytes: number}} Cut Where a reader starts a record, and the label it finds.
 * @typedef {{map: import("./tensor.js").PackedMap, code: string[], records: (Cut & {index: number})[]}} Reading
 * @typedef {{name: string, explanation: string, featured: number, inOtherFile: boolean, right: Reading, wrong: Reading, labelsRight: boolean[]}} Mistake
 * @typedef {{imports: string, mistakes: Mistake[], pieces: string[]}} Data `pieces` are runs of the file, which each cut names by number.
 */

const PICTURE = { height: 32, width: 32, depth: 3 };
const BEATS_TO_READ = 10;

/**
 * The usual mistakes, one at a time, each beside the right picture.
 * @param {Data} data
 * @param {import("../common/host.js").Host} host
 */
export function mount(data, host) {
  const pieces = data.pieces.map(unpackBytes);
  const [comparison, film] = [h("div", { class: "comparison" }), h("div", { class: "film" })];
  const [narration, readout] = [createNarration(), createReadout()];
  const pointed = rememberPoint(host);
  let opening = pointed.start; // a record of the film, and a place in its picture
  const cards = data.mistakes.map((mistake, step) =>
    h(
      "button",
      { onclick: () => transport.go(step) },
      board("", mistake.wrong, mistake.featured, null).element,
      h("span", {}, mistake.name),
    ),
  );

  /** @param {string} name @param {Reading} reading @param {number} at @param {Parameters<typeof createBoard>[4]} onPoint */
  function board(name, reading, at, onPoint) {
    const values = pieces[reading.records[at].bytes];
    const made = createBoard(name, { values }, unpackMap(reading.map).offsets, PICTURE, onPoint);
    if (!name) made.element.ariaHidden = "true";
    return made;
  }

  /** Show one record large, as it is and as the mistake reads it. @param {Mistake} mistake @param {number} at @param {number} first */
  function compare({ right, wrong, labelsRight, featured, inOtherFile }, at, first) {
    const sides = [right, wrong];
    const boards = [board(t("Right"), right, at, point), board(t("Wrong"), wrong, at, point)];

    /** @param {number[]} _held @param {number} position */
    function point(_held, position) {
      pointed.note(at === featured && position === FIRST_PIXEL ? [] : [at, position]);
      const held = boards.map(({ offsets }) => [...offsets.subarray(position, position + 3)]);
      const [wanted, got] = held.map((offsets, side) => {
        boards[side].light(offsets);
        const { values } = boards[side].bytes;
        return offsets
          .map((offset) => (inOtherFile ? values[offset] : sides[side].records[at].start + offset))
          .join(", ");
      });
      const place = { row: Math.floor(position / 3 / PICTURE.width), column: (position / 3) % PICTURE.width };
      const words = { ...place, wanted, got };
      setText(
        readout,
        inOtherFile
          ? t("The pixel at row {row}, column {column} has the red, green and blue {wanted}. It got {got}.", words)
          : t("The pixel at row {row}, column {column} should be bytes {wanted} of the file. It got {got}.", words),
      );
    }

    const label = (/** @type {Reading} */ side) => t("label {label}", { label: side.records[at].label });
    const below = (/** @type {string} */ text) => h("div", { class: "label" }, text);
    comparison.replaceChildren(
      figure("right", `✓ ${t("Right")}`, "", boards[0].element, below(label(right))),
      figure("wrong", `✗ ${t("Wrong")}`, "", boards[1].element, below(label(wrong) + (labelsRight[at] ? "" : " ✗"))),
      difference(data.imports, right.code, wrong.code),
    );
    point([], first);
  }

  /** @param {number} step */
  function draw(step) {
    const mistake = data.mistakes[step];
    const frames = mistake.wrong.records.map(({ index, label }, at) =>
      h(
        "button",
        { class: mistake.labelsRight[at] ? "" : "junk", onclick: () => choose(at) },
        h("small", {}, t("record {index}", { index })),
        board("", mistake.wrong, at, null).element,
        h("b", {}, mistake.labelsRight[at] ? `✓ ${label}` : `✗ ${label}`),
      ),
    );
    /** @param {number} at */
    function choose(at, position = FIRST_PIXEL) {
      markCurrent(frames)(at);
      compare(mistake, at, position);
    }
    film.replaceChildren(h("span", { class: "hint" }, t("Successive records, and the label read for each")), ...frames);
    const [record, position] = opening;
    opening = [];
    if (record < frames.length && position < 3 * PICTURE.height * PICTURE.width)
      choose(record, position - (position % 3));
    else choose(mistake.featured);
    markCurrent(cards)(step);
    setText(narration, mistake.explanation);
  }

  const sheet = h("div", { class: "sheet" }, comparison, narration, film, readout);
  const transport = createTransport({ last: cards.length - 1, draw, picture: sheet, dwell: () => BEATS_TO_READ }, host);
  host.root.append(
    h("div", { class: "layout mistakes" }, transport.element, h("div", { class: "cards" }, ...cards), sheet),
  );
}

/**
 * The program with the mistake, and its fix, as a diff.
 * @param {string} imports
 * @param {string[]} right
 * @param {string[]} wrong
 */
function difference(imports, right, wrong) {
  const lines = right.flatMap((line, number) =>
    line === wrong[number]
      ? [h("code", {}, line)]
      : [
          ...wrong.slice(number, number + 1).map((bad) => h("del", {}, h("code", {}, bad))),
          h("ins", {}, h("code", {}, line)),
        ],
  );
  return figure(
    "difference",
    t("The mistake, and its fix"),
    "",
    h("div", {}, h("code", { class: "imports" }, imports), ...lines),
  );
}
