// Any other tiling, as the list that Python solved. It answers the same questions as Golomb's.
import { covers, meets } from "./cells.js";

export class Listed {
  constructor(columns) {
    const numbers = columns.number ?? columns.row.map((_, index) => index + 1);
    // A repeat's tile is listed on each side of an edge that it crosses, and counts once.
    const positions = new Map([...new Set(numbers)].map((number, position) => [number, position]));
    this.count = positions.size;
    this.bare = columns.bare;
    this.all = columns.row.map((row, index) => ({
      row,
      col: columns.col[index],
      notch: columns.notch[index],
      level: columns.level?.[index],
      scale: columns.scale?.[index] ?? 1,
      trueScale: (columns.trueScale ?? columns.scale)?.[index],
      index,
      position: positions.get(numbers[index]),
      number: numbers[index],
    }));
  }

  hiddenLevels() {
    return 0;
  }

  tiles(area) {
    return this.all.filter((tile) => meets(area, tile.row, tile.col, 2 * tile.scale));
  }

  tileAt([row, col]) {
    return this.tiles({ row, col, rows: 1, cols: 1 }).find((tile) => covers(tile, [row, col]));
  }

  numberOf(tile) {
    return BigInt(tile.number);
  }
}
