// Keeps the canvas up to date. The board is drawn off screen, so that pointing costs only a copy,
// and so that a tile can be added without drawing the others again.
import { CanvasPen } from "./canvas.js";
import { meets } from "./cells.js";
import { calm, ease } from "./clock.js";
import { drawBoard } from "./drawing.js";
import { drawMarks, drawPointed } from "./marks.js";
import { drawSpecks } from "./specks.js";

const SPECK = 2; // Pixels to a square, under which a tile is only its colour.
const HURRIED_SPECK = 10; // The same, while more than MANY_TILES are on the move.
const MANY_TILES = 6000;
const REST_MS = 160;
const TURN_MS = 550;

export class Screen {
  #picture = document.createElement("canvas");
  #drawn; // How many tiles or steps that picture shows, and the tiles in it.
  #stale = true;
  #hurried = false;
  #turnEnds = 0;
  #frame = 0;
  #rest = 0;

  constructor(canvas, game) {
    Object.assign(this, { canvas, game });
  }

  /** What is pointed at has changed, or how much is shown. */
  refresh() {
    this.#frame ||= requestAnimationFrame(() => this.paint());
  }

  redraw() {
    this.#stale = true;
    this.refresh();
  }

  cameraMoved() {
    this.#hurried = true;
    this.redraw();
  }

  holeMoved() {
    const still = calm.matches || this.#drawn?.tiles.length > MANY_TILES;
    this.#turnEnds = still ? 0 : performance.now() + TURN_MS;
    this.redraw();
  }

  paint() {
    const { game } = this;
    const turning = ease(Math.max(0, this.#turnEnds - performance.now()) / TURN_MS);
    this.#frame = 0;
    if (this.#stale || this.#drawn.shown !== game.state.shown) this.#drawPicture(turning);
    const pen = new CanvasPen(this.canvas, game.camera).clear();
    if (game.papered) pen.box(game.camera.paper, game.look.paper);
    pen.image(this.#picture);
    drawMarks(pen, game, this.#drawn.turned, turning);
    if (game.pointed && !turning) drawPointed(pen, game);
    if (turning) this.redraw();
  }

  #drawPicture(turning) {
    const { game } = this;
    const part = this.#stale ? undefined : this.#findChanged();
    const tiles = part ? this.#drawn.tiles : game.tilesInSight();
    const rough = this.#hurried && tiles.length > MANY_TILES;
    const pen = new CanvasPen(this.#picture, game.camera);
    const specks = { under: rough ? HURRIED_SPECK : SPECK, draw: drawSpecks };
    const draw = (some) => drawBoard(pen.clear(), game, some, { turning, specks });
    const near = part && game.camera.areaRound(part);
    if (part) pen.clipped(part, () => draw(tiles.filter(({ row, col, scale }) => meets(near, row, col, 2 * scale))));
    else draw(tiles);
    this.#drawn = { shown: game.state.shown, tiles, turned: game.turnedAmong(tiles) };
    this.#stale = this.#hurried = false;
    if (!part) clearTimeout(this.#rest);
    if (rough) this.#rest = setTimeout(() => this.redraw(), REST_MS);
  }

  /** The box round the tiles that came or went. A step changes more, as does the end. */
  #findChanged() {
    const { byStep, last, state, camera } = this.game;
    const [from, to] = [Math.min, Math.max].map((pick) => pick(this.#drawn.shown, state.shown));
    if (byStep || to === last) return undefined;
    return camera.boxRound(this.#drawn.tiles.filter(({ position }) => position >= from && position < to));
  }
}
