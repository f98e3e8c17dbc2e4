import { h } from "../common/dom.js";
import { unpacked } from "./state.js";

/** @typedef {import("./types.js").Run} Run */

const MIDDLE_CROP = 4; // a crop's offsets run from 0 to 8 pixels of 32

/** @param {Run} run @param {number} file */
function colour(run, file) {
  return `--file: ${run.palette[file % run.palette.length]}`;
}

/**
 * A record: its picture or its text, in its file's colour, with its tag.
 * A far seek needs hundreds of new tiles, and a class from `pictureStyles` is much quicker to make than an image.
 * @param {Run} run
 * @param {number} number
 * @param {string} [mark]
 * @param {[number, number] | null} [crop]
 */
export function recordTile(run, number, mark = "", crop = null) {
  const { file, tag, key, text, picture } = run.records[number];
  const shift =
    crop &&
    `background-position: ${crop
      .toReversed()
      .map((offset) => `calc(var(--size) * ${(MIDDLE_CROP - offset) / 32})`)
      .join(" ")}`;
  return h(
    "div",
    { class: "tile", style: colour(run, file), title: `${key}  ${text}`, "data-record": number },
    picture === null
      ? h("span", { class: "face" }, text)
      : h("span", { class: `photo photo-${run.id}-${picture}`, role: "img", "aria-label": text || tag, style: shift }),
    h("span", { class: "tag" }, tag),
    crop && h("span", { class: "crop" }, crop.join(",")),
    mark !== "" && h("span", { class: "mark" }, mark),
  );
}

/** @param {Run} run @param {number} number */
export function labelChip(run, number) {
  const { file, tag, key, text } = run.records[number];
  return h(
    "div",
    { class: "label", style: colour(run, file), title: `${key}  ${text}`, "data-label": number },
    text || tag,
  );
}

/** @param {Run} run @param {number} file @param {string} [mark] */
export function nameChip(run, file, mark = "") {
  const { letter, name } = run.files[file];
  return h(
    "div",
    { class: mark ? "chip later" : "chip", style: colour(run, file), title: name },
    letter,
    mark !== "" && h("sub", {}, mark),
  );
}

/** @param {Run} run @param {number} number @param {string} mark */
function indexChip(run, number, mark) {
  const file = run.files.findLastIndex(({ start }) => start <= number);
  return h(
    "div",
    { class: mark ? "chip later" : "chip", style: colour(run, file), "data-record": number },
    String(number),
  );
}

/**
 * Make a token's element. A batch or a pair comes empty.
 * @param {Run} run
 * @param {number} token
 */
function shell(run, token) {
  const [kind, number, mark, , crop] = run.tokens[token];
  if (kind === "batch") return h("div", { class: "bundle", "data-mark": mark || null });
  if (kind === "pair") return h("div", { class: mark ? "pair wrong" : "pair" });
  if (kind === "record") return recordTile(run, number, mark, crop);
  if (kind === "label") return labelChip(run, number);
  return (kind === "name" ? nameChip : indexChip)(run, number, mark);
}

/** A picture of a record or a pair, which stays where it is put. @param {Run} run @param {number} token */
export function still(run, token) {
  const element = shell(run, token);
  element.append(...run.tokens[token][3].map((member) => shell(run, member)));
  return element;
}

/**
 * Return a function that gives each token one element, made when first needed, with its members inside.
 * @param {Run} run
 */
export function tokenElements(run) {
  /** @type {HTMLElement[]} */
  const made = [];
  /** @param {number} token @returns {HTMLElement} */
  const element = (token) => {
    const [kind, , , members] = run.tokens[token];
    made[token] ??= shell(run, token);
    if (members.length) arrange(made[token], (kind === "batch" ? unpacked(run, token) : members).map(element));
    else made[token].dataset.token ??= String(token);
    return made[token];
  };
  return element;
}

/** @param {Run} run */
export function pictureStyles(run) {
  return h(
    "style",
    {},
    run.pictures.map((url, index) => `.photo-${run.id}-${index} { background-image: url(${url}); }`).join(""),
  );
}

/**
 * Return the attributes of an element that holds a run's tiles. Lines of text and labels need wider ones.
 * @param {Run} run
 * @param {string} classes
 */
export function tiled(run, classes) {
  const lengths = Object.values(run.records)
    .map(({ text }) => text.length)
    .sort((a, b) => a - b);
  const forText = Math.min(3.6, Math.max(1.5, (lengths[lengths.length >> 1] ?? 0) / 5));
  const labelled = run.tokens.some(([kind]) => kind === "label");
  return {
    class: `${classes} tiled${run.pictures.length ? "" : " text"}`,
    style: `--widest: ${run.pictures.length ? 1 : forText}; --least: ${labelled ? 1.3 : 1}`,
  };
}

/**
 * Give a parent these children, touching as few as possible.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}
