// Lining two runs up, batch for batch.

/** @typedef {import("./types.js").Run} Run */

/** @param {Run} run */
function landmarks(run) {
  return [0, ...run.stops, run.steps.length - 1];
}

/**
 * Return the step of `after` that is as far through the same batch as `step` is in `before`.
 * @param {Run} before
 * @param {number} step
 * @param {Run} after
 */
export function samePlace(before, step, after) {
  const [old, now] = [landmarks(before), landmarks(after)];
  if (step === 0) return 0;
  const leg = old.findIndex((mark) => mark >= step);
  if (step === old.at(-1) || leg >= now.length) return after.steps.length - 1;
  return now[leg - 1] + Math.round(((now[leg] - now[leg - 1]) * (step - old[leg - 1])) / (old[leg] - old[leg - 1]));
}

/**
 * Return each run's step at each moment of playing them together. All deliver their n-th batch at the same moment.
 * @param {Run[]} runs
 */
export function together(runs) {
  const marks = runs.map(landmarks);
  const moments = [runs.map(() => 0)];
  const beats = [1];
  const stops = [];
  for (let leg = 1; leg < Math.max(...marks.map((each) => each.length)); leg++) {
    const spans = marks.map((each) => [leg - 1, leg].map((index) => each[Math.min(index, each.length - 1)]));
    const lengths = spans.map(([from, to]) => to - from);
    const longest = Math.max(...lengths);
    const leader = lengths.indexOf(longest);
    for (let done = 1; done <= longest; done++) {
      moments.push(spans.map(([from], side) => from + Math.floor((lengths[side] * done) / longest)));
      beats.push(runs[leader].steps[spans[leader][0] + done].beats);
    }
    if (runs.some((run) => leg <= run.stops.length)) stops.push(moments.length - 1);
  }
  return { moments, beats, stops };
}
