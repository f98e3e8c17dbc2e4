import { pageLink } from "../common/links.js";

/**
 * A link to this same page, which the host answers without a change of page.
 * @param {import("./types.js").Query} query
 * @param {import("../common/host.js").Host} host
 * @param {import("../common/dom.js").Child[]} children
 */
export function ownLink(query, host, ...children) {
  const link = pageLink({ label: "", page: "questions", query }, { ...host, open: (there) => host.open?.(there) });
  link.append(...children.filter((child) => child !== null && child !== false));
  return link;
}
