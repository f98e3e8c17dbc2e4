import { download, h, setText } from "../common/dom.js";
import { t } from "../common/words.js";

/**
 * The TensorFlow program, with the current part lit.
 * @param {import("./types.js").Run} run
 * @returns {import("./types.js").Panel}
 */
export function codePanel(run) {
  const { text, lines } = run.program;
  const rows = text
    .trimEnd()
    .split("\n")
    .map((line) => h("span", { class: /^\s*#/.test(line) ? "row remark" : "row" }, `${line}\n`));
  const listing = h(
    "pre",
    { tabindex: 0, role: "group", "aria-label": t("TensorFlow program") },
    h("code", {}, ...rows),
  );
  const copy = h("button", { class: "button" }, t("Copy"));
  copy.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text);
      setText(copy, t("Copied"));
    } catch {
      // A page served over plain HTTP, as from a teacher's laptop, has no clipboard API.
      getSelection()?.selectAllChildren(listing);
      setText(copy, document.execCommand("copy") ? t("Copied") : t("Press Ctrl+C"));
    }
    setTimeout(() => setText(copy, t("Copy")), 2000);
  });
  const save = () => download(new Blob([text], { type: "text/x-python" }), "pipeline.py");
  const tools = h("div", { class: "tools" }, copy, h("button", { class: "button", onclick: save }, t("Download")));
  let lit = "";
  return {
    element: h(
      "div",
      { class: "code" },
      h("div", { class: "heading" }, h("h2", {}, t("TensorFlow program")), tools),
      listing,
    ),
    draw(state) {
      const name = state.steps[state.step].line;
      if (name === lit) return;
      lit = name;
      const [first, last] = lines[name] ?? [-1, -1];
      for (const [index, row] of rows.entries()) row.classList.toggle("lit", first <= index && index <= last);
      requestAnimationFrame(() => {
        if (!rows[first]) return;
        const above = rows[first].offsetTop < listing.scrollTop;
        const below = rows[last].offsetTop + rows[last].offsetHeight > listing.scrollTop + listing.clientHeight;
        if (above || below) listing.scrollTop = rows[first].offsetTop - listing.clientHeight / 3;
      });
    },
  };
}
