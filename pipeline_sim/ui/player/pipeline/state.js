/** Where every token is, and what every fact says, at one step. It applies moves and knows no rule of any queue. */
export class State {
  step = -1;
  /** @type {Map<string, number[]>} */
  places = new Map();
  /** @type {string[]} Each token's place. */
  where = [];
  /** @type {Record<string, any>} */
  facts = {};

  /** @param {import("./types.js").Step[]} steps */
  constructor(steps) {
    this.steps = steps;
  }

  /** @param {string} place */
  at(place) {
    return this.places.get(place) ?? [];
  }

  /** @param {number} target */
  seek(target) {
    // Replaying from the start is quick enough that no step needs to know how to undo itself.
    if (target < this.step) Object.assign(this, new State(this.steps));
    while (this.step < target) {
      const { moves, facts } = this.steps[++this.step];
      for (const move of moves) this.move(move[0], move[1], move[2]);
      for (const name in facts) this.facts[name] = facts[name];
    }
  }

  /** @param {number} token @param {string} place @param {number} index */
  move(token, place, index) {
    const from = this.places.get(this.where[token]);
    from?.splice(from.indexOf(token), 1);
    this.where[token] = place;
    if (!place) return;
    const to = this.places.get(place);
    if (!to) this.places.set(place, [token]);
    else if (index < 0) to.push(token);
    else to.splice(index, 0, token);
  }
}
