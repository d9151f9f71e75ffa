// The state of play, from what html.py wrote. `state` has the hole, the one `before` it, and how
// many steps or tiles are `shown`.
import { Camera } from "./camera.js";
import { meets } from "./cells.js";
import { isLaid } from "./drawing.js";
import { Golomb } from "./golomb.js";
import { Listed } from "./listed.js";
import { Look } from "./look.js";

export const byId = (id) => document.getElementById(id);
export const written = JSON.parse(byId("data").textContent);
export const NEAR_HOLE = 24; // Cells across, when the hole is sought.
export const embedded = window.self !== window.top;
export const dark = matchMedia("(prefers-color-scheme: dark)");
const looks = written.looks.map((look) => new Look(look, written));
export const tiling = written.golomb ? new Golomb(written.golomb) : new Listed(written.listed);
export const byStep = written.captions.length > 0;
export const camera = new Camera(written.bounds);
export const state = {};
export const game = {
  tiling,
  camera,
  state,
  byStep,
  holes: written.holes,
  origin: written.origin.map(BigInt),
  movable: Boolean(written.golomb),
  last: byStep ? tiling.depth : tiling.count,
  lightLook: looks[0],
  get look() {
    return looks.at(dark.matches ? -1 : 0);
  },
  // A lone theme keeps its paper, without which its ink may not show on this page.
  get papered() {
    return !this.look.transparent || looks.length === 1;
  },
  tilesInSight() {
    const { area } = camera;
    const found = tiling.tiles(area, state, tiling.hiddenLevels(area));
    return this.movable ? found.filter((tile) => meets(area, tile.row, tile.col, 2 * tile.scale)) : found;
  },
  turnedAmong(tiles) {
    return state.before ? tiles.filter((tile) => tile.was !== tile.notch && isLaid(this, tile)) : [];
  },
};
