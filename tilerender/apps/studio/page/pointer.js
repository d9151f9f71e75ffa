// A click on the picture sets a place, such as the hole. A drag crops a photograph, or moves an enlarged sheet.
import { byId, controlsByName, isNewTo, make } from "./dom.js";
import { closeOverlay } from "./overlay.js";
import { clamp, findCrop, fromPhotograph, locate, parsePercentages, percent, writeCrop } from "./places.js";
import { change, listen, settledFigure, state } from "./state.js";

const DRAG_PIXELS = 4;
const GRIP_PIXELS = 14;
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

let crosshair = [0.5, 0.5];
let corners = null; // Of a crop that is being drawn.
let preferred = null; // The option that the user last chose to set.

async function pointAt(point) {
  const option = byId("pointing").querySelector(":checked")?.value;
  if (!option || state.overlay?.isCropping) return;
  const { onBoard, onPhotograph, cell } = locate(point);
  const { size, mark = "" } = await settledFigure();
  if (option === "mark") {
    // The user may make a note or an arrow of the new line. A second click takes it away.
    const [lines, line] = [new Set(mark.split("\n").filter(Boolean)), `outline ${cell}`];
    if (!lines.delete(line)) lines.add(line);
    change(option, [...lines]);
  } else if (option === "detail") change(option, onPhotograph.map(percent).join());
  // A board that is chosen to suit the page changes with it, so a cell would wander.
  else change(option, String(size && cell ? cell : onBoard.map(percent)));
}

function placeOnSheet(id, points) {
  byId(id).hidden = !points;
  if (!points) return;
  const [from, to = from] = points;
  const [top, left] = from.map((at, axis) => percent(Math.min(at, to[axis])));
  const [height, width] = from.map((at, axis) => percent(Math.abs(at - to[axis])));
  Object.assign(byId(id).style, { top, left, height, width });
}

function showMarkers() {
  const detail = state.facts.boards[0] && parsePercentages(state.drawn.detail, 2);
  const spot = detail && fromPhotograph(detail);
  placeOnSheet("spot", spot?.every((share) => share === clamp(share)) && [spot]);
  placeOnSheet("crosshair", [crosshair]);
  placeOnSheet("frame", corners ?? (state.overlay?.isCropping && findCrop()));
}

async function finishCrop(isWanted) {
  if (corners && isWanted) await change("crop", writeCrop(corners));
  corners = null;
  showMarkers();
}

// Gives a function from the pointer to a crop's corners. It moves the edges that were gripped, or all, or starts anew.
function gripCrop(first, reach) {
  const ends = state.overlay?.isCropping ? findCrop() : null;
  const isInside = ends && first.every((at, n) => at > ends[0][n] - reach[n] && at < ends[1][n] + reach[n]);
  const grips = (end, n) => Math.abs(end[n] - first[n]) < reach[n];
  if (isInside && ends.some((end) => grips(end, 0) || grips(end, 1))) {
    return (point) => ends.map((end) => end.map((at, n) => (grips(end, n) ? point[n] : at)));
  }
  if (!isInside || !state.work.figure.crop) return (point) => [first, point];
  const shift = (point, n) => clamp(point[n] - first[n], -ends[0][n], 1 - ends[1][n]);
  return (point) => ends.map((end) => end.map((at, n) => at + shift(point, n)));
}

function followPointer(start) {
  if (start.button) return;
  const [surface, scroller] = [byId("sheet"), byId("viewport")];
  const { scrollLeft, scrollTop } = scroller;
  const { top, left, height, width } = surface.getBoundingClientRect();
  const aim = ({ clientX, clientY }) => [clamp((clientY - top) / height), clamp((clientX - left) / width)];
  const crops = state.overlay?.isCropping || (state.drawn.image && !scroller.matches(".zoomed"));
  crosshair = aim(start);
  const findCorners = gripCrop(crosshair, [GRIP_PIXELS / height, GRIP_PIXELS / width]);
  let dragged = false;
  surface.setPointerCapture(start.pointerId);
  surface.onpointermove = (event) => {
    const [right, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
    dragged ||= Math.hypot(right, down) > DRAG_PIXELS;
    if (dragged && crops) corners = findCorners(aim(event));
    else if (dragged) scroller.scrollTo(scrollLeft - right, scrollTop - down);
    showMarkers();
  };
  surface.onpointerup = surface.onpointercancel = ({ type }) => {
    surface.onpointermove = surface.onpointerup = surface.onpointercancel = null;
    if (!dragged && type === "pointerup") pointAt(crosshair);
    finishCrop(dragged && type === "pointerup");
  };
}

function followKeys(event) {
  const way = ARROWS[event.key];
  if (event.key === "Escape") return corners ? finishCrop(false) : closeOverlay();
  if (!way && event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  if (way) {
    crosshair = crosshair.map((share, axis) => clamp(share + way[axis] * (event.shiftKey ? 0.1 : 0.02)));
    corners &&= [corners[0], crosshair];
  } else if (corners) finishCrop(true);
  else if (state.overlay?.isCropping) corners = [crosshair, crosshair];
  else pointAt(crosshair);
  showMarkers();
  byId("crosshair").scrollIntoView({ block: "nearest", inline: "nearest" });
}

function showPointable() {
  const { pointable } = state.facts;
  const choices = byId("pointing");
  choices.hidden = !pointable.length;
  showMarkers();
  if (!isNewTo(choices, pointable)) return;
  const checked = pointable.includes(preferred) ? preferred : pointable[0];
  byId("sheet").classList.toggle("pointable", pointable.length > 0);
  choices.replaceChildren(
    choices.querySelector("legend"),
    ...pointable.map((value) => {
      const radio = make("input", { type: "radio", name: "pointing", value, checked: value === checked });
      return make("label", {}, radio, controlsByName[value].label);
    }),
  );
}

export function startPointer() {
  byId("sheet").onpointerdown = followPointer;
  byId("sheet").onkeydown = followKeys;
  byId("pointing").onchange = ({ target }) => {
    preferred = target.value;
  };
  listen("state", showPointable);
}
