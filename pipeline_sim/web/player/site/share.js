// The Share dialog. The link is there at once, and Python adds the QR code.
import { provideClipboard } from "../common/clipboard.js";
import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { addressOf } from "./address.js";

/** @typedef {{url: string, only_here: boolean, qr_code: string | null, iframe: string}} Shared */

/**
 * @param {import("./types.js").Link} link
 * @param {{hideable?: Record<string, string>, spoiler?: string}} data The page's.
 * @param {(...given: unknown[]) => Promise<Shared>} share See web/site/host.py.
 */
export function openShare({ page, query }, { hideable = {}, spoiler }, share) {
  provideClipboard();
  const { embed: _, ...kept } = query;
  if (kept.homework) delete kept.lang; // each student gets their browser's language
  const offered = Object.keys(hideable);
  const hidden = new Set(kept.hide === "all" ? offered : kept.hide?.split(","));
  const [top, bottom] = [h("div"), h("div")];
  top.append(copyable(addressOf({ page, query: kept })), h("p", {}, t("The QR code comes when Python has started.")));

  async function draw() {
    const all = offered.length > 1 && offered.every((name) => hidden.has(name));
    const about = await share(addressOf({ page, query: {} }), kept, all ? ["all"] : [...hidden]).catch(() => null);
    if (!about) return top.lastChild?.replaceWith(h("p", {}, t("There is no QR code without Python.")));
    const here = t("Only this computer can open this link. To serve a class, see docs/hosting.md.");
    top.replaceChildren(
      copyable(about.url),
      about.only_here ? h("p", {}, here) : "",
      about.qr_code
        ? h("img", { src: about.qr_code, alt: t("QR code of the link") })
        : h("p", {}, t("This link is too long for a QR code.")),
    );
    bottom.replaceChildren(h("details", {}, h("summary", {}, t("Embed in a page")), copyable(about.iframe)));
  }

  const boxes = Object.entries(hideable).map(([name, label]) => {
    const onchange = () => {
      if (!hidden.delete(name)) hidden.add(name);
      draw();
    };
    return h("label", {}, h("input", { type: "checkbox", checked: hidden.has(name), onchange }), label);
  });
  const dialog = h(
    "dialog",
    { class: "share", "aria-label": t("Share this view"), closedby: "any", onclose: () => dialog.remove() },
    h("form", { method: "dialog" }, h("h2", {}, t("Share this view")), h("button", { class: "button" }, t("Close"))),
    spoiler ? h("p", { class: "warning" }, spoiler) : null,
    top,
    boxes.length > 0 && h("details", {}, h("summary", {}, t("Controls to hide from whoever opens it")), ...boxes),
    bottom,
  );
  document.body.appendChild(dialog).showModal();
  draw();
}

/** @param {string} text */
function copyable(text) {
  const onclick = () => navigator.clipboard.writeText(text).then(() => button.replaceChildren(t("Copied")));
  const button = h("button", { class: "button", onclick }, t("Copy"));
  return h("div", { class: "copyable" }, h("code", {}, text), button);
}
