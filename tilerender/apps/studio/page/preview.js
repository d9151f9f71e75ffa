// Keeps the large picture up to date. After an error, the last good one stays.
import { byId, controlsByName, setup, showBlob, showProgress } from "./dom.js";
import { latestOnly, Refusal, runJob } from "./server.js";
import { announce, listen, setNotes, state } from "./state.js";
import { fitSheet, measureRoom, toPixels } from "./zoom.js";

const QUIET_MS = 400; // A half-typed value earns no error, and a quick drawing no progress bar.

let errorTimer;

const drawPreview = latestOnly(async (signal) => {
  const bar = byId("drawing");
  const barTimer = setTimeout(() => showProgress(bar, null), QUIET_MS);
  const draw = (figure) => showFigure(figure, signal, (share) => bar.hidden || showProgress(bar, share));
  clearTimeout(errorTimer);
  try {
    const error = await draw(state.work.figure);
    if (!error) return setNotes(state.facts.warnings.map((warning) => ({ ...warning, kind: "warning" })));
    errorTimer = setTimeout(() => setNotes([error]), QUIET_MS);
    // After a reload there is no last good picture, so it is looked for among the earlier steps.
    for (const figure of [...state.work.earlier, setup.starts[0][1]]) if (!state.drawn) await draw(figure);
    announce();
  } finally {
    clearTimeout(barTimer);
    bar.hidden = true;
  }
});

// Returns the reason, if the figure cannot be drawn.
async function showFigure(figure, signal, onProgress) {
  const [width, height] = measureRoom().map(toPixels);
  try {
    const { blob, ...facts } = await runJob("preview", { figure, width, height }, signal, onProgress);
    const picture = byId("preview");
    showBlob(picture, blob);
    await picture.decode().catch(() => {}); // It fails only if a newer picture has come.
    Object.assign(state, { facts, drawn: figure });
    picture.alt = facts.alt;
    byId("sheet").hidden = false;
    byId("summary").textContent = facts.summary;
    fitSheet();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return error.note;
  }
}

function showWhetherStale() {
  const error = state.notes.find(({ kind }) => kind === "error");
  const button = byId("stale");
  button.hidden = !error;
  if (error) button.textContent = `Not redrawn. See ${controlsByName[error.at]?.label ?? "the message"}`;
}

export function startPreview() {
  listen("figure", drawPreview);
  listen("state", showWhetherStale);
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
