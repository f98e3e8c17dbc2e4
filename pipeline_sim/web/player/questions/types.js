// What web/pages/questions.py and answers.py send.

/** @typedef {Record<string, string>} Query */
/** @typedef {{label: string, page: string, query: Query}} Link */
/** @typedef {{link: Query, problems: string[]}} Page */
/** @typedef {{name: string, question: string, title: string, libraries: string[]}} Entry */
/** @typedef {[mark: "-" | "+" | " ", code: string][]} Changes */

/**
 * @typedef {object} List
 * @property {string} search
 * @property {number} longest Of a search.
 * @property {{said: string, entries: Entry[]} | null} found
 * @property {{title: string, entries: Entry[]}[]} topics
 * @property {Entry[]} others Those with nothing to watch.
 * @property {Link} check
 */

/**
 * @typedef {object} Answer
 * @property {string} question
 * @property {string} cause
 * @property {{action: string, detail: string, library: string}[]} fixes
 * @property {Changes} changes What the first fix does to the code.
 * @property {string[]} messages
 * @property {string | null} symptom One that other mistakes have too.
 * @property {string} library
 * @property {Record<string, string>} libraries Those that have a run of the mistake.
 * @property {import("../stage/types.js").Show} [before]
 * @property {import("../stage/types.js").Show | null} [after]
 * @property {boolean} [fixed] Whether the run after the fix is on the stage.
 * @property {string[][]} [pictures] Before the fix, and after it.
 * @property {Changes} [listing] The code that makes those pictures.
 * @property {Link} [onward]
 */

export {};
