// Mouse, pen and fingers on the canvas, as pointing, tapping, dragging and pinching.
import { magnify, pan, point, tap } from "./actions.js";
import { camera, embedded } from "./game.js";

const TAP_PIXELS = 6;
const HOLD_MS = 450;
const WHEEL_UNITS = [1, 30, 600]; // Pixels to each deltaMode.

export function followGestures(canvas) {
  const down = new Map();
  let travelled = 0;
  let hold;
  const at = (event) => {
    const box = canvas.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };
  const grip = () => {
    const [first, second = first] = down.values();
    const apart = Math.hypot(first[0] - second[0], first[1] - second[1]);
    return { x: (first[0] + second[0]) / 2, y: (first[1] + second[1]) / 2, apart };
  };

  canvas.onpointerdown = (event) => {
    if (event.button) return;
    travelled = down.size ? Infinity : 0;
    down.set(event.pointerId, at(event));
    canvas.setPointerCapture(event.pointerId);
    clearTimeout(hold);
    if (event.pointerType !== "touch") return;
    // A finger cannot hover, so it points by resting.
    hold = setTimeout(() => {
      if (travelled >= TAP_PIXELS || !down.has(event.pointerId)) return;
      down.delete(event.pointerId);
      point(camera.cellAt(...at(event)));
    }, HOLD_MS);
  };
  canvas.oncontextmenu = (event) => event.pointerType !== "touch";
  canvas.onpointermove = (event) => {
    if (!down.has(event.pointerId)) return point(camera.cellAt(...at(event)));
    const before = grip();
    down.set(event.pointerId, at(event));
    const after = grip();
    travelled += Math.hypot(after.x - before.x, after.y - before.y);
    if (travelled < TAP_PIXELS) return;
    if (before.apart && after.apart) magnify(after.apart / before.apart, before.x, before.y);
    pan(after.x - before.x, after.y - before.y);
  };
  canvas.onpointerup = (event) => {
    if (down.delete(event.pointerId) && travelled < TAP_PIXELS) tap(...at(event));
  };
  canvas.onpointercancel = (event) => down.delete(event.pointerId);
  canvas.onpointerleave = (event) => {
    if (event.pointerType !== "touch") point(undefined);
  };
  canvas.addEventListener(
    "wheel",
    (event) => {
      // Inside another page the wheel scrolls that page, until the board has been clicked.
      if (embedded && !event.ctrlKey && !canvas.matches(":focus")) return;
      event.preventDefault();
      const pixels = event.deltaY * WHEEL_UNITS[event.deltaMode];
      magnify(2 ** Math.max(-1, Math.min(1, -pixels / (event.ctrlKey ? 80 : 200))), ...at(event));
    },
    { passive: false },
  );
}
