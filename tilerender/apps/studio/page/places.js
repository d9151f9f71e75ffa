// What lies where on the sheet. A point is [down, across] and a box [top, left, height, width], all in shares.
import { state } from "./state.js";

const FLATTEST = 5; // A crop's longer side is at most this many times the shorter.

export const clamp = (value, least = 0, most = 1 - 1e-9) => Math.min(Math.max(value, least), most);
export const percent = (share) => `${Number((100 * share).toFixed(1))}%`;
const within = (box, point) => point.map((at, axis) => (at - box[axis]) / box[2 + axis]);
const placeIn = (box, shares) => shares.map((share, axis) => box[axis] + share * box[2 + axis]);
const listBoards = () => (state.overlay ?? state.facts).boards;

// Gives the nearest point of the nearest board, on that board and on the photograph, and its cell.
export function locate(point) {
  const distance = ({ onPage }) => Math.max(...within(onPage, point).map((share) => Math.abs(share - 0.5)));
  const { onPage, onBoard, onPhotograph, cells } = listBoards().toSorted((a, b) => distance(a) - distance(b))[0];
  const shares = within(onPage, point).map((share) => clamp(share));
  const cell = cells && shares.map((share, axis) => BigInt(cells[axis]) + BigInt(Math.floor(share * cells[2 + axis])));
  return { onBoard: placeIn(onBoard, shares), onPhotograph: placeIn(onPhotograph, shares), cell };
}

export function fromPhotograph(point) {
  const { onPage, onPhotograph } = listBoards()[0];
  return placeIn(onPage, within(onPhotograph, point));
}

export function parsePercentages(text, count) {
  const parts = text?.split(/[,x×]/).map((part) => part.replace("%", "") / 100);
  return parts?.length === count && parts.every(Number.isFinite) ? parts : null;
}

// Gives the crop's opposite corners, on the sheet.
export function findCrop() {
  const box = parsePercentages(state.work.figure.crop, 4) ?? state.facts.boards[0].onPhotograph;
  return [0, 1].map((end) => fromPhotograph(placeIn(box, [end, end])));
}

export function writeCrop(corners) {
  const [from, to] = corners.map((corner) => locate(corner).onPhotograph);
  const drawn = from.map((at, axis) => Math.abs(to[axis] - at));
  const sides = drawn.map((side) => Math.round(1000 * Math.max(side, Math.max(...drawn) / FLATTEST, 0.01)) / 1000);
  const start = sides.map((side, axis) => clamp((from[axis] + to[axis] - side) / 2, 0, 1 - side));
  return `${start.map(percent)},${sides.map(percent).join("x")}`;
}
