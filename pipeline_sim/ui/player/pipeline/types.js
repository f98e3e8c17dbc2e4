// The shape of what story/stage.py sends.

/**
 * @typedef {object} Step
 * @property {string} say
 * @property {string} thread Who moved.
 * @property {string} line The part of the program to light.
 * @property {boolean} notable
 * @property {[token: number, place: string, index: number][]} moves An index of -1 means the end.
 * @property {Record<string, any>} facts
 */

/** @typedef {{file: number, tag: string, key: string, text: string, picture: number | null}} Example */
/** @typedef {{name: string, letter: string, start: number, count: number | null}} DataFile */
/** @typedef {{happened: string, remedy: string, fix: object | null, at_end: boolean}} Finding */

/**
 * @typedef {object} Scenario
 * @property {boolean} reads_files
 * @property {boolean} shuffles_records
 * @property {boolean} joins
 * @property {boolean} coordinator
 * @property {number} threads
 * @property {number} total
 * @property {number} producer_capacity
 * @property {number} capacity
 * @property {number} min_after_dequeue
 * @property {number} batch_size
 * @property {number | null} num_epochs
 * @property {number | null} damaged_record
 * @property {"together" | "separate" | "extra"} fetch
 */

/**
 * @typedef {object} Run
 * @property {string} id
 * @property {Scenario} scenario
 * @property {DataFile[]} files
 * @property {number} window How many records of a file are in view at a time.
 * @property {Record<number, Example>} records By number; only those that can come into view.
 * @property {string[]} pictures
 * @property {[kind: "name" | "record", number: number, epoch: number][]} tokens
 * @property {Step[]} steps
 * @property {number[]} deliveries The steps at which a sess.run returns.
 * @property {{text: string, lines: Record<string, [number, number]>}} program
 * @property {{exact: boolean, verdict: string, reason: string}} order
 * @property {string[]} remarks
 * @property {{symptom: string, ends_normally: boolean, console: string[], findings: Finding[]} | null} trouble
 * @property {{made: string[], threads: string[], can_move: string[]} | null} choices
 * @property {string[]} palette
 * @property {string[]} panels Which parts to show besides the stage.
 */

/** @typedef {{element: HTMLElement, draw: (state: import("./state.js").State) => void}} Panel */

export {};
