// Draws the board in its present state with a pen: onto the canvas, or into an SVG.
import { holds, squaresOf } from "./cells.js";

const SMALLEST_NUMBER = 7;
const MOST_NUMBERED = 5000;
const MOST_BLOCKS_CUT = 32;
const QUARTERS = [0, 1, 3, 2]; // Where each corner lies, clockwise.
// A tile's edge, by its notch.
export const EDGES = [
  "M1 0L2 0L2 2L0 2L0 1L1 1Z",
  "M0 0L1 0L1 1L2 1L2 2L0 2Z",
  "M0 0L2 0L2 2L1 2L1 1L0 1Z",
  "M0 0L2 0L2 1L1 1L1 2L0 2Z",
];

export function isLaid({ state, byStep, last }, tile) {
  if (!byStep) return tile.position < state.shown;
  // The smallest groups stand for all the levels that are too fine to draw, so they come last.
  return state.shown === last || (tile.level > last - state.shown && 2 ** (tile.level - 1) > tile.scale);
}

/** `turning` runs from 1 to 0 as the tiles turn from where they were. `specks` draws the smallest. */
export function drawBoard(pen, game, tiles, { turning = 0, specks } = {}) {
  const { tiling, camera, look, state } = game;
  const { area } = camera;
  const hidden = tiling.hiddenLevels(area);
  const least = (specks?.under ?? 0) / camera.zoom;
  const [laid, waiting, smallLaid, smallWaiting] = [[], [], [], []];
  for (const tile of tiles) {
    if (isLaid(game, tile)) (tile.scale < least ? smallLaid : laid).push(tile);
    else (tile.scale < least ? smallWaiting : waiting).push(tile);
  }
  const unfinished = state.shown < game.last;
  const origin = [camera.x(camera.bounds.col), camera.y(camera.bounds.row), camera.zoom];
  if (look.ground && !look.under.length) pen.box(camera.box(camera.bounds, look.frame * 2 ** hidden), look.ground);
  for (const shape of look.under) pen.layers([look.shape(shape)], ...origin);

  pen.clipped(camera.box(camera.bounds), () => {
    const stepping = game.byStep && unfinished;
    specks?.draw(pen, game, smallWaiting, true);
    drawBare(pen, game, waiting, area);
    if (stepping) drawCuts(pen, game, area, hidden);
    specks?.draw(pen, game, smallLaid);
    // Each cell draws only its own half of a line.
    if (look.ground && unfinished) for (const tile of laid) drawGround(pen, game, tile);
    const turned = (tile) => turning > 0 && tile.was !== tile.notch;
    const order = [...laid.filter((tile) => !turned(tile)), ...laid.filter(turned)];
    for (const tile of order) drawTile(pen, game, tile, stepping, turned(tile) ? turning : 0, hidden);
    if (game.movable && !unfinished && !look.picked.size) drawSupertiles(pen, game, area, hidden);
  });

  for (const shape of look.over) pen.layers([look.shape(shape)], ...origin);
  if (look.number_size && !hidden && laid.length < MOST_NUMBERED)
    for (const tile of turning ? [] : laid) if (!look.cut[tile.number]) drawNumber(pen, game, tile);
  for (const hole of game.movable ? [state.hole] : game.holes)
    if (holds(area, hole)) drawHole(pen, game, hole, 2 ** hidden);
}

/** In quarter turns, the shorter way round. */
export const turnOf = ({ notch, was = notch }, turning) => (((QUARTERS[was] - QUARTERS[notch] + 6) % 4) - 2) * turning;

function drawTile(pen, { tiling, camera, look, state }, tile, stepping, turning, hidden) {
  const paint = look.paintOf(tile, state.hole);
  const side = camera.zoom * tile.scale;
  pen.named(
    () => !hidden && `tile-${tiling.numberOf(tile)}`,
    () => {
      if (look.cut[tile.number]) return drawCutTile(pen, camera, look, tile);
      const layers = look.layersOf(stepping ? "stepping" : "finished", paint, tile);
      const seal = look.seamless ? [{ ...layers[0], stroke: Math.min(0.1, 0.7 / side) }] : [];
      pen.layers([...seal, ...layers], camera.x(tile.col), camera.y(tile.row), side, turnOf(tile, turning));
    },
  );
}

