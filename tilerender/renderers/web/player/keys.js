// The keyboard. A key that the focused control has a use for is left to it.
import { aim, findHole, fit, magnify, nudge, pan, play, step, stepTo } from "./actions.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const PAN_PIXELS = 80;

export function followKeys() {
  const others = {
    "+": () => magnify(2),
    "=": () => magnify(2),
    "-": () => magnify(0.5),
    0: fit,
    h: findHole,
    " ": play,
    w: () => aim(ARROWS.ArrowUp),
    a: () => aim(ARROWS.ArrowLeft),
    s: () => aim(ARROWS.ArrowDown),
    d: () => aim(ARROWS.ArrowRight),
    PageDown: () => step(1), // What a presenter's clicker sends.
    PageUp: () => step(-1),
    n: () => step(1),
    p: () => step(-1),
    Home: () => stepTo(0),
    End: () => stepTo(Infinity),
  };
  // A button that is clicked gives up the focus, or Space would press it again.
  document.onclick = ({ target, detail }) => detail && target.closest("button")?.blur();
  document.onkeydown = (event) => {
    const [key, target] = [event.key.length === 1 ? event.key.toLowerCase() : event.key, event.target];
    const claimed = target.matches("input") ? key in ARROWS : target.matches("button") && key === " ";
    if (claimed || event.ctrlKey || event.metaKey || event.altKey || !(ARROWS[key] || others[key])) return;
    event.preventDefault();
    if (!ARROWS[key]) others[key]();
    else if (event.shiftKey) pan(-PAN_PIXELS * ARROWS[key][1], -PAN_PIXELS * ARROWS[key][0]);
    else nudge(ARROWS[key]);
  };
}
