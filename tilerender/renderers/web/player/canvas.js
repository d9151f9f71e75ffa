// The pen that paints a canvas, in CSS pixels.

const parsed = new Map();

export class CanvasPen {
  /** Gives the canvas the screen's resolution. */
  constructor(canvas, { width, height }) {
    this.ratio = Math.min(window.devicePixelRatio || 1, 3);
    const size = { width: Math.round(width * this.ratio), height: Math.round(height * this.ratio) };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    this.context = Object.assign(canvas.getContext("2d"), { lineCap: "round", lineJoin: "round", textAlign: "center" });
  }

  clear() {
    this.context.resetTransform();
    this.context.clearRect(0, 0, this.context.canvas.width, this.context.canvas.height);
    return this;
  }

  box({ x, y, width, height }, colour) {
    this.#place(0, 0, 1).fillStyle = colour;
    this.context.fillRect(x, y, width, height);
  }

  /** `turn` is in quarters, about the centre of a tile's box. */
  layers(layers, x, y, scale, turn = 0) {
    const context = this.#place(x, y, scale);
    if (turn) {
      context.translate(1, 1);
      context.rotate((turn * Math.PI) / 2);
      context.translate(-1, -1);
    }
    for (const { path, colour, stroke } of layers) {
      if (!parsed.has(path)) parsed.set(path, new Path2D(path));
      if (stroke) Object.assign(context, { strokeStyle: colour, lineWidth: stroke }).stroke(parsed.get(path));
      else Object.assign(context, { fillStyle: colour }).fill(parsed.get(path));
    }
  }

  text(text, x, y, size, colour) {
    Object.assign(this.#place(0, 0, 1), { font: `700 ${size}px sans-serif`, fillStyle: colour }).fillText(text, x, y);
  }

  /** The source is a canvas of the same size. */
  image(source) {
    this.context.resetTransform();
    this.context.drawImage(source, 0, 0);
  }

  /** It clips to whole pixels, so that a part which is drawn again leaves no seam. */
  clipped({ x, y, width, height }, draw) {
    const { context, ratio } = this;
    const [left, top] = [x, y].map((at) => Math.floor(at * ratio));
    context.save();
    context.resetTransform();
    context.beginPath();
    context.rect(left, top, Math.ceil((x + width) * ratio) - left, Math.ceil((y + height) * ratio) - top);
    context.clip();
    draw();
    context.restore();
  }

  named(_name, draw) {
    draw();
  }

  #place(x, y, scale) {
    this.context.setTransform(scale * this.ratio, 0, 0, scale * this.ratio, x * this.ratio, y * this.ratio);
    return this.context;
  }
}
