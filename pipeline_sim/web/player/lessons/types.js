// What web/pages/lessons.py sends.

/** @typedef {[text: string, code: boolean, strong: boolean][]} Line */
/** @typedef {{name: Line, means: Line, fresh: boolean}} Term */
/** @typedef {{lesson?: string, part?: string, guess?: number, watching?: boolean, homework?: string}} Place A place in the course. Empty for the contents. */
/** @typedef {{name: string, number: number, title: Line, summary: Line, parts: string[]}} Entry */

/**
 * @typedef {object} Card
 * @property {string} lesson
 * @property {string} part
 * @property {string[]} parts
 * @property {Place} next
 * @property {string[]} [homework] The lessons that the link assigns.
 * @property {Term[]} [terms]
 */

/** @typedef {{right: number, why: Line[]}} Verdict */
/** @typedef {{title: string, detail: string, strips: string[][]}} Box */
/** @typedef {{caption: string, run?: import("../stage/types.js").Run, follow?: number | null, boxes?: Box[]}} Still */
/** @typedef {Card & {question: Line[], options: Line[], code: string, still?: Still | null, guess?: number, verdict?: Verdict}} Question Options count from 1, and a guess of 0 is none. */
/** @typedef {{label: string, wanted: string, now: string, met: boolean, why: string}} Condition */
/** @typedef {Card & {task: Line[], code: string, goal: Condition[], hint: Line[], solution: string[], moral: Line[] | null, changes: Record<string, string>, needsApp?: boolean}} Challenge */
/** @typedef {Card & {explanation: Line[]}} Debrief */
/** @typedef {{lessons: Entry[], tracks: {title: string, about: string, names: string[]}[], homework: string[], results: {format: string, version: number}}} Contents */

/**
 * @typedef {object} Bench
 * @property {import("../common/inner.js").Inner & {picks?: import("../common/form.js").Changes[]}} [view]
 * @property {{boxes: (import("../common/form.js").Control & {idle: boolean})[], onStage: boolean, undo: Query | null}} [controls]
 * @property {Line} [watch] What to do with it.
 * @property {string} [failure] Why it can't run.
 * @property {string} [console]
 * @property {import("../shuffle/plots.js").Plot[]} [plots]
 * @property {string[][]} [classes] The plots' legend: names with colours.
 * @property {string} [code]
 * @property {string[]} [notes]
 * @property {Line[][]} [table]
 * @property {{label: string, page: string, query: Query}} [link] The same run on its own page.
 * @property {string} [changed] In a file, the settings that were changed before it was saved.
 * @property {boolean} [needsApp] In a file, whether the part has controls.
 */

/** @typedef {import("../common/links.js").Query} Query */
/** @typedef {{link: Query, edits: Query, problems: import("../common/form.js").Problem[], contents?: Contents, card?: Question | Challenge, bench?: Bench, debrief?: Debrief, saved?: boolean}} Page */

export {};
