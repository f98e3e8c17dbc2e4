// What web/pages/door.py sends.

/** @typedef {import("../stage/types.js").Run} Run */
/** @typedef {Pick<Run, "stations" | "tokens" | "steps"> & {level: number, batches: number[][], accuracy: number}} Stop */
/** @typedef {{label: string, hint?: string, page: string, query: Record<string, string>}} Link */

/**
 * @typedef {object} Door
 * @property {Partial<Run>} shared What the runs of all the stops have in common.
 * @property {Stop[]} stops
 * @property {string} model What was trained, and on what.
 * @property {Link[]} places
 * @property {Link[]} tools
 */

export {};
