// The shape of what stage/staging.py sends. core/payload.py declares and explains it.

/** @typedef {"record" | "label" | "name" | "index" | "batch" | "pair"} TokenKind */
/** @typedef {[kind: TokenKind, number: number, mark: string, members: number[], crop: [number, number] | null]} Token */
/** @typedef {"tile" | "chip" | "label" | "pair"} Shape */

/**
 * @typedef {object} Step
 * @property {string} say
 * @property {string} actor
 * @property {string} line
 * @property {number} beats
 * @property {[token: number, place: string, index: number][]} moves An index of -1 means the end.
 * @property {Record<string, any>} facts
 */

/** @typedef {{type: "shelf", named: boolean, progress: string, labels: boolean, fades: boolean, damaged: number | null}} Shelf */
/** @typedef {{type: "tray", place: string, size: number, shape: Shape, each: number, order: string, flat: boolean}} Tray */
/** @typedef {{type: "badge", actor: string}} Badge */
/** @typedef {{type: "note", text: string, fact: string}} Note */
/** @typedef {{type: "gauge", place: string, capacity: number, top: string, level: number | null, level_name: string}} Gauge */
/** @typedef {{place: string, title: string, opens: number, unused: boolean, captions: string, epoch: string, begins: boolean}} Row */
/** @typedef {{type: "rows", size: number, rows: Row[], shape: Shape}} Rows */
/** @typedef {{type: "crew", members: [string, Part[]][]}} Crew */
/** @typedef {Shelf | Tray | Badge | Note | Gauge | Rows | Crew} Part */

/** @typedef {import("../common/form.js").Control} Control */

/** @typedef {{chain: string, index: number, controls: Control[], swaps: Record<string, string>}} Call */

/**
 * @typedef {object} Station
 * @property {string} key
 * @property {"source" | "buffer" | "gate" | "worker" | "sink"} kind
 * @property {string} title
 * @property {Part[]} parts
 * @property {string} detail
 * @property {string} hint
 * @property {number | null} lane
 * @property {[place: string, capacity: number] | null} count
 * @property {Call | null} call
 * @property {[chain: string, index: number] | null} adds
 */

/** @typedef {{step: number, tokens: number[], marks: string[], unused: boolean}} Delivery */
/** @typedef {{title: string, deliveries: Delivery[], ends: number, lost: number[], lost_count: number, batched: boolean}} Round */
/** @typedef {{action: string, changes: Record<string, string>, cost: string}} OfferedFix */
/** @typedef {{mistake: string, seen: string, cause: string, fixes: OfferedFix[]}} Fault */
/** @typedef {{symptom: string, console: string[], faults: Fault[], ends_normally: boolean, from_step: number}} Trouble */
/** @typedef {{made: string[], made_by: number[], threads: [string, string, string][], can_move: string[][]}} Choices */
/** @typedef {{file: number, tag: string, key: string, text: string, picture: number | null}} Example */
/** @typedef {{name: string, letter: string, start: number, count: number | null}} DataFile */
/** @typedef {{counts: Record<number, number>, earliest: number | null, latest: number | null, reasons: string[]}} Positions */

/**
 * @typedef {object} Run
 * @property {string} id
 * @property {string} library
 * @property {Station[]} stations
 * @property {Token[]} tokens
 * @property {Step[]} steps
 * @property {number[]} stops The steps at which something is delivered.
 * @property {Record<string, string>} places
 * @property {Round[]} rounds
 * @property {{text: string, lines: Record<string, [number, number]>, download: string, prints: string}} code
 * @property {boolean} exact
 * @property {[verdict: string, reason: string]} fidelity
 * @property {string} verdict
 * @property {string[]} remarks
 * @property {Record<string, string>} idle
 * @property {Trouble | null} trouble
 * @property {string[]} lanes
 * @property {[name: string, hint: string, source: string][]} counters
 * @property {Choices | null} choices
 * @property {Record<string, string[]>} chains
 * @property {[name: string, hint: string, call: string][]} offers
 * @property {boolean} unfinished
 * @property {Control[]} settings
 * @property {DataFile[]} files
 * @property {number} window How many records of a file are in view at a time.
 * @property {Record<number, Example>} records By number; only those that can come into view.
 * @property {string[]} pictures
 * @property {string[]} palette
 */

/**
 * What the page adds to a run.
 * @typedef {object} Setting
 * @property {string[]} panels Which parts to show besides the stage.
 * @property {boolean} [folded] Whether the counters start folded away.
 * @property {string} [family] Runs of one family continue each other, so the learner keeps their place.
 * @property {string[]} [locked] Those that the link hides.
 * @property {Run} [pinned] Run A, to compare with.
 * @property {{seeds: number, batches: number, records: Record<number, Positions>}} [positions]
 */

/** @typedef {Run & Setting} Show */
/** @typedef {{element: HTMLElement, draw: (state: import("./state.js").State) => void}} Panel */

/** @typedef {Parameters<typeof import("../common/links.js").pageLink>[0]} Link */

/**
 * What web/pages/pipeline.py sends.
 * @typedef {object} Page
 * @property {Record<string, string>} link Its settings, and what is kept.
 * @property {Record<string, string>} settings
 * @property {Record<string, string>} kept What stays in the link when the library changes.
 * @property {Record<string, string>} edits Those that this answers.
 * @property {Record<string, number>} start
 * @property {import("../common/form.js").Problem[]} problems
 * @property {Control | null} library Null if the link hides it, like the next three.
 * @property {Control | null} examples
 * @property {boolean | null} comparing
 * @property {import("../common/form.js").Group[]} form
 * @property {string} introduction
 * @property {Link[]} links
 * @property {{title: string, mistakes: {title: string, cause: string, fixes: string[], link: Link | null}[]} | null} symptom
 * @property {Show | null} run
 */

export {};
