// A click on the picture moves the hole or the smallest tiles. A drag moves an enlarged sheet.
import { byId, controlsByName, make } from "./dom.js";
import { runJob } from "./server.js";
import { change, listen, state } from "./state.js";

const DRAG_PIXELS = 4;
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

let crosshair = [0.5, 0.5]; // In shares of the sheet's height and width.
let preferred = null; // The option that the user last chose to move.

async function pointAt(down, across) {
  const option = byId("pointing").querySelector(":checked")?.value;
  if (!option) return;
  const { value } = await runJob("point", { figure: state.drawn, down, across });
  await change(option, value);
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
  let dragged = false;
  surface.setPointerCapture(start.pointerId);
  surface.onpointermove = ({ clientX, clientY }) => {
    const [right, down] = [clientX - start.clientX, clientY - start.clientY];
    dragged ||= Math.hypot(right, down) > DRAG_PIXELS;
    if (dragged) scroller.scrollTo(scrollLeft - right, scrollTop - down);
  };
  surface.onlostpointercapture = () => {
    surface.onpointermove = surface.onpointerup = null;
  };
  surface.onpointerup = ({ clientX, clientY }) => {
    if (dragged) return;
    const box = surface.getBoundingClientRect();
    moveCrosshair([(clientY - box.top) / box.height, (clientX - box.left) / box.width]);
    pointAt(...crosshair);
  };
}

function followKeys(event) {
  const way = ARROWS[event.key];
  if (!way && event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  if (!way) return pointAt(...crosshair);
  moveCrosshair(crosshair.map((share, axis) => share + way[axis] * (event.shiftKey ? 0.1 : 0.02)));
  byId("crosshair").scrollIntoView({ block: "nearest", inline: "nearest" });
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
}

export function startPointer() {
  byId("sheet").onpointerdown = followPointer;
  byId("sheet").onkeydown = followKeys;
  byId("pointing").onchange = ({ target }) => {
    preferred = target.value;
  };
  moveCrosshair(crosshair);
  listen("state", showPointable);
}
