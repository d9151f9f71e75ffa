// What the page says.

const TOO_SMALL = "This step's tiles are too small";
const grouped = (number) => number.toLocaleString("en");
const tileCount = (count) => `${grouped(count)} tile${count === 1 ? "" : "s"}`;

/** A heading and a sentence. */
export function captionOf({ state, byStep, last }, captions) {
  if (byStep) return (captions[state.shown] ?? ["", ""]).map((text) => text.replaceAll(" × ", "\u00a0×\u00a0"));
  return [`${grouped(state.shown)} of ${tileCount(last)}`, "in the order of placement"];
}

export function statusOf({ tiling, camera, state, movable, byStep, last }) {
  if (!movable) return "";
  const finished = state.shown === last;
  const counted = state.before && (byStep || finished);
  const turned = counted && tiling.turned(state.before, state.hole, last - state.shown);
  const hidden = tiling.hiddenLevels(camera.area);
  const unseen = byStep && tiling.depth - state.shown <= hidden;
  const amount =
    hidden > 9 ? `4${[...String(hidden)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit]).join("")}` : grouped(4 ** hidden);
  const stepping = unseen ? TOO_SMALL : "Tiles are drawn enlarged";
  const afar = byStep && !finished ? stepping : `Each L here is ${amount} tiles`;
  return [
    `The hole is at row ${grouped(state.hole[0])}, column ${grouped(state.hole[1])}.`,
    turned ? `${tileCount(turned)} turned.` : "",
    hidden ? `${afar}; zoom in.` : "",
  ]
    .filter(Boolean)
    .join("\n");
}

/** It takes at least as much room as any other. */
export function longestStatusOf(game) {
  const far = Array(2).fill(game.camera.bounds.rows - 1);
  const state = { hole: far, before: [0, 0], shown: game.last };
  const camera = { area: game.camera.bounds };
  return statusOf({ ...game, state, camera }).replace(/Each L.*/, `${TOO_SMALL}; zoom in.`);
}

export function labelOf({ tiling, movable, origin }, tile, [row, col]) {
  const cell = `row ${grouped(origin[0] + BigInt(row))}, column ${grouped(origin[1] + BigInt(col))}`;
  if (!tile) return cell;
  if (movable && tile.scale > 1) return `An L of ${grouped(BigInt(tile.scale) ** 2n)} tiles\n${cell}`;
  const level = tile.level ? ` · level ${tile.level}` : "";
  const scale = tile.trueScale ? ` · scale ${grouped(BigInt(tile.trueScale))}` : "";
  return `Tile ${grouped(tiling.numberOf(tile))}${level}${scale}\n${cell}`;
}

/** Ours ends with the state that the page began in. The user's own stays as it is. */
export const descriptionOf = ({ state, movable }, written) =>
  movable
    ? written.replace(
        /(?<=triomino(es)?, with one cell missing at ).*/,
        `row ${state.hole[0]}, column ${state.hole[1]}.`,
      )
    : written;
