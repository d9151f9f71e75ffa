// The camera's way from one view to another. It rises until both places are in sight, and then falls.
import { clamp } from "./cells.js";
import { ease } from "./clock.js";

const MS_PER_LEVEL = 150;
const [SHORTEST_MS, LONGEST_MS] = [400, 3600];

/** A view is {row, col, span}. Returns how long it takes, and the view at each share of that time. */
export function planFlight(from, to, widest) {
  const distance = Math.hypot(to.row - from.row, to.col - from.col);
  const top = Math.min(widest, Math.max(from.span, to.span, (from.span + to.span) / 2 + distance));
  const [rise, fall] = [from, to].map(({ span }) => Math.max(0, Math.log2(top / span)));
  const sweep = 2 * top - from.span - to.span;
  const viewAt = (share) => {
    if (share >= 1 || !(sweep > 0)) return to;
    const levels = ease(share) * (rise + fall);
    const [end, other, above] = levels < rise ? [from, to, levels] : [to, from, rise + fall - levels];
    // The centre moves as the span does, which keeps one point of the board still on the screen.
    const span = end.span * 2 ** above;
    const way = (span - end.span) / sweep;
    return { row: end.row + (other.row - end.row) * way, col: end.col + (other.col - end.col) * way, span };
  };
  return { duration: clamp((rise + fall) * MS_PER_LEVEL, SHORTEST_MS, LONGEST_MS), viewAt };
}
