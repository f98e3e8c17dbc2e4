import { keepInAddress } from "../common/address.js";

/**
 * Keep what the learner points at in the link, as a few numbers that only the view understands.
 * @param {import("../common/host.js").Host} host
 * @returns {{start: number[], note: (point: number[]) => void}} What the link or the file asks for, if anything.
 */
export function rememberPoint(host) {
  const { memory } = host;
  keepInAddress("point", () => memory.point?.join() || null, host);
  return {
    start: memory.point ?? [],
    note(point) {
      memory.point = point;
    },
  };
}
