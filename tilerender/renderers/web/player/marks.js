// What is drawn over the board: outlines of tiles, and the ring round a hole that is hard to find.
import { clamp, holds } from "./cells.js";
import { EDGES, turnOf } from "./drawing.js";

export const RING_PIXELS = 20;
const RING = "M1 0A1 1 0 0 1 -1 0A1 1 0 0 1 1 0Z";
const RINGED_UNDER = 8; // Pixels to a cell.
const FIXED_RINGED_UNDER = 2; // A hole that cannot move is of less interest.

export const isRinged = ({ camera, movable, holes }) =>
  movable ? camera.zoom < RINGED_UNDER : holes.length === 1 && camera.zoom < FIXED_RINGED_UNDER;

export function drawMarks(pen, game, turned, turning = 0) {
  const { camera, look, state } = game;
  // All the white comes first, so that neighbours share one line.
  for (const line of cased(look.accent)) for (const tile of turned) drawEdge(pen, camera, tile, [line], turning);
  if (isRinged(game) && holds(camera.area, state.hole)) {
    const rings = cased("#111111").map(({ colour, stroke }) => ({ path: RING, colour, stroke: 0.25 * stroke }));
    pen.layers(rings, ...camera.centreOf(state.hole), RING_PIXELS);
  }
}

export function drawPointed(pen, { camera, pointed }) {
  pen.clipped(camera.paper, () => drawEdge(pen, camera, pointed, cased("#111111", 0.6)));
}

/** A line on a wider white one shows on any colour. */
const cased = (colour, stroke = 1) => [
  { colour: "#ffffff", stroke: stroke + 0.9 },
  { colour, stroke },
];

function drawEdge(pen, camera, tile, lines, turning = 0) {
  const side = camera.zoom * tile.scale;
  const width = clamp(0.13 * side, Math.min(2, 0.5 * side), 8) / side;
  const layers = lines.map(({ colour, stroke }) => ({ path: EDGES[tile.notch], colour, stroke: stroke * width }));
  pen.layers(layers, camera.x(tile.col), camera.y(tile.row), side, turnOf(tile, turning));
}
