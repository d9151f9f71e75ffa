// Keeps the large picture up to date. After an error, the last good one stays.
import { byId, controlsByName, keyOf, setup, showBlob, showProgress } from "./dom.js";
import { ifRefused, latestOnly, runJob } from "./server.js";
import { announce, listen, setNotes, state } from "./state.js";
import { fitSheet, measureRoom, toPixels } from "./zoom.js";

const QUIET_MS = 400; // A half-typed value earns no error, and a quick drawing no progress bar.

let errorTimer;

const drawPreview = latestOnly(async (signal) => {
  const bar = byId("drawing");
  const barTimer = setTimeout(() => showProgress(bar, null), QUIET_MS);
  const onProgress = (share) => bar.hidden || showProgress(bar, share);
  const draw = (figure) => showFigure(figure, signal, onProgress).catch(ifRefused((note) => note));
  try {
    const { figure: asked } = state.work;
    const error = await draw(asked);
    if (keyOf(asked) !== keyOf(state.work.figure)) return announce(); // Its notes are out of date already.
    if (!error) return setNotes(state.facts.notes);
    errorTimer = setTimeout(() => setNotes([error]), QUIET_MS);
    // After a reload there is no last good picture, so it is looked for among the earlier steps.
    for (const figure of [...state.work.earlier, setup.starts[0][1]]) if (!state.drawn) await draw(figure);
    announce();
  } finally {
    clearTimeout(barTimer);
    bar.hidden = true;
  }
});

async function showFigure(figure, signal, onProgress) {
  const [width, height] = measureRoom().map(toPixels);
  const { blob, ...facts } = await runJob("preview", { figure, width, height }, signal, onProgress);
  const picture = byId("preview");
  showBlob(picture, blob);
  await picture.decode().catch(() => {}); // It fails only if a newer picture has come.
  Object.assign(state, { facts, drawn: figure });
  picture.alt = facts.alt;
  byId("sheet").hidden = false;
  byId("summary").textContent = facts.summary;
  fitSheet();
}

// A note's own place may be out of sight.
function showNotice() {
  const note = state.notes.find(({ kind }) => kind === "error") ?? state.notes[0];
  byId("notice").hidden = !note;
  if (!note) return;
  const parts = [note.kind === "error" ? "Not redrawn" : "Warning", controlsByName[note.at]?.label, note.text];
  Object.assign(byId("notice"), { className: note.kind, textContent: parts.filter(Boolean).join(" · ") });
}

export function startPreview() {
  listen("figure", () => clearTimeout(errorTimer));
  listen("figure", drawPreview);
  listen("state", showNotice);
  let room = String(measureRoom());
  let resizeTimer;
  new ResizeObserver(() => {
    if (room === String(measureRoom())) return;
    room = String(measureRoom());
    fitSheet();
    announce();
    clearTimeout(resizeTimer);
    resizeTimer = setTimeout(() => state.drawn && drawPreview(), 150);
  }).observe(byId("viewport"));
}
