// The parts of a station that hold tokens.
import { h, setText } from "../common/dom.js";
import { t } from "../common/words.js";
import { GAP, recordOf } from "./state.js";

/** @typedef {import("./types.js").Panel} Panel */
/** @typedef {import("./parts.js").Scene} Scene */

const MOST_DRAWN = 240; // records in one tray
const ROOMY = 30; // up to this many keep their full size and their tags

/**
 * A grid of empty slots, with a second grid on top for what fills them. Its size never changes.
 * @param {Scene} scene
 * @param {Pick<import("./types.js").Tray, "size" | "shape" | "each" | "flat">} tray
 */
function grid(scene, { size, shape, each, flat }) {
  const slots = Math.max(1, Math.min(size, Math.floor(MOST_DRAWN / each)));
  const cells = slots * Math.min(each, MOST_DRAWN);
  const dense = shape !== "chip" && cells > (ROOMY * Math.max(2, scene.rows)) / 4;
  const rows =
    shape === "chip" ? Math.max(2, 1.5 * scene.rows) : dense ? Math.sqrt((cells * scene.rows) / 6) : scene.rows;
  const across = each <= 6 ? each : Math.ceil(Math.sqrt(2 * each));
  const down = Math.ceil(Math.min(each, MOST_DRAWN) / across);
  let columns = Math.ceil(slots / Math.max(1, Math.floor(rows / down)));
  if (each === 1 && slots > 3) columns = Math.max(columns, Math.floor(Math.sqrt((shape === "chip" ? 1 : 2) * slots)));
  if (flat && slots <= (scene.rows < 4 ? 8 : 5)) columns = slots;
  const shrink = dense ? Math.sqrt((ROOMY * Math.max(2, scene.rows)) / 5 / cells) : 1;
  const contents = h("div", { class: "contents" });
  const element = h(
    "div",
    {
      class: `tray of-${shape}s${dense ? " dense" : ""}${each > 1 ? " bundled" : ""}`,
      style: `--columns: ${columns}; --across: ${across}; --down: ${down}; --shrink: ${shrink.toFixed(2)}`,
    },
    h("div", { class: "slots" }, ...Array.from({ length: slots }, () => h("div", { class: "slot" }))),
    contents,
  );
  return { element, contents, slots, lines: Math.ceil(slots / columns) * shrink };
}

/** @param {import("./types.js").Tray} part @param {Scene} scene @returns {Panel} */
export function tray(part, scene) {
  const { element, contents, slots } = grid(scene, part);
  const more = h("span", { class: "more" });
  element.append(more);
  scene.fill(contents, (state) => state.at(part.place).slice(0, slots));
  if (part.order === "fifo") {
    element.classList.add("fifo");
    element.dataset.head = `${t("next out")} ▾`;
  }
  return {
    element,
    draw(state) {
      const held = state.at(part.place);
      const unseen = held.length > slots ? held.slice(slots).filter((token) => token !== GAP).length : 0;
      setText(more, unseen ? `+${unseen}` : "");
    },
  };
}

/** The newest few rows, in the order in which they came. @param {import("./types.js").Rows} part @param {Scene} scene @returns {Panel} */
export function rows({ size, shape, rows }, scene) {
  const shown = { size, shape, each: 1, flat: true };
  const captioned = rows.some((row) => row.captions);
  const count = Math.max(
    captioned ? 2 : 1,
    Math.floor((scene.rows + (scene.rows < 4 ? -0.5 : 0)) / grid(scene, shown).lines / (shape === "pair" ? 1.4 : 1)),
  );
  const length = Math.min(3, count);
  /** @param {import("./state.js").State} state @param {number} line */
  const rowAt = (state, line) => {
    const opened = rows.findLastIndex((row) => row.opens <= state.step) + 1;
    return line < opened ? rows[Math.max(0, opened - length) + line] : undefined;
  };
  const views = Array.from({ length }, (_, line) => {
    const { element, contents, slots } = grid(scene, shown);
    scene.fill(contents, (state) => state.at(rowAt(state, line)?.place ?? "").slice(-slots));
    const [title, captions] = [h("div", { class: "who" }), h("div", { class: "captions", hidden: !captioned })];
    captions.style.cssText = element.style.cssText;
    return { element: h("div", { class: "row" }, title, element, captions), title, slots, captions };
  });
  return {
    element: h(
      "div",
      { class: rows.some((row) => row.epoch) ? "rows of-epochs" : "rows" },
      ...views.map((view) => view.element),
    ),
    draw(state) {
      for (const [line, view] of views.entries()) {
        const row = rowAt(state, line);
        view.element.classList.toggle("vacant", !row && line > 0);
        view.element.classList.toggle("begins", Boolean(row?.epoch && row.begins));
        view.element.classList.toggle("unused", Boolean(row?.unused));
        const held = row ? state.at(row.place) : [];
        const earlier = held.length > view.slots ? t("{count} earlier", { count: held.length - view.slots }) : "";
        setText(
          view.title,
          [(row?.begins || line === 0) && row?.epoch, row?.title, earlier].filter(Boolean).join(t(", ")),
        );
        if (!captioned) continue;
        const labels = state.at(row?.captions ?? "").map((token) => state.run.records[recordOf(state.run, token)].text);
        view.captions.replaceChildren(...labels.map((label) => h("span", { title: label }, label)));
      }
    },
  };
}
