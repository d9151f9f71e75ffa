// Golomb's recursion, worked out only where it is in sight. Every block has one cell taken: the
// hole, or a cell of a larger block's centre tile. The block's own tile leaves that quadrant out.
import { covers, meets } from "./cells.js";

const MOST_CELLS = 270 ** 2; // With more in sight, groups of tiles are drawn as one.
const MOST_GROUPED_CELLS = 130 ** 2;

const tilesIn = (level) => (4 ** level - 1) / 3;
const quadrantOf = ([row, col], level) => 2 * ((row >> (level - 1)) & 1) + ((col >> (level - 1)) & 1);

/** The cell that acts as a quadrant's hole, counted from the quadrant's top left. */
function takenIn(taken, level, quadrant) {
  const last = 2 ** (level - 1) - 1;
  if (quadrant === quadrantOf(taken, level)) return [taken[0] & last, taken[1] & last];
  return [quadrant >> 1 ? 0 : last, quadrant & 1 ? 0 : last];
}

export class Golomb {
  constructor({ depth, centreLast }) {
    Object.assign(this, { depth, centreLast, count: tilesIn(depth) });
  }

  /** How many levels are too small to draw in this area. */
  hiddenLevels({ rows, cols }) {
    return rows * cols <= MOST_CELLS ? 0 : Math.ceil(Math.log2((rows * cols) / MOST_GROUPED_CELLS) / 2);
  }

  /** The tiles of the blocks in an area. `was` is a tile's notch when the hole was `before`. */
  tiles(area, { hole, before }, hidden = 0) {
    const found = [];
    const scale = 2 ** hidden;
    const visit = (top, left, level, taken, earlier, first) => {
      if (level <= hidden || !meets(area, top, left, 2 ** level)) return;
      const half = 2 ** (level - 1);
      const [notch, was] = [quadrantOf(taken, level), quadrantOf(earlier, level)];
      const position = this.centreLast ? first + tilesIn(level) - 1 : first;
      found.push({ row: top + half - scale, col: left + half - scale, notch, was, level, scale, position });
      for (const q of level > hidden + 1 ? [0, 1, 2, 3] : []) {
        const start = first + !this.centreLast + q * tilesIn(level - 1);
        const [row, col] = [top + (q >> 1) * half, left + (q & 1) * half];
        visit(row, col, level - 1, takenIn(taken, level, q), takenIn(earlier, level, q), start);
      }
    };
    visit(0, 0, this.depth, hole, before ?? hole, 0);
    return found;
  }

  tileAt([row, col], state, hidden = 0) {
    return this.tiles({ row, col, rows: 1, cols: 1 }, state, hidden).find((tile) => covers(tile, [row, col]));
  }

  /** From 1. Unlike `position` it is exact past 2^53. */
  numberOf(tile) {
    const within = (level) => (4n ** BigInt(level) - 1n) / 3n;
    let number = this.centreLast ? within(tile.level) : 1n;
    for (let level = this.depth; level > tile.level; level--) {
      number += BigInt(quadrantOf([tile.row, tile.col], level)) * within(level - 1) + BigInt(!this.centreLast);
    }
    return number;
  }

  /** How many tiles above a level turn when the hole moves: up to a billion, in few kinds of block. */
  turned(from, to, above, level = this.depth, known = new Map()) {
    if (level <= above || (from[0] === to[0] && from[1] === to[1])) return 0;
    const key = `${level} ${from} ${to}`;
    if (!known.has(key)) {
      let count = Number(quadrantOf(from, level) !== quadrantOf(to, level));
      for (const q of [0, 1, 2, 3])
        count += this.turned(takenIn(from, level, q), takenIn(to, level, q), above, level - 1, known);
      known.set(key, count);
    }
    return known.get(key);
  }
}
