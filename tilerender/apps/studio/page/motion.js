// Plays the figure's animation over its still.
import { byId, showBlob, showProgress } from "./dom.js";
import { runJob } from "./server.js";
import { listen, state } from "./state.js";

let playing = null;

function stopPlaying() {
  playing?.abort();
  playing = null;
  byId("motion").hidden = true;
  byId("play").textContent = "Play";
}

async function play() {
  playing = new AbortController();
  byId("play").textContent = "Stop";
  const bar = byId("drawing");
  showProgress(bar, null);
  // Paper is drawn at the screen's resolution, not at the printer's.
  const { physical, width } = state.facts;
  const dpi = Math.max(1, Math.round((96 * byId("preview").naturalWidth) / width));
  const isHeavy = physical && state.drawn.animate !== "zoom"; // A zoom chooses its own pixels.
  const request = { figure: isHeavy ? { ...state.drawn, dpi } : state.drawn, format: "gif" };
  try {
    const { blob } = await runJob("download", request, playing.signal, (share) => showProgress(bar, share));
    showBlob(byId("motion"), blob);
    byId("motion").hidden = false;
  } catch (error) {
    if (error.name !== "AbortError") stopPlaying();
    throw error;
  } finally {
    bar.hidden = true;
  }
}

export function startMotion() {
  byId("play").onclick = () => (playing ? stopPlaying() : play());
  listen("figure", stopPlaying);
  listen("state", () => {
    byId("play").hidden = !state.facts.plays;
  });
}
