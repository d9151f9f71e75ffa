// Starts each part of the page, and joins the keys to them.
import { byId, make, makeButton, setup, toast } from "./dom.js";
import { showDownload, startDownload } from "./download.js";
import { keepFigure, startFavourites } from "./favourites.js";
import { startOverlay } from "./overlay.js";
import { findOption, showTopOfPanel, startPanel } from "./panel.js";
import { startPointer } from "./pointer.js";
import { startPreview } from "./preview.js";
import { Refusal, Stopped } from "./server.js";
import { edit, listen, refresh, state } from "./state.js";
import { makeThumbnail } from "./thumbnails.js";
import { startUploads } from "./uploads.js";
import { showVariations, startVariations } from "./variations.js";
import { startZoom, zoomBy } from "./zoom.js";

const POLL_MS = 1000;
const START_SIDE = 84;
const SHORTCUTS = {
  v: showVariations,
  k: keepFigure,
  d: () => showDownload(),
  "/": findOption,
  "+": () => zoomBy(1),
  "-": () => zoomBy(-1),
};

function showStarts() {
  for (const [name, figure] of setup.starts) {
    const thumbnail = makeThumbnail(START_SIDE);
    const start = () => edit("show", { figure }).then(showTopOfPanel);
    const button = makeButton(thumbnail.element, start, { className: "card" });
    button.append(make("span", {}, name));
    byId("starts").append(button);
    thumbnail.show(figure);
  }
}

function followShortcuts(event) {
  if (document.querySelector("dialog[open]") || event.altKey) return;
  const key = event.key?.toLowerCase();
  const isTyping = event.target.matches("textarea, select, [type=text], [type=search]");
  let action = isTyping ? null : SHORTCUTS[key];
  if (event.ctrlKey || event.metaKey) {
    // The studio's history holds typing too, so it takes the place of a text field's own.
    const step = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[key];
    action = step && event.target.id !== "search" && (() => edit(step));
  }
  if (!action) return;
  event.preventDefault();
  action();
}

// A cancelled request is no fault, and a stopped server has its own dialog.
function reportFailure(event) {
  const { reason } = event;
  if (reason instanceof Refusal) toast(reason.note.text);
  if (reason instanceof Refusal || reason instanceof Stopped || reason?.name === "AbortError") event.preventDefault();
}

for (const start of [startPreview, startZoom, startPointer, startOverlay, startPanel]) start();
for (const start of [startUploads, startVariations, startFavourites, startDownload]) start();
showStarts();
for (const button of document.querySelectorAll(".close")) button.onclick = () => button.closest("dialog").close();
byId("stopped").oncancel = (event) => event.preventDefault();
byId("undo").onclick = () => edit("undo");
byId("redo").onclick = () => edit("redo");
listen("state", () => {
  byId("undo").ariaDisabled = !state.work.earlier.length;
  byId("redo").ariaDisabled = !state.work.canRedo;
});
addEventListener("keydown", followShortcuts);
addEventListener("unhandledrejection", reportFailure);

// A hidden tab draws nothing, and catches up when it is shown.
const refreshIfShown = () => document.hidden || refresh();
document.onvisibilitychange = refreshIfShown;
setInterval(refreshIfShown, POLL_MS);
refresh();
