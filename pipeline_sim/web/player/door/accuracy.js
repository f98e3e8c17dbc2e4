import { h, setText } from "../common/dom.js";
import { t } from "../common/words.js";

/** The model's accuracy at the chosen stop, above a bar for every stop. @param {import("./types.js").Door} door */
export function accuracyPanel({ stops, model }) {
  const figure = h("p", { class: "figure", role: "status" });
  const bars = stops.map(({ level, accuracy }) =>
    h("div", {}, h("i", { style: `height: ${accuracy}%` }), h("span", {}, String(level))),
  );
  return {
    element: h(
      "section",
      { class: "accuracy" },
      h("div", { class: "title" }, h("b", {}, t("A model's accuracy")), h("span", {}, t("on made-up test data"))),
      h(
        "div",
        { class: "box" },
        figure,
        h("div", { class: "bars", "aria-hidden": "true" }, ...bars),
        h("p", {}, model),
      ),
    ),
    /** @param {number} stop */
    draw(stop) {
      setText(figure, `${stops[stop].accuracy}%`);
      for (const [index, bar] of bars.entries()) bar.classList.toggle("chosen", index === stop);
    },
  };
}
