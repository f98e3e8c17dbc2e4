// What surrounds every view: the menu, the language, Share, and a word about Python.
import { h, icon } from "../common/dom.js";
import { t } from "../common/words.js";
import { addressOf, HOME } from "./address.js";

/** @typedef {import("./types.js").Link} Link */

/**
 * @param {object} menu
 * @param {[string, Link][]} menu.tabs
 * @param {string} menu.current The page.
 * @param {[string, () => void]} menu.language The other one's name, and the way to it.
 * @param {(link: Link) => void} menu.go
 * @param {() => void} menu.share
 */
export function drawMenu({ tabs, current, language, go, share }) {
  /** @param {string} label @param {Link} link @param {import("../common/dom.js").Attributes} attributes */
  function anchor(label, link, attributes) {
    /** @param {MouseEvent} event */
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      if (!attributes["aria-current"] || link.page !== HOME) go(link); // the stage would lose its settings
    };
    return h("a", { href: addressOf(link), onclick, ...attributes }, label);
  }

  const nav = /** @type {HTMLElement} */ (document.querySelector("nav.site"));
  const focused = [...nav.querySelectorAll("a, button")].indexOf(/** @type {Element} */ (document.activeElement));
  const links = tabs.map(([label, link]) => anchor(label, link, { "aria-current": link.page === current && "page" }));
  nav.replaceChildren(
    anchor("pipeline-sim", { page: HOME, query: {} }, { class: "product" }),
    h("div", { class: "tabs" }, ...links),
    h("button", { class: "button language", onclick: language[1] }, language[0]),
    h("button", { class: "button", onclick: share }, icon("share"), t("Share")),
  );
  /** @type {HTMLElement | undefined} */ (nav.querySelectorAll("a, button")[focused])?.focus();
}

/** @param {string} title A page's own, which is shown. @param {string} label Stands in for it, unseen. */
export function drawTitle(title, label) {
  const heading = /** @type {HTMLElement} */ (document.querySelector("h1"));
  document.title = [title || label, "pipeline-sim"].filter(Boolean).join(" · ");
  heading.textContent = title || document.title;
  heading.classList.toggle("unseen", !title);
}

/** The sign of Python's progress, and the notice of what went wrong. */
export function createSigns() {
  const [bar, word] = [h("progress", { value: 0.1, "aria-hidden": "true" }), h("span")];
  const sign = h("div", { class: "sign", "aria-live": "polite" }, word, bar);
  const notice = h("p", { class: "trouble", role: "alert", hidden: true });
  document.querySelector("header")?.append(sign, notice);
  return {
    /** @param {number} share */
    progressed: (share) => bar.setAttribute("value", String(share)),

    /**
     * @param {object} state
     * @param {"starting" | "ready" | "failed"} state.python
     * @param {boolean} state.waiting For an answer.
     * @param {string} state.reason Why Python, or the last answer, failed.
     * @param {string} state.list The address of the static pages.
     */
    draw({ python, waiting, reason, list }) {
      document.body.dataset.python = python;
      document.querySelector("main")?.setAttribute("aria-busy", String(waiting));
      sign.hidden = python !== "starting" && !waiting;
      bar.hidden = python !== "starting";
      sign.classList.toggle("awaited", waiting);
      word.textContent = waiting ? t("This will show as soon as Python has started.") : t("Starting Python…");
      if (bar.hidden) word.textContent = t("Working…");
      notice.hidden = !reason;
      const said =
        python === "failed"
          ? t("Python couldn't start in this browser, so settings can't be changed.")
          : t("This couldn't be shown.");
      const examples = h("a", { href: list }, t("The examples still play."));
      notice.replaceChildren(...(reason ? [said, " ", examples, " ", h("small", {}, reason)] : []));
    },
  };
}
