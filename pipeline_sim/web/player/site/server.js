// Stands in for what can't run in a browser.
import { h } from "../common/dom.js";
import { t } from "../common/words.js";

/**
 * @param {{why: string, inApp: string, examples: Record<string, string>}} data
 * @param {import("../common/host.js").Host} host
 */
export function mount({ why, inApp, examples }, { root }) {
  const onward = inApp
    ? h("a", { class: "button primary", href: inApp }, t("Open this in the live app"))
    : h("p", {}, t("With pipeline-sim installed, this command starts one:"), " ", h("code", {}, "pipeline-sim serve"));
  const items = Object.entries(examples).map(([href, title]) => h("li", {}, h("a", { href }, title)));
  const list = items.length ? [h("h3", {}, t("These examples play here")), h("ul", {}, ...items)] : [];
  root.append(h("div", { class: "needs-server" }, h("h2", {}, why), onward, ...list));
}
