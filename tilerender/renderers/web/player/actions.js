// What the reader can do, and how the page then changes.
import { readAddress, writeAddress } from "./address.js";
import { clamp, holds, nearestIn } from "./cells.js";
import { calm, Motion } from "./clock.js";
import { drawBoard, isLaid } from "./drawing.js";
import { planFlight } from "./flight.js";
import { byId, byStep, camera, embedded, game, NEAR_HOLE, state, tiling, written } from "./game.js";
import { drawMarks, isRinged, RING_PIXELS } from "./marks.js";
import { showWayToHole } from "./pointer.js";
import { Screen } from "./screen.js";
import { SvgPen } from "./svg.js";
import { captionOf, descriptionOf, labelOf, statusOf } from "./words.js";

const PLAY_MS = 8000; // For all the tiles, when they come one by one.
const SLOWEST_TILE_MS = 400;
const PRINT_PIXELS = 1600;
const STILL_PIXELS = 8; // A hand that moves less than this means to stay.

export const screen = new Screen(byId("board"), game);
const [flight, replay] = [new Motion(), new Motion()];
let cursor; // The cell that is pointed at.
let diving; // Where the hand was when it began to zoom in on the hole.
let stepped = false; // Since the page was opened, or the hole last moved.
let noting;

export function point(cell) {
  cursor = cell && holds(camera.bounds, cell) ? cell : undefined;
  const tile = cursor && tiling.tileAt(cursor, { hole: state.hole }, tiling.hiddenLevels(camera.area));
  game.pointed = tile && isLaid(game, tile) ? tile : undefined;
  const label = Object.assign(byId("pointed"), {
    hidden: !cursor,
    value: cursor ? labelOf(game, game.pointed, cursor) : "",
  });
  if (cursor) {
    const x = camera.x(cursor[1] + 0.5) - label.offsetWidth / 2;
    const above = camera.y(cursor[0] - 1) - label.offsetHeight - 14;
    label.style.left = `${clamp(x, 0, camera.width - label.offsetWidth)}px`;
    label.style.top = `${clamp(above >= 0 ? above : camera.y(cursor[0] + 2) + 24, 0, camera.height - label.offsetHeight)}px`;
  }
  screen.refresh();
}

function showWords() {
  const caption = captionOf(game, written.captions);
  [byId("heading").textContent, byId("sentence").textContent] = caption;
  Object.assign(byId("slider"), {
    max: game.last,
    value: state.shown,
    ariaValueText: caption.join(" ").trim() || null,
  });
  byId("board").ariaLabel = descriptionOf(game, written.description);
  // A screen reader speaks each new text, even one that is the same.
  if (byId("status").textContent !== statusOf(game)) byId("status").textContent = statusOf(game);
  byId("board").classList.toggle("passive", embedded && camera.fitted);
  showWayToHole(game);
}

/** A gesture or a replay makes many changes in a row, of which the address needs only the last. */
function note(delay = 0) {
  showWords();
  clearTimeout(noting);
  if (delay) noting = setTimeout(() => writeAddress(game, written), delay);
  else writeAddress(game, written);
}

function moveHole(cell) {
  if (String(cell) === String(state.hole)) return;
  Object.assign(state, { before: state.hole, hole: cell });
  [diving, stepped] = [undefined, false];
  screen.holeMoved();
  note();
}

function showUpTo(shown, delay) {
  Object.assign(state, { shown: clamp(shown, 0, game.last), before: undefined });
  stepped = true;
  point(cursor);
  note(delay);
}

function cameraMoved() {
  point(undefined);
  screen.cameraMoved();
  note(200);
}

/** The reader's hand takes over from a flight. */
function steer(move) {
  flight.stop();
  move();
  cameraMoved();
}

/** Flies to where `move` would take the camera. */
function fly(move) {
  const from = camera.view;
  move();
  const { duration, viewAt } = planFlight(from, camera.view, camera.widest);
  diving = undefined;
  flight.start(calm.matches ? 0 : duration, (share) => {
    const { row, col, span } = viewAt(share);
    camera.move(row, col, span);
    cameraMoved();
  });
}

