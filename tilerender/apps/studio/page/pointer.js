// A click on the picture moves the hole or the smallest tiles. A drag crops a photograph, or moves an enlarged sheet.
import { byId, controlsByName, make } from "./dom.js";
import { runJob } from "./server.js";
import { change, listen, state } from "./state.js";

const DRAG_PIXELS = 4;
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

let crosshair = [0.5, 0.5]; // In shares of the sheet's height and width.
let anchor = null;
let preferred = null; // The option that the user last chose to move.

function chosenOption() {
  return byId("pointing").querySelector(":checked")?.value;
}

async function pointAt(from, to) {
  const option = chosenOption();
  if (!option) return;
  const [start, end] = [from, to].map((shares) => shares.map((share) => 100 * share));
  const { value } = await runJob("point", { figure: state.drawn, option, start, end });
  await change(option, value);
}

// A crop's first corner stays, and the crosshair is the other. Null takes the frame away.
function showFrame(corner) {
  anchor = corner;
  byId("frame").hidden = !corner;
  if (!corner) return;
  const [top, left] = corner.map((share, axis) => `${100 * Math.min(share, crosshair[axis])}%`);
  const [height, width] = corner.map((share, axis) => `${100 * Math.abs(share - crosshair[axis])}%`);
  Object.assign(byId("frame").style, { top, left, height, width });
}

function moveCrosshair(shares) {
  crosshair = shares.map((share) => Math.min(Math.max(share, 0), 1));
  const [top, left] = crosshair.map((share) => `${100 * share}%`);
  Object.assign(byId("crosshair").style, { top, left });
}

function followPointer(start) {
  if (start.button) return;
  const [surface, scroller] = [byId("sheet"), byId("viewport")];
  const { scrollLeft, scrollTop } = scroller;
  const isCropping = chosenOption() === "crop";
  const aimAt = ({ clientX, clientY }) => {
    const box = surface.getBoundingClientRect();
    moveCrosshair([(clientY - box.top) / box.height, (clientX - box.left) / box.width]);
  };
  aimAt(start);
  const first = crosshair;
  let dragged = false;
  surface.setPointerCapture(start.pointerId);
  surface.onpointermove = (event) => {
    const [right, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
    dragged ||= Math.hypot(right, down) > DRAG_PIXELS;
    if (dragged && isCropping) {
      aimAt(event);
      showFrame(first);
    } else if (dragged) scroller.scrollTo(scrollLeft - right, scrollTop - down);
  };
  surface.onlostpointercapture = () => {
    surface.onpointermove = surface.onpointerup = null;
    showFrame(null);
  };
  surface.onpointerup = () => dragged === isCropping && pointAt(first, crosshair);
}

function followKeys(event) {
  const way = ARROWS[event.key];
  if (event.key === "Escape") showFrame(null);
  if (!way && event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  if (way) {
    moveCrosshair(crosshair.map((share, axis) => share + way[axis] * (event.shiftKey ? 0.1 : 0.02)));
    showFrame(anchor);
    byId("crosshair").scrollIntoView({ block: "nearest", inline: "nearest" });
  } else if (chosenOption() === "crop" && !anchor) showFrame(crosshair);
  else {
    pointAt(anchor ?? crosshair, crosshair);
    showFrame(null);
  }
}

function nameGesture() {
  const isCropping = chosenOption() === "crop";
  byId("pointing").querySelector("legend").textContent = isCropping ? "Drag to set" : "Click to set";
  byId("sheet").classList.toggle("cropping", isCropping);
  showFrame(null);
}

function showPointable() {
  const { pointable } = state.facts;
  const choices = byId("pointing");
  if (choices.dataset.names === String(pointable)) return;
  const checked = pointable.includes(preferred) ? preferred : pointable[0];
  choices.dataset.names = pointable;
  choices.hidden = !pointable.length;
  byId("sheet").classList.toggle("pointable", pointable.length > 0);
  choices.replaceChildren(
    choices.querySelector("legend"),
    ...pointable.map((value) => {
      const radio = make("input", { type: "radio", name: "pointing", value, checked: value === checked });
      return make("label", {}, radio, controlsByName[value].label);
    }),
  );
  nameGesture();
}

export function startPointer() {
  byId("sheet").onpointerdown = followPointer;
  byId("sheet").onkeydown = followKeys;
  byId("pointing").onchange = ({ target }) => {
    preferred = target.value;
    nameGesture();
  };
  moveCrosshair(crosshair);
  listen("state", showPointable);
}
