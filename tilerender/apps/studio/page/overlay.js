// Lays another picture over the preview: the figure's animation, or the whole photograph while it is cropped.
import { byId, keyOf, showBlob, showProgress } from "./dom.js";
import { runJob } from "./server.js";
import { announce, listen, settledFigure, state } from "./state.js";
import { fitSheet, measureRoom, toPixels } from "./zoom.js";

let opened = null; // The button that was pressed, what the figure was then, and how to cancel the drawing.

function requestAnimation(figure) {
  // Paper is drawn at the screen's resolution, not at the printer's. A zoom chooses its own pixels.
  const dpi = Math.max(1, Math.round((96 * byId("preview").naturalWidth) / state.facts.width));
  const isHeavy = state.facts.physical && figure.animate !== "zoom";
  return ["download", { figure: isHeavy ? { ...figure, dpi } : figure, format: "gif" }];
}

function requestPhotograph({ image }) {
  const [width, height] = measureRoom().map(toPixels);
  return ["preview", { figure: { image, margin: "0", detail: "even", tiles: "12000" }, width, height }];
}

const keyOfUncropped = (figure) => keyOf({ ...figure, crop: "" });

function showOverlay(overlay) {
  state.overlay = overlay;
  byId("overlay").hidden = !overlay;
  fitSheet();
  announce();
}

export function closeOverlay() {
  opened?.controller.abort();
  opened = null;
  showOverlay(null);
}

async function toggleOverlay(id, request) {
  const figure = await settledFigure();
  const wasOpen = opened?.id === id;
  closeOverlay();
  if (wasOpen) return;
  opened = { id, key: keyOfUncropped(figure), controller: new AbortController() };
  const bar = byId("drawing");
  showProgress(bar, null);
  announce();
  try {
    const drawn = await runJob(...request(figure), opened.controller.signal, (share) => showProgress(bar, share));
    showBlob(byId("overlay"), drawn.blob);
    showOverlay({ ...drawn, isCropping: id === "crop" });
  } catch (error) {
    if (error.name !== "AbortError") closeOverlay();
    throw error;
  } finally {
    bar.hidden = true;
  }
}

export function startOverlay() {
  byId("play").onclick = () => toggleOverlay("play", requestAnimation);
  byId("crop").onclick = () => toggleOverlay("crop", requestPhotograph);
  listen("figure", () => (opened?.id === "crop" && opened.key === keyOfUncropped(state.work.figure)) || closeOverlay());
  listen("state", () => {
    const [isPlaying, isCropping] = ["play", "crop"].map((id) => opened?.id === id);
    Object.assign(byId("play"), { hidden: !state.facts.plays, textContent: isPlaying ? "Stop" : "Play" });
    Object.assign(byId("crop"), { hidden: !state.drawn?.image, textContent: isCropping ? "Done" : "Crop…" });
    byId("crop").classList.toggle("primary", isCropping);
  });
}
