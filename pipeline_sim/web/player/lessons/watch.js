import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { line } from "./prose.js";

/**
 * What to do with the bench.
 * @param {{watch: import("./types.js").Line, note?: string}} data
 * @param {import("../common/host.js").Host} host
 */
export function mount({ watch, note }, { root }) {
  const aside = note ? h("span", { class: "nudge" }, ` ${note}`) : null;
  root.append(
    h("div", { class: "lesson" }, h("p", {}, h("b", {}, t("See for yourself:")), " ", ...line(watch), aside)),
  );
}
