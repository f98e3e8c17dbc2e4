/**
 * How values are laid out: as one or more pictures of `height` by `width` cells, each cell holding `depth` values.
 * @typedef {object} Arrangement
 * @property {number} height
 * @property {number} width
 * @property {number} [depth] 3 for colour pixels. One if not given.
 * @property {number} [across] Pictures side by side, before a new row of them begins.
 * @property {number} [gap] Cells between pictures.
 */

/**
 * Return the geometry of `count` values, measured in cells.
 * @param {number} count
 * @param {Arrangement} arrangement
 */
export function createGrid(count, { height, width, depth = 1, across = 1, gap = 0 }) {
  const cells = count / depth;
  const down = Math.ceil(cells / (height * width) / across);

  /** Return the left and top of a cell. @param {number} cell */
  function corner(cell) {
    const picture = Math.floor(cell / (height * width));
    return [
      (picture % across) * (width + gap) + (cell % width),
      Math.floor(picture / across) * (height + gap) + (Math.floor(cell / width) % height),
    ];
  }

  /** Return the cell at a point, or null. @param {number} left @param {number} top */
  function cellAt(left, top) {
    const [column, row] = [Math.floor(left / (width + gap)), Math.floor(top / (height + gap))];
    const [x, y] = [Math.floor(left % (width + gap)), Math.floor(top % (height + gap))];
    const cell = ((row * across + column) * height + y) * width + x;
    return left >= 0 && top >= 0 && column < across && x < width && y < height && cell < cells ? cell : null;
  }

  /** Return the next cell in a direction, over any gap. @param {number} cell @param {number[]} direction */
  function neighbour(cell, [right, below]) {
    const [left, top] = corner(cell);
    const reach = (/** @type {number} */ far) => cellAt(left + 0.5 + right * far, top + 0.5 + below * far);
    const next = reach(1);
    return (next === cell ? null : next) ?? reach(1 + gap) ?? cell;
  }

  const [columns, rows] = [across * (width + gap) - gap, down * (height + gap) - gap];
  return { cells, depth, columns, rows, corner, cellAt, neighbour };
}

/** @typedef {ReturnType<typeof createGrid>} Grid */
