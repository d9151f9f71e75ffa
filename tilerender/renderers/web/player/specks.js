// Tiles that are too small to need their shape. They are written straight into pixels, which is
// many times faster. Each takes the mean colour of its drawing, so thin lines stay as faint.
import { CanvasPen } from "./canvas.js";
import { channels } from "./look.js";

const SAMPLE = 16; // Pixels to a square.
const ANY_TILE = { notch: 0, scale: 1 };

const tonesOf = new Map();
const sheet = document.createElement("canvas");
let sheetPixels;

/** Tiles that are not yet laid are drawn `bare`. */
export function drawSpecks(pen, { camera, look, state }, tiles, bare = false) {
  if (!tiles.length) return;
  const { width, height } = pen.context.canvas;
  if (sheetPixels?.width !== width || sheetPixels.height !== height) {
    sheetPixels = new ImageData(width, height);
    Object.assign(sheet, { width, height });
  }
  if (!tonesOf.has(look)) tonesOf.set(look, measureTones(look));
  const [tones, pixels] = [tonesOf.get(look), new Uint32Array(sheetPixels.data.buffer).fill(0)];
  const snap = (at, most) => Math.max(0, Math.min(most, Math.round(at * pen.ratio)));
  const { zoom } = camera;
  for (const tile of tiles) {
    const tone = bare ? tones.at(-1) : tones[look.paintOf(tile, state.hole)];
    const [x, y, side] = [camera.x(tile.col), camera.y(tile.row), zoom * tile.scale];
    // An L is two strips, of which one is cut short by the notch.
    for (let strip = 0; strip < 2; strip++) {
      const cut = strip === tile.notch >> 1;
      const left = snap(x + (cut && !(tile.notch & 1) ? side : 0), width);
      const right = snap(x + (cut && tile.notch & 1 ? side : 2 * side), width);
      const bottom = snap(y + (strip + 1) * side, height);
      for (let row = snap(y + strip * side, height); row < bottom; row++)
        for (let col = left; col < right; col++) pixels[row * width + col] = tone;
    }
  }
  sheet.getContext("2d").putImageData(sheetPixels, 0, 0);
  pen.image(sheet);
}

/** A pixel for each fill, and one for a bare cell. A mean is linear in the fill, so two samples give all. */
function measureTones(look) {
  const samples = new Map();
  const tones = look.fills.flatMap((fill, paint) => {
    const outline = look.outlineOf("finished", paint, ANY_TILE);
    if (!samples.has(outline)) {
      const means = ["#000000", "#ffffff"].map((colour) => measureMean(look.paintOutline("finished", outline, colour)));
      samples.set(outline, means);
    }
    const [black, white] = samples.get(outline);
    return [...channels(fill), 0].map((value, n) => black[n] + ((white[n] - black[n]) * value) / 255);
  });
  tones.push(...measureMean(look.bare, 1));
  return new Uint32Array(Uint8ClampedArray.from(tones).buffer);
}

/** Red, green, blue and opacity, over a drawing of that many squares. */
function measureMean(layers, squares = 3) {
  const pen = new CanvasPen(document.createElement("canvas"), { width: 2 * SAMPLE, height: 2 * SAMPLE });
  pen.layers(layers, 0, 0, SAMPLE);
  const { data } = pen.context.getImageData(0, 0, pen.context.canvas.width, pen.context.canvas.height);
  const sums = [0, 0, 0, 0];
  for (let at = 0; at < data.length; at++) sums[at & 3] += data[at] * ((at & 3) < 3 ? data[at | 3] : 1);
  return sums.map((sum, n) => sum / (n < 3 ? sums[3] || 1 : (squares * data.length) / 16));
}
