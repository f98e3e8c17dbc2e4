// What web/lessons/cards.py sends.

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

export {};
