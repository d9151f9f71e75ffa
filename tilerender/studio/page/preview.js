// Keeps the large picture up to date. After an error, the last good one stays.
import { byId, controlsByName, showBlob, showProgress } from "./dom.js";
import { latestOnly, Refusal, runJob } from "./server.js";
import { announce, listen, setNotes, state } from "./state.js";
import { fitSheet, measureRoom, toPixels } from "./zoom.js";

const QUIET_MS = 400; // A half-typed value earns no error, and a quick drawing no progress bar.

let errorTimer;

const drawPreview = latestOnly(async (signal) => {
  const { figure } = state.work;
  const [width, height] = measureRoom().map(toPixels);
  const bar = byId("drawing");
  const barTimer = setTimeout(() => showProgress(bar, null), QUIET_MS);
  clearTimeout(errorTimer);
  try {
    const onProgress = (share) => bar.hidden || showProgress(bar, share);
    const { blob, ...facts } = await runJob("preview", { figure, width, height }, signal, onProgress);
    await showPicture(blob, facts);
    state.drawn = figure;
    fitSheet();
    setNotes(facts.warnings.map((warning) => ({ ...warning, kind: "warning" })));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    errorTimer = setTimeout(() => setNotes([error.note]), QUIET_MS);
  } finally {
    clearTimeout(barTimer);
    bar.hidden = true;
  }
});

async function showPicture(blob, facts) {
  const picture = byId("preview");
  showBlob(picture, blob);
  await picture.decode().catch(() => {}); // It fails only if a newer picture has come.
  state.facts = facts;
  picture.alt = facts.alt;
  byId("sheet").hidden = false;
  byId("summary").textContent = facts.summary;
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
