// The data, file by file.
import { h, setText } from "../common/dom.js";
import { t } from "../common/words.js";
import { labelChip, nameChip, recordTile } from "./tiles.js";

/** @typedef {import("./types.js").Panel} Panel */

/** @param {import("./types.js").Shelf} part @param {import("./parts.js").Scene} scene @returns {Panel} */
export function shelf(part, { run, height, compared }) {
  const sizes = run.files.map((file) => Math.min(run.window, file.count ?? 0));
  const longest = Math.max(1, ...sizes);
  const folded =
    longest > (run.pictures.length ? 5 : 3) && run.files.length <= (run.pictures.length ? height - 1 : height / 2);
  const columns = folded ? Math.ceil(longest / (run.pictures.length || longest <= 6 ? 2 : 3)) : longest;
  const stacks = Math.ceil(run.files.length / (height + 2));
  const files = run.files.map((_, index) => fileRow(part, run, index));
  const crowded = compared || run.files.length * longest > 60;
  const attributes = {
    class: `shelf${height < 4 || run.files.length > 4 ? " low" : ""}${crowded ? " dense" : ""}`,
    style: `--columns: ${columns}; --stacks: ${stacks}; --shrink: ${crowded ? 0.55 : 1}`,
  };
  return {
    element: h("div", attributes, ...files.map((file) => file.element)),
    draw(state) {
      for (const file of files) file.draw(state);
    },
  };
}

/**
 * A long file shows only the stretch that is being read.
 * @param {import("./types.js").Shelf} part
 * @param {import("./types.js").Run} run
 * @param {number} index
 * @returns {Panel}
 */
function fileRow({ named, progress, labels, fades, damaged }, run, index) {
  const file = run.files[index];
  const count = file.count ?? 0;
  const records = h("div", { class: `records of-${labels ? "label" : "tile"}s` });
  const note = h("span", { class: "aside" }, file.count === null ? t("does not exist") : count ? "" : t("empty"));
  const chip = named && nameChip(run, index);
  if (chip) chip.dataset.file = String(index);
  const name = named && h("span", { class: "name" }, file.name);
  let [shownFrom, shownRead] = [-1, -1];
  return {
    element: h(
      "div",
      { class: `file${file.count === null ? " missing" : ""}` },
      h("div", { class: "file-name" }, chip, name),
      note,
      records,
    ),
    draw(state) {
      const read = state.facts[`${progress}:${index}`] ?? 0;
      if (read === shownRead) return;
      const first = Math.floor(Math.max(0, read - 1) / run.window) * run.window;
      if (first !== shownFrom) {
        const size = Math.min(run.window, count - first);
        const tiles = Array.from({ length: size }, (_, place) =>
          (labels ? labelChip : recordTile)(run, file.start + first + place),
        );
        tiles[(damaged ?? -1) - file.start - first]?.classList.add("damaged");
        const blanks = Array.from({ length: Math.min(count, run.window) - size }, () => h("i"));
        records.replaceChildren(...tiles, ...blanks);
        if (count > run.window)
          setText(note, t("{first}–{last} of {count}", { first: first + 1, last: first + size, count }));
      }
      [shownFrom, shownRead] = [first, read];
      for (const [place, tile] of [...records.children].entries())
        tile.classList.toggle("read", fades && first + place < read);
    },
  };
}
