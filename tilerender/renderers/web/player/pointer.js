// An arrow at the edge of the board, which shows the way to a hole that is out of sight.
import { byId } from "./game.js";

const INSET = 34; // Pixels from the edge to the arrow's centre.

export function showWayToHole({ camera, state, holes, movable }) {
  const [middleX, middleY] = [camera.width / 2, camera.height / 2];
  const [x, y] = movable || holes.length === 1 ? camera.centreOf(state.hole) : [middleX, middleY];
  const [across, down] = [x - middleX, y - middleY];
  byId("way").hidden = Math.abs(across) <= middleX && Math.abs(down) <= middleY;
  if (byId("way").hidden) return;
  const share = Math.min((middleX - INSET) / Math.abs(across), (middleY - INSET) / Math.abs(down));
  Object.assign(byId("way").style, {
    left: `${middleX + share * across}px`,
    top: `${middleY + share * down}px`,
    rotate: `${Math.atan2(down, across)}rad`,
  });
}
