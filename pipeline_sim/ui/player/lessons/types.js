// What ui/lessons/cards.py sends.

/** @typedef {[text: string, code: boolean, strong: boolean][]} Line */
/** @typedef {{name: Line, means: Line, fresh: boolean}} Term */
/** @typedef {{lesson?: string, part?: string, guess?: number}} Place A place in the course. Empty for the contents. */
/** @typedef {{name: string, title: Line, summary: Line, parts: string[]}} Entry */

/**
 * @typedef {object} Card
 * @property {string} lesson
 * @property {string} part
 * @property {string[]} parts
 * @property {Place} back
 * @property {Place} next
 * @property {Term[]} [terms]
 */

/** @typedef {{guess: number, right: number, why: Line[]}} Verdict Options count from 1, and a guess of 0 is none. */
/** @typedef {Card & {question: Line[], options: Line[], code: string, verdict?: Verdict}} Question */
/** @typedef {{label: string, wanted: string, now: string, met: boolean}} Condition */
/** @typedef {Card & {task: Line[], code: string, goal: Condition[], hint: Line[], solution: string[], moral: Line[] | null}} Challenge */

export {};
