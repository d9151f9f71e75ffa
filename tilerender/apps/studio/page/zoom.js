// Sizes the sheet. When it is enlarged, the part in sight is drawn anew over the stretched preview.
import { byId, showBlob } from "./dom.js";
import { latestOnly, runJob } from "./server.js";
import { state } from "./state.js";

const MARGIN = 20; // It is the viewport's padding.
const STEP = Math.SQRT2;
const MOST_PIXELS = 4096;
const LONGEST_SHEET = 250_000;

const viewport = byId("viewport");
const sheet = byId("sheet");
let zoom = null; // It is 1 at print size, and null where the sheet fits.
let detailTimer;

export function measureRoom() {
  return [viewport.offsetWidth, viewport.offsetHeight].map((side) => Math.max(side - 2 * MARGIN, 1));
}

export function toPixels(length) {
  return Math.min(Math.max(Math.round(length * devicePixelRatio), 1), MOST_PIXELS);
}

function fittingZoom() {
  const [width, height] = measureRoom();
  const shown = state.overlay ?? state.facts;
  return Math.min(width / shown.width, height / shown.height);
}

export function fitSheet() {
  if (!state.drawn) return;
  const { width, height, physical } = state.overlay ?? state.facts;
  const scale = Math.min(zoom ?? fittingZoom(), LONGEST_SHEET / Math.max(width, height));
  sheet.style.width = `${Math.round(width * scale)}px`;
  sheet.style.height = `${Math.round(height * scale)}px`;
  viewport.classList.toggle("zoomed", zoom !== null);
  byId("zoom-fit").ariaPressed = zoom === null;
  byId("zoom-print").ariaPressed = zoom === 1;
  byId("zoom-print").textContent = physical ? "Print size" : "Full size";
  byId("detail").hidden = true;
  requestDetail();
}

// The middle of the view stays where it is.
function zoomTo(wanted) {
  const down = (viewport.scrollTop + viewport.clientHeight / 2) / viewport.scrollHeight;
  const across = (viewport.scrollLeft + viewport.clientWidth / 2) / viewport.scrollWidth;
  zoom = wanted;
  fitSheet();
  viewport.scrollTop = down * viewport.scrollHeight - viewport.clientHeight / 2;
  viewport.scrollLeft = across * viewport.scrollWidth - viewport.clientWidth / 2;
}

export function zoomBy(steps) {
  const wanted = Math.min((zoom ?? fittingZoom()) * STEP ** steps, 8 * Math.max(1, fittingZoom()));
  zoomTo(wanted < 1.05 * fittingZoom() ? null : wanted);
}

function requestDetail() {
  clearTimeout(detailTimer);
  if (zoom !== null && !state.overlay) detailTimer = setTimeout(drawDetail, 60);
}

const drawDetail = latestOnly(async (signal) => {
  const [whole, seen] = [sheet, viewport].map((element) => element.getBoundingClientRect());
  const ratio = devicePixelRatio;
  const x = Math.floor(Math.max(seen.left - whole.left, 0) * ratio);
  const y = Math.floor(Math.max(seen.top - whole.top, 0) * ratio);
  const width = toPixels(Math.min(seen.right, whole.right) - whole.left - x / ratio);
  const height = toPixels(Math.min(seen.bottom, whole.bottom) - whole.top - y / ratio);
  const [figure, drawnZoom] = [state.drawn, zoom];
  const { blob } = await runJob("part", { figure, span: whole.width * ratio, x, y, width, height }, signal);
  if (figure !== state.drawn || drawnZoom !== zoom) return;
  const detail = byId("detail");
  detail.hidden = true;
  showBlob(detail, blob);
  const [left, top, across, down] = [x, y, width, height].map((pixels) => `${pixels / ratio}px`);
  Object.assign(detail.style, { left, top, width: across, height: down });
  detail.onload = () => {
    detail.hidden = figure !== state.drawn || drawnZoom !== zoom;
  };
});

export function startZoom() {
  byId("zoom-fit").onclick = () => zoomTo(null);
  byId("zoom-print").onclick = () => zoomTo(1);
  byId("zoom-in").onclick = () => zoomBy(1);
  byId("zoom-out").onclick = () => zoomBy(-1);
  viewport.onscroll = requestDetail;
}
