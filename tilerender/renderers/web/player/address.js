// The state in the address, as #hole=12,9&step=2&from=0,0&aspect=1.5&view=ROW,COL,CELLS.
// What it lacks, or has wrong, is as the page was written.
import { clamp, holds } from "./cells.js";

export function readAddress(game, written) {
  const { camera, state } = game;
  const given = new URLSearchParams(location.hash.slice(1));
  const numbers = (name, count) => {
    const values = (given.get(name) ?? "").split(",").map(Number.parseFloat);
    return values.length === count && values.every(Number.isFinite) ? values : undefined;
  };
  const [hole, from] = ["hole", "from"].map((name) => {
    const cell = numbers(name, 2)?.map(Math.floor);
    return game.movable && cell && holds(camera.bounds, cell) ? cell : undefined;
  });
  const before = from ?? state.hole;
  state.hole = hole ?? written.holes[0];
  state.before = String(before) === String(state.hole) ? undefined : before;
  state.shown = clamp(
    Math.floor(numbers(game.byStep ? "step" : "placed", 1)?.[0] ?? written.shown ?? game.last),
    0,
    game.last,
  );
  const view = numbers("view", 3);
  const aspect = numbers("aspect", 1)?.find((value) => value > 0) ?? 1;
  if (view) camera.frame(view[0], view[1], view[2] * Math.max(1, 1 / aspect), view[2] * Math.max(1, aspect));
  else camera.show(written.window);
}

export function writeAddress(game, written) {
  const { camera, state } = game;
  const parts = game.movable ? [`hole=${state.hole}`] : [];
  if (game.byStep) parts.push(`step=${state.shown}`);
  else if (game.last) parts.push(`placed=${state.shown}`);
  if (state.before) parts.push(`from=${state.before}`);
  const cropped = written.window.rows < camera.bounds.rows || written.window.cols < camera.bounds.cols;
  const rounded = (...values) => values.map((value) => Number(value.toFixed(2)));
  if (cropped || !camera.fitted)
    parts.push(
      `aspect=${rounded(camera.width / camera.height)}`,
      `view=${rounded(camera.row, camera.col, camera.span)}`,
    );
  try {
    history.replaceState(null, "", `${location.href.split("#")[0]}#${parts.join("&")}`);
  } catch {
    // A frame may have no address of its own, and a browser may ration these calls.
  }
}