/** What a smooth edge leaves of a tile. With a `colour`, it is only the place for it. */
function drawCutTile(pen, camera, look, tile, colour) {
  const layers = look.cut[tile.number].map((shape) => look.shape({ ...shape, colour: colour ?? shape.colour }));
  pen.layers(layers, camera.x(camera.bounds.col), camera.y(camera.bounds.row), camera.zoom);
}

function drawGround(pen, { camera, look, movable }, { row, col, notch, scale, number }) {
  if (look.cut[number]) return;
  const line = {
    path: EDGES[notch],
    colour: look.ground,
    stroke: look.line * (movable ? 1 : Math.min(1, look.grain / scale)),
  };
  pen.layers([line], camera.x(col), camera.y(row), camera.zoom * scale);
}

function drawBare(pen, { tiling, camera, look }, waiting, area) {
  const { bare } = look;
  const draw = ([row, col], scale) => pen.layers(bare, camera.x(col), camera.y(row), camera.zoom * scale);
  for (const tile of waiting) {
    if (look.cut[tile.number]) drawCutTile(pen, camera, look, tile, bare[0].colour);
    else for (const square of squaresOf(tile)) draw(square, tile.scale);
  }
  for (const cell of tiling.bare ?? []) if (holds(area, cell)) draw(cell, 1);
}

/** The lines between the blocks that are left to tile. The tiles cover them where they cross. */
function drawCuts(pen, { tiling, camera, look, state }, area, hidden) {
  const finest = Math.ceil(Math.log2(Math.max(area.rows, area.cols) / MOST_BLOCKS_CUT));
  const block = 2 ** Math.max(tiling.depth - state.shown, finest);
  const half = Math.max(look.line * 2 ** hidden, 1.5 / camera.zoom) / 2;
  const lines = (start, length) =>
    Array.from({ length: length / block + 2 }, (_, n) => (Math.floor(start / block) + n) * block).filter(
      (at) => at > 0 && at < 2 ** tiling.depth,
    );
  for (const row of lines(area.row, area.rows)) pen.box(camera.box({ ...area, row, rows: 0 }, half), look.ink);
  for (const col of lines(area.col, area.cols)) pen.box(camera.box({ ...area, col, cols: 0 }, half), look.ink);
}

function drawSupertiles(pen, { tiling, camera, look, state }, area, hidden) {
  const top = Math.min(tiling.depth, Math.ceil(Math.log2(Math.max(area.rows, area.cols)))) - 1;
  for (const [n, width] of look.supertiles.slice(0, Math.max(0, top - hidden)).entries()) {
    for (const { row, col, notch, scale } of tiling.tiles(area, state, top - n)) {
      const line = { path: EDGES[notch], colour: look.supertile_colour, stroke: (width * 2 ** hidden) / scale };
      pen.layers([line], camera.x(col), camera.y(row), camera.zoom * scale);
    }
  }
}

function drawNumber(pen, { tiling, camera, look, state }, tile) {
  const number = String(tiling.numberOf(tile));
  // Numbers are of one size, unless the longest would make the short ones tiny.
  const em = Math.max(look.number_size, Math.min(0.22, 1.2 / number.length));
  const size = em * Math.min(tile.scale, 2 * look.grain) * camera.zoom;
  if (size < SMALLEST_NUMBER) return;
  const [row, col] = [
    tile.row + (1.5 - (tile.notch >> 1)) * tile.scale,
    tile.col + (1.5 - (tile.notch & 1)) * tile.scale,
  ];
  if (!holds(camera.bounds, [row, col].map(Math.floor))) return; // Its elbow is cut off.
  const ink = look.light[look.paintOf(tile, state.hole)] ? "#000000" : "#ffffff";
  pen.text(number, camera.x(col), camera.y(row) + 0.35 * size, size, ink);
}

function drawHole(pen, { camera, look }, hole, scale) {
  const [row, col] = hole.map((at) => (Math.floor(at / scale) + 0.5) * scale);
  pen.named(
    () => `hole-${hole.join("-")}`,
    () => pen.layers([look.shape(look.hole)], camera.x(col), camera.y(row), camera.zoom * scale),
  );
}
