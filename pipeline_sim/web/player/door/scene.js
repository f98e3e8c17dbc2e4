import { createStage } from "../stage/stage.js";
import { State } from "../stage/state.js";
import { still } from "../stage/tiles.js";

const ROWS = 8; // of tiles, in the files, the buffer and the batches alike

/**
 * The stage for one stop of the slider. Batches that are still to come show in their colours, so that the slider's
 * effect needs no waiting.
 * @param {import("./types.js").Door} door
 * @param {import("./types.js").Stop} stop
 * @param {number} delivered How many pictures are in batches at the start.
 */
export function createScene({ shared }, stop, delivered) {
  const run = /** @type {import("../stage/types.js").Run} */ ({ ...shared, ...stop });
  const stage = createStage(run, ROWS, null);
  const state = new State(run);
  const slots = stage.element.querySelectorAll(".sink .slot");
  const order = stop.batches.flat();
  for (const [index, token] of order.entries()) slots[index].append(still(run, token));

  const places = new Set(run.stations.at(-1)?.parts.map((part) => "place" in part && part.place));
  const count = () => order.filter((token) => places.has(state.where[token])).length;
  const last = run.steps.length - 1;
  do state.seek(state.step + 1);
  while (count() < delivered && state.step < last);
  stage.draw(state, 0);

  return {
    element: stage.element,
    delivered: count,
    /** Take a step, or start again after the last. Return whether there is another. @param {number} milliseconds */
    advance(milliseconds) {
      const again = state.step === last;
      state.seek(again ? 0 : state.step + 1);
      stage.draw(state, again ? 0 : milliseconds);
      return state.step < last;
    },
  };
}
