import { h } from "../common/dom.js";
import { colourOf } from "./palette.js";

/** @typedef {import("./board.js").Board} Board */

// Each value is in the air for this share of the whole move. The cells fill in order, as memory does.
const AIRBORNE = 0.42;
const ARC = 0.1;

/**
 * Move every value from its place on one board to its place on another. Returns a function that ends the move.
 * @param {Board | null} source With none, the cells just appear.
 * @param {Board} target
 * @param {HTMLElement} stage
 * @param {number} milliseconds
 */
export function fly(source, target, stage, milliseconds) {
  if (source?.tiles && target.tiles) return flyTiles(source, target, milliseconds);
  const frame = stage.getBoundingClientRect();
  const sky = h("canvas", { class: "sky", width: frame.width, height: frame.height });
  const pen = /** @type {CanvasRenderingContext2D} */ (sky.getContext("2d"));
  const routes = source ? planRoutes(source, target, frame) : [];
  const began = performance.now();
  let request = 0;

  function draw() {
    const elapsed = (performance.now() - began) / milliseconds;
    if (elapsed >= 1) return land();
    pen.clearRect(0, 0, sky.width, sky.height);
    for (const { from, to, colour, leaves } of routes) {
      const time = (elapsed - leaves) / AIRBORNE;
      if (time <= 0 || time >= 1) continue;
      const along = time * time * (3 - 2 * time);
      const [left, top, width, height] = from.map((start, side) => start + (to[side] - start) * along);
      const lift = Math.min(top, ARC * Math.abs(to[0] - from[0]) * Math.sin(Math.PI * along));
      pen.fillStyle = colour;
      pen.fillRect(left, top - lift, width, height);
    }
    target.fill((target.grid.cells * (elapsed - AIRBORNE)) / (1 - AIRBORNE));
    request = requestAnimationFrame(draw);
  }

  function land() {
    cancelAnimationFrame(request);
    sky.remove();
    target.fill(target.grid.cells);
  }

  stage.append(sky);
  draw();
  return land;
}

/** @param {number} position @param {Board} target */
function departure(position, { grid }) {
  return ((1 - AIRBORNE) * Math.floor(position / grid.depth)) / (grid.cells - 1);
}

/** @param {Board} source @param {Board} target @param {DOMRect} frame */
function planRoutes(source, target, frame) {
  const [from, to] = [boxes(source, frame), boxes(target, frame)];
  const positions = new Map([...source.offsets].map((offset, position) => [offset, position]));
  return [...target.offsets].map((offset, position) => ({
    from: from(positions.get(offset) ?? 0),
    to: to(position),
    colour: `rgb(${colourOf(target.bytes, offset).join(" ")})`,
    leaves: departure(position, target),
  }));
}

/** Return where each value is drawn. A pixel's three lie side by side. @param {Board} board @param {DOMRect} frame */
function boxes({ element, grid }, frame) {
  const box = element.getBoundingClientRect();
  const size = box.width / grid.columns;
  return (/** @type {number} */ position) => {
    const [column, row] = grid.corner(Math.floor(position / grid.depth));
    const left = box.left - frame.left + (column + (position % grid.depth) / grid.depth) * size;
    return [left, box.top - frame.top + row * size, size / grid.depth, size];
  };
}

/** @param {Board} source @param {Board} target @param {number} milliseconds */
function flyTiles(source, target, milliseconds) {
  const moves = (target.tiles ?? []).map((tile, position) => {
    const to = tile.getBoundingClientRect();
    const from = source.tiles?.[source.offsets.indexOf(target.offsets[position])].getBoundingClientRect() ?? to;
    const [right, down] = [
      from.x + from.width / 2 - to.x - to.width / 2,
      from.y + from.height / 2 - to.y - to.height / 2,
    ];
    return tile.animate(
      [
        { translate: `${right}px ${down}px`, opacity: 0, zIndex: 1, offset: 0 },
        { translate: `${right}px ${down}px`, opacity: 1, offset: 0.08 },
        { translate: "0 0", zIndex: 1 },
      ],
      {
        delay: departure(position, target) * milliseconds,
        duration: AIRBORNE * milliseconds,
        easing: "ease-in-out",
        fill: "backwards",
      },
    );
  });
  return () => {
    for (const move of moves) move.cancel();
  };
}
