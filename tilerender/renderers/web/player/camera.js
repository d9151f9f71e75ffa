// Which part of the board is in sight: the point at the centre, and the cells across the shorter side.
import { clamp } from "./cells.js";

const MARGIN = 0.05;
const FEWEST_CELLS = 3;
const SPILL = 2; // Pixels past its box that the lines of a tile may reach.

const withMargin = ({ rows, cols }) => [rows, cols].map((side) => side + 2 * MARGIN * Math.max(rows, cols));

export class Camera {
  width = 1;
  height = 1;
  #wanted; // The part that was last asked for, which stays in sight when the screen changes.

  constructor(bounds) {
    this.bounds = bounds;
    this.show(bounds);
  }

  /** Pixels to a cell. */
  get zoom() {
    return Math.min(this.width, this.height) / this.span;
  }

  get widest() {
    return this.#spanOf(...withMargin(this.bounds));
  }

  get fitted() {
    return this.span >= this.widest * 0.999;
  }

  get view() {
    return { row: this.row, col: this.col, span: this.span };
  }

  /** The board with its margin, in pixels. */
  get paper() {
    return this.box(this.bounds, MARGIN * Math.max(this.bounds.rows, this.bounds.cols));
  }

  /** The cells in sight. */
  get area() {
    const { row, col, rows, cols } = this.bounds;
    const [[top, left], [bottom, right]] = [this.cellAt(0, 0), this.cellAt(this.width, this.height)];
    const first = { row: Math.max(top, row), col: Math.max(left, col) };
    return {
      ...first,
      rows: Math.min(bottom + 1, row + rows) - first.row,
      cols: Math.min(right + 1, col + cols) - first.col,
    };
  }

  x(col) {
    return (col - this.col) * this.zoom + this.width / 2;
  }

  y(row) {
    return (row - this.row) * this.zoom + this.height / 2;
  }

  centreOf([row, col]) {
    return [this.x(col + 0.5), this.y(row + 0.5)];
  }

  /** Cut to what is in sight: a canvas cannot place an edge that is a billion cells away. */
  box({ row, col, rows, cols }, grown = 0) {
    const [x, right] = [col - grown, col + cols + grown].map((at) => clamp(this.x(at), 0, this.width));
    const [y, bottom] = [row - grown, row + rows + grown].map((at) => clamp(this.y(at), 0, this.height));
    return { x, y, width: right - x, height: bottom - y };
  }

  /** The pixels that these tiles may touch. */
  boxRound(tiles) {
    let [top, left, bottom, right] = [Infinity, Infinity, -Infinity, -Infinity];
    for (const { row, col, scale } of tiles) {
      [top, left] = [Math.min(top, row), Math.min(left, col)];
      [bottom, right] = [Math.max(bottom, row + 2 * scale), Math.max(right, col + 2 * scale)];
    }
    if (!tiles.length) return { x: 0, y: 0, width: 0, height: 0 };
    return this.box({ row: top, col: left, rows: bottom - top, cols: right - left }, this.#spill);
  }

  /** The cells whose tiles may touch these pixels. */
  areaRound({ x, y, width, height }) {
    const spill = Math.ceil(this.#spill + 1 / this.zoom);
    const [[top, left], [bottom, right]] = [this.cellAt(x, y), this.cellAt(x + width, y + height)];
    return {
      row: top - spill,
      col: left - spill,
      rows: bottom - top + 1 + 2 * spill,
      cols: right - left + 1 + 2 * spill,
    };
  }

  get #spill() {
    return 0.5 + SPILL / this.zoom;
  }

  cellAt(x, y) {
    return [this.row + (y - this.height / 2) / this.zoom, this.col + (x - this.width / 2) / this.zoom].map(Math.floor);
  }

  resize(width, height) {
    Object.assign(this, { width: Math.max(1, width), height: Math.max(1, height) });
    this.frame(...this.#wanted);
  }

  /** Shows an area with a margin round it. */
  show(area) {
    this.frame(area.row + area.rows / 2, area.col + area.cols / 2, ...withMargin(area));
  }

  /** Shows at least this many rows and columns round a centre. */
  frame(row, col, rows, cols) {
    this.move(row, col, this.#spanOf(rows, cols));
    this.#wanted = [row, col, rows, cols];
  }

  /** The board stays in sight, and centred along a side that fits. */
  move(row, col, span) {
    this.span = this.#allowed(span);
    const kept = (at, start, length, pixels) => {
      const seen = pixels / this.zoom;
      const slack = Math.max(0, (length - seen) / 2 + (this.fitted ? 0 : seen / 4));
      return clamp(at, start + length / 2 - slack, start + length / 2 + slack);
    };
    this.row = kept(row, this.bounds.row, this.bounds.rows, this.height);
    this.col = kept(col, this.bounds.col, this.bounds.cols, this.width);
    const seen = this.fitted ? withMargin(this.bounds) : [this.height / this.zoom, this.width / this.zoom];
    this.#wanted = [this.row, this.col, ...seen];
  }

  pan(across, down) {
    this.move(this.row - down / this.zoom, this.col - across / this.zoom, this.span);
  }

  /** The point under (x, y) stays there. */
  magnify(factor, x = this.width / 2, y = this.height / 2) {
    const before = this.zoom;
    this.span = this.#allowed(this.span / factor);
    const drift = 1 / before - 1 / this.zoom;
    this.move(this.row + (y - this.height / 2) * drift, this.col + (x - this.width / 2) * drift, this.span);
  }

  /** Moves as little as it takes to bring a cell well into sight. */
  follow([row, col]) {
    const [down, across] = [this.height, this.width].map((pixels) => (0.42 * pixels) / this.zoom - 0.5);
    this.move(
      clamp(this.row, row + 0.5 - down, row + 0.5 + down),
      clamp(this.col, col + 0.5 - across, col + 0.5 + across),
      this.span,
    );
  }

  #allowed(span) {
    return clamp(span, Math.min(FEWEST_CELLS, this.widest), this.widest);
  }

  #spanOf(rows, cols) {
    return Math.min(this.width, this.height) * Math.max(rows / this.height, cols / this.width);
  }
}
