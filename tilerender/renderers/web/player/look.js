// A theme, as Python resolved it: which colour a tile takes, and the layers that it is drawn in.

export const channels = (colour) => [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));

/** `colour` under a coat of `other` with that opacity. */
function mix(colour, other, amount) {
  const coat = channels(other);
  const mixed = channels(colour).map((ours, n) => Math.round(ours + (coat[n] - ours) * amount));
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

/** See `Formula` in colouring/indices.py. A group of tiles counts as a tile of a coarser board. */
function byFormula({ base, rings, stride, last, width }, { row, col, notch, level, scale }, hole) {
  const parity = (((row / scale) ^ (col / scale)) >> 1) & 1;
  const index = base[level - Math.log2(scale)][parity][notch];
  if (!rings) return index;
  const [down, across] = [row + (1 - (notch >> 1)) * scale, col + (1 - (notch & 1)) * scale];
  const ring =
    rings === "nested"
      ? 31 - Math.clz32((down ^ hole[0]) | (across ^ hole[1]) | 1)
      : Math.floor(Math.hypot(row - hole[0] + scale - 0.5, col - hole[1] + scale - 0.5) / width);
  return index + stride * Math.min(ring, last);
}

export class Look {
  #known = new Map();

  constructor(look, { paths, golomb }) {
    Object.assign(this, look, { paths, picked: golomb && new Set(golomb.picked.map(String)) });
  }

  /** An index into `fills`. */
  paintOf(tile, hole) {
    const index = this.formula ? byFormula(this.formula, tile, hole) : this.paint[tile.index ?? tile.position];
    const fades = this.picked?.size && !this.picked.has(`${tile.row},${tile.col}`);
    return fades ? index + this.faded : index;
  }

  /** `set` is "finished" or "stepping". Lengths are in squares. */
  layersOf(set, paint, tile) {
    return this.#layers(set, this.outlineOf(set, paint, tile), paint);
  }

  outlineOf(set, paint, { notch, scale }) {
    const { scales, variants } = this[set];
    return (variants[paint] * scales.length + Math.max(0, scales.indexOf(scale))) * 4 + notch;
  }

  paintOutline(set, outline, fill) {
    const painted = ([path, stroke, coat, amount]) =>
      this.shape({ path, stroke, colour: mix(fill ?? coat, coat, amount) });
    return this[set].outlines[outline].map(painted);
  }

  /** Those of an uncovered cell. */
  get bare() {
    return this.#layers("finished", this.finished.outlines.length - 1, 0);
  }

  shape({ path, colour, stroke }) {
    return { path: this.paths[path], colour, stroke };
  }

  #layers(set, outline, paint) {
    const key = `${set} ${outline} ${paint}`;
    if (!this.#known.has(key)) this.#known.set(key, this.paintOutline(set, outline, this.fills[paint]));
    return this.#known.get(key);
  }
}
