export const GAP = -1;

/** Where every token is, and what every fact says, at one step. It applies moves and knows no library's rules. */
export class State {
  step = -1;
  /** @type {Map<string, number[]>} */
  places = new Map();
  /** @type {string[]} Each token's place. */
  where = [];
  /** @type {Record<string, any>} */
  facts = {};

  /** @param {import("./types.js").Run} run */
  constructor(run) {
    this.run = run;
    const parts = run.stations.flatMap((station) => station.parts);
    this.loose = new Set(parts.map((part) => part.type === "tray" && part.order === "loose" && part.place));
  }

  /** @param {import("./types.js").Run} run */
  static atEnd(run) {
    const state = new State(run);
    state.seek(run.steps.length - 1);
    return state;
  }

  /** A loose place has a GAP where a token has left. @param {string} place */
  at(place) {
    return this.places.get(place) ?? [];
  }

  /** @param {string} place */
  count(place) {
    const held = this.at(place);
    return this.loose.has(place) ? held.filter((token) => token !== GAP).length : held.length;
  }

  get now() {
    return this.run.steps[this.step];
  }

  /** @param {number} target */
  seek(target) {
    // Replaying from the start is quick enough that no step needs to know how to undo itself.
    if (target < this.step) Object.assign(this, new State(this.run));
    while (this.step < target) {
      const { moves, facts } = this.run.steps[++this.step];
      for (const move of moves) this.move(move[0], move[1], move[2]);
      for (const name in facts) this.facts[name] = facts[name];
    }
  }

  /** @param {number} token @param {string} place @param {number} index */
  move(token, place, index) {
    const from = this.places.get(this.where[token]);
    if (from && this.loose.has(this.where[token])) from[from.indexOf(token)] = GAP;
    else from?.splice(from.indexOf(token), 1);
    this.where[token] = place;
    if (!place) return;
    const to = this.places.get(place);
    if (!to) this.places.set(place, [token]);
    else if (this.loose.has(place) && to.includes(GAP)) to[to.indexOf(GAP)] = token;
    else if (index < 0) to.push(token);
    else to.splice(index, 0, token);
  }
}

/**
 * Return what a batch holds, however deeply, or else the token itself.
 * @param {import("./types.js").Run} run
 * @param {number} token
 * @returns {number[]}
 */
export function unpacked(run, token) {
  const [kind, , , members] = run.tokens[token];
  return kind === "batch" ? members.flatMap((member) => unpacked(run, member)) : [token];
}

/** The record that a token, or a pair's picture, is a copy of. @param {import("./types.js").Run} run @param {number} token */
export function recordOf(run, token) {
  const [kind, number, , members] = run.tokens[token];
  return kind === "pair" ? run.tokens[members[0]][1] : number;
}
