// A site's addresses are the app's own, under the folder that <base> names.

/** @typedef {import("./types.js").Link} Link */
/** @typedef {import("./types.js").Site} Site */

export const HOME = "pipeline";
const ROOT = new URL(".", document.baseURI);

/** @returns {Link} */
export function currentLink() {
  const folder = location.pathname.slice(ROOT.pathname.length).replace(/\/?(index\.html)?$/, "");
  const query = Object.fromEntries(new URLSearchParams(location.search));
  // An embedded link has always shown the stage, and never the front door.
  return { page: folder || HOME, query: query.embed ? { v: "1", ...query } : query };
}

/** @param {Link} link @param {string} [app] For the same place in the Streamlit app. */
export function addressOf({ page, query }, app) {
  const path = page === HOME ? "" : page;
  const search = String(new URLSearchParams(query)).replace(/%(2C|28|29|3D)/g, decodeURIComponent);
  return (app ? `${app}/${path}` : ROOT.href + (path && `${path}/`)) + (search && `?${search}`);
}

/** @param {Site} site @param {string} name */
export function assetOf(site, name) {
  return `${ROOT.href}live/${name}?build=${site.build}`;
}

/** Return the number of the prepared answer that fits a link but for its step, or -1. @param {Site} site @param {Link} link */
export function preparedFor(site, { page, query }) {
  /** @param {string} name */
  const matters = (name) => name !== "lang" && !site.trackers.some((start) => name.startsWith(start));
  /** @param {import("./types.js").Query} some */
  const spelled = (some) => JSON.stringify(Object.entries(some).sort());
  /** @param {import("./types.js").Query} wanted */
  const find = (wanted) =>
    site.prepared.findIndex(([name, each]) => name === page && spelled(each) === spelled(wanted));

  if (site.needServer.includes(page)) return find({ v: "1" });
  const given = Object.fromEntries(Object.entries(query).filter(([name]) => matters(name)));
  const { step = "0", ...settings } = given;
  if (find(given) >= 0) return find(given);
  return /^\d+$/.test(step) ? find({ v: "1", ...settings }) : -1;
}
