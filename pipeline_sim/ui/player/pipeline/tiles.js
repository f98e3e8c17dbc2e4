import { h } from "../common/dom.js";
import { t } from "../common/words.js";

/** @typedef {import("./types.js").Run} Run */

/** @param {Run} run @param {number} file */
function colour(run, file) {
  return `--file: ${run.palette[file % run.palette.length]}`;
}

/**
 * A record: its picture or its text, in its file's colour, with its key and its epoch.
 * @param {Run} run
 * @param {number} number
 * @param {number} [epoch]
 */
export function recordTile(run, number, epoch) {
  const { file, tag, key, text } = run.records[number];
  const travels = epoch !== undefined;
  return h(
    "div",
    { class: "tile", style: colour(run, file), title: `${key}  ${text}`, "data-record": number },
    face(run, number, travels),
    h("span", { class: "tag" }, tag),
    travels &&
      run.scenario.num_epochs !== 1 &&
      h("span", { class: epoch % 2 ? "epoch odd" : "epoch" }, String(epoch + 1)),
  );
}

/**
 * A far seek needs hundreds of new travelling tiles. A class from `pictureStyles` is much quicker to make than an image.
 * @param {Run} run
 * @param {number} number
 * @param {boolean} travels
 */
function face(run, number, travels) {
  const { tag, text, picture } = run.records[number];
  if (picture === null) return h("span", { class: "face" }, text);
  if (!travels) return h("img", { class: "photo", src: run.pictures[picture], alt: text });
  return h("span", { class: `photo photo-${picture}`, role: "img", "aria-label": text || tag });
}

/** @param {Run} run */
export function pictureStyles(run) {
  return h(
    "style",
    {},
    run.pictures.map((url, index) => `.photo-${index} { background-image: url(${url}); }`).join(""),
  );
}

/**
 * A file's name, or a row's index.
 * @param {Run} run
 * @param {number} number
 * @param {number} [epoch]
 */
export function nameChip(run, number, epoch) {
  const isFile = run.scenario.reads_files;
  const file = isFile ? number : run.files.findLastIndex(({ start }) => start <= number);
  const marked = epoch !== undefined && run.scenario.num_epochs !== 1;
  return h(
    "div",
    { class: `chip${(epoch ?? 0) % 2 ? " odd" : ""}`, style: colour(run, file), title: isFile && run.files[file].name },
    isFile ? run.files[file].letter : String(number),
    marked && h("sub", {}, String(epoch + 1)),
  );
}

/**
 * Return a function that gives each token one element, made when first needed.
 * @param {Run} run
 * @returns {(token: number) => HTMLElement}
 */
export function tokenElements(run) {
  /** @type {HTMLElement[]} */
  const made = [];
  return (token) => {
    const [kind, number, epoch] = run.tokens[token];
    made[token] ??= (kind === "name" ? nameChip : recordTile)(run, number, epoch);
    made[token].dataset.token ??= String(token);
    return made[token];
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

/**
 * A grid of empty slots, with a second grid on top for what fills them. Its size never changes.
 * @param {number} size
 * @param {number} columns
 * @param {"tile" | "chip"} [kind]
 */
export function tray(size, columns, kind = "tile") {
  const slots = Array.from({ length: size }, () => h("div", { class: `slot ${kind}-slot` }));
  const contents = h("div", { class: "contents" });
  const attributes = {
    class: `tray${columns > 6 ? " dense" : ""}${columns > 9 ? " packed" : ""}`,
    style: `--columns: ${columns}`,
  };
  return { element: h("div", attributes, h("div", { class: "slots" }, ...slots), contents), contents };
}

/**
 * How many columns keep `size` tiles within a panel's height.
 * @param {Run} run
 * @param {number} size
 */
export function columnsFor(run, size) {
  return run.pictures.length ? Math.max(4, Math.ceil(Math.sqrt(size * 1.25))) : Math.max(2, Math.ceil(size / 9));
}

/**
 * Make a tray a FIFO queue, whose head is at the top right, next to whoever takes from it.
 * @param {HTMLElement} element
 */
export function markHead(element) {
  element.classList.add("fifo");
  element.dataset.head = `${t("next out")} ▾`;
}