const closeIn = ([row, col]) => camera.move(row + 0.5, col + 0.5, Math.min(camera.span, NEAR_HOLE));

export const pan = (across, down) => steer(() => camera.pan(across, down));
export const fit = () => fly(() => camera.show(camera.bounds));
export const findHole = () => state.hole && fly(() => closeIn(state.hole));
export const magnify = (factor, ...at) => steer(() => camera.magnify(factor, ...(at.length ? anchorFor(at) : [])));

/** A pixel may hold a million cells, so a zoom that begins on the hole's ring keeps to the hole. */
function anchorFor(at) {
  const isNear = (spot, pixels) => Math.hypot(at[0] - spot[0], at[1] - spot[1]) <= pixels;
  if (!state.hole) return at;
  const hole = camera.centreOf(state.hole);
  if (isRinged(game) && isNear(hole, RING_PIXELS + STILL_PIXELS)) diving = at;
  else if (diving && !(isNear(diving, STILL_PIXELS) && holds(camera.area, state.hole))) diving = undefined;
  return diving ? hole : at;
}

function pause() {
  replay.stop();
  byId("play").textContent = "Play";
}

export function play() {
  if (replay.running || !game.last) return pause();
  const pace = byStep ? written.pace : Math.min(PLAY_MS / game.last, SLOWEST_TILE_MS);
  const first = state.shown === game.last ? 0 : state.shown;
  byId("play").textContent = "Pause";
  replay.start((game.last - first) * pace, (share) => {
    const shown = first + Math.floor(share * (game.last - first));
    if (shown !== state.shown) showUpTo(shown, byStep || share === 1 ? 0 : 200);
    if (share === 1) pause();
  });
}

export function stepTo(shown) {
  pause();
  showUpTo(shown);
}

/** The page opens on the finished board, so the first press of a clicker goes to the start. */
export const step = (by) => stepTo(by > 0 && !stepped && state.shown === game.last ? 0 : state.shown + by);

function reach([row, col]) {
  const cell = nearestIn(camera.bounds, [row, col]);
  steer(() => (tiling.hiddenLevels(camera.area) ? closeIn(cell) : camera.follow(cell)));
  return cell;
}

/** Moves the cursor. It strides over the tile that it is on, which may be a million cells wide. */
export function aim([down, across]) {
  const [row, col] = cursor ?? (game.movable ? state.hole : camera.cellAt(camera.width / 2, camera.height / 2));
  const stride = game.movable ? 1 : (game.pointed?.scale ?? 1);
  point(reach([row + down * stride, col + across * stride]));
}

export function nudge([down, across]) {
  if (game.movable) moveHole(reach([state.hole[0] + down, state.hole[1] + across]));
  else aim([down, across]);
}

export function tap(x, y) {
  flight.stop();
  const cell = camera.cellAt(x, y);
  if (game.movable && holds(camera.bounds, cell)) moveHole(cell);
  point(game.movable ? undefined : cell);
}

export function save() {
  const pen = new SvgPen();
  if (!game.look.transparent || game.look !== game.lightLook) pen.box(camera.paper, game.look.paper);
  const tiles = game.tilesInSight();
  drawBoard(pen, game, tiles);
  drawMarks(pen, game, game.turnedAmong(tiles));
  const markup = pen.markup(camera.paper, byId("board").ariaLabel);
  const href = URL.createObjectURL(new Blob([markup], { type: "image/svg+xml" }));
  Object.assign(document.createElement("a"), { href, download: "tiling.svg" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function restore() {
  pause();
  flight.stop();
  readAddress(game, written);
  point(undefined);
  showWords();
  screen.redraw();
}

export function resize(width = byId("stage").clientWidth, height = byId("stage").clientHeight) {
  camera.resize(width, height);
  point(undefined);
  showWords();
  screen.redraw();
}

/** No frame is drawn between the request to print and the printing. */
export function prepareToPrint() {
  resize(PRINT_PIXELS, PRINT_PIXELS);
  screen.paint();
}
