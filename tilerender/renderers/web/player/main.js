// Joins the controls to the actions.
import {
  aim,
  findHole,
  fit,
  magnify,
  NEAR_HOLE,
  nudge,
  pan,
  play,
  point,
  resize,
  restore,
  save,
  screen,
  step,
  stepTo,
  tap,
} from "./actions.js";
import { byId, byStep, camera, dark, game, written } from "./game.js";
import { followGestures } from "./gestures.js";
import { followKeys } from "./keys.js";
import { fitWords, reserveCaptions } from "./lettering.js";

byId("steps").hidden = byId("keys").hidden = !game.last;
byId("status").hidden = !game.movable;
byId("find").hidden = !written.holes.length || Math.max(camera.bounds.rows, camera.bounds.cols) <= NEAR_HOLE;
byId("slider").ariaLabel = byStep ? "Step" : "Tiles placed";
byId("slider").oninput = (event) => stepTo(event.target.valueAsNumber);
byId("play").onclick = play;
byId("in").onclick = () => magnify(2);
byId("out").onclick = () => magnify(0.5);
byId("fit").onclick = fit;
byId("find").onclick = byId("way").onclick = findHole;
byId("save").onclick = save;
followGestures(byId("board"), {
  point: (x, y) => point(camera.cellAt(x, y)),
  leave: () => point(undefined),
  tap,
  pan,
  magnify,
});
followKeys({ nudge, aim, pan, magnify, fit, findHole, play, step, stepTo });
dark.onchange = () => screen.redraw();
window.onhashchange = restore;
window.onresize = fitWords;
reserveCaptions(game, written.captions);
fitWords();
camera.resize(byId("stage").clientWidth, byId("stage").clientHeight);
restore();
new ResizeObserver(resize).observe(byId("stage"));
