// What web/site/live.py writes into the page, and what web/site/host.py answers.

/** @typedef {import("../common/links.js").Query} Query */
/** @typedef {{page: string, query: Query}} Link */
/** @typedef {{view: string, title: string, data: any}} Answer */

/**
 * @typedef {object} Language
 * @property {string} name
 * @property {Record<string, string>} pages Their labels.
 * @property {Record<string, Record<string, string>>} examples For a page that needs a server: files, and their titles.
 * @property {string} list The file that lists the static pages.
 * @property {Record<string, string>} words
 */

/**
 * @typedef {object} Site
 * @property {string} app The Streamlit app's address, or nothing.
 * @property {string} build
 * @property {Record<string, Language>} languages
 * @property {[string, Query][]} prepared The links that were answered in advance.
 * @property {string[]} trackers How the parameters that mail and chat add to links begin.
 * @property {string[]} needServer
 */

export {};
