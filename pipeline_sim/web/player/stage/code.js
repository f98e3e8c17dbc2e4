import { provideClipboard } from "../common/clipboard.js";
import { download, h, setText } from "../common/dom.js";
import { t } from "../common/words.js";

const WORDS =
  /(#.*)|(f?b?"[^"]*"|b?'[^']*')|\b(class|def|for|in|if|else|while|with|as|try|except|finally|return|yield|from|import|lambda|break)\b|\b(\d+|True|False|None)\b/g;
const COLOURS = ["remark", "string", "keyword", "number"];

/** @param {string} line */
function coloured(line) {
  const row = h("span", { class: "line", style: `--indent: ${line.length - line.trimStart().length + 4}ch` });
  let done = 0;
  for (const found of line.matchAll(WORDS)) {
    row.append(
      line.slice(done, found.index),
      h("span", { class: COLOURS[found.slice(1).findIndex(Boolean)] }, found[0]),
    );
    done = found.index + found[0].length;
  }
  row.append(`${line.slice(done)}\n`);
  return row;
}

/** Scroll to the lit lines. @param {HTMLElement} listing */
function reveal(listing) {
  const lit = /** @type {NodeListOf<HTMLElement>} */ (listing.querySelectorAll(".lit"));
  if (!lit.length) return;
  const [first, last] = [lit[0], lit[lit.length - 1]];
  const [top, bottom] = [first.offsetTop, last.offsetTop + last.offsetHeight];
  if (top < listing.scrollTop || bottom > listing.scrollTop + listing.clientHeight)
    listing.scrollTop = top - Math.max(0, listing.clientHeight - (bottom - top)) / 2;
}

/**
 * The pipeline as someone would write it, with the current part lit. The download has all that it needs to run.
 * @param {import("./types.js").Run} run
 * @returns {import("./types.js").Panel}
 */
export function codePanel(run) {
  const { text, lines, download: whole, prints } = run.code;
  const rows = text.trimEnd().split("\n").map(coloured);
  const listing = h("pre", { tabindex: 0, role: "group", "aria-label": t("Code") }, h("code", {}, ...rows));
  const copy = h("button", { class: "button" }, t("Copy"));
  copy.addEventListener("click", async () => {
    provideClipboard();
    try {
      await navigator.clipboard.writeText(text);
      setText(copy, t("Copied"));
    } catch {
      // Another site's frame may not be allowed the clipboard.
      getSelection()?.selectAllChildren(listing);
      setText(copy, document.execCommand("copy") ? t("Copied") : t("Press Ctrl+C"));
    }
    setTimeout(() => setText(copy, t("Copy")), 2000);
  });
  const save = () => download(new Blob([whole], { type: "text/x-python" }), "pipeline.py");
  const tools = h(
    "div",
    { class: "tools" },
    copy,
    whole !== "" &&
      h(
        "button",
        { class: "button", title: t("With stand-in data, so that it runs as it is"), onclick: save },
        t("Download"),
      ),
  );
  let lit = "";
  new ResizeObserver(() => reveal(listing)).observe(listing);
  return {
    element: h(
      "div",
      { class: whole ? "code" : "code own" },
      h("div", { class: "heading" }, h("h2", {}, t("Code")), tools),
      listing,
      whole !== "" &&
        h(
          "details",
          {},
          h("summary", {}, t("What the download prints")),
          h(
            "pre",
            { tabindex: 0, role: "group", "aria-label": t("What the download prints") },
            h("samp", {}, prints || t("nothing")),
          ),
        ),
    ),
    draw(state) {
      const name = state.now.line;
      if (name === lit) return;
      lit = name;
      const [first, last] = lines[name] ?? [-1, -1];
      for (const [index, row] of rows.entries()) row.classList.toggle("lit", first <= index && index <= last);
      requestAnimationFrame(() => reveal(listing));
    },
  };
}
