// Sizes the words. They start large enough for a hall, and shrink until the longest fit.
import { byId } from "./game.js";
import { captionOf, longestStatusOf } from "./words.js";

const SHRINK = 0.95;
const MOST_SHRINKS = 24;

/** Unseen copies of the words hold the room of the longest, so nothing jumps between steps. */
export function reserveCaptions(game, captions) {
  const make = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  for (const shown of game.byStep ? captions.keys() : [game.last]) {
    const [heading, sentence] = captionOf({ ...game, state: { shown } }, captions);
    const copy = Object.assign(make("p"), { className: "reserved" });
    copy.append(make("b", heading), " ", make("span", sentence));
    byId("captions").append(copy);
  }
  byId("longest-status").textContent = longestStatusOf(game);
}

/** The style sheet sets the least size of each text. If they still do not fit, the page scrolls. */
export function fitWords() {
  const main = document.querySelector("main");
  for (let shrinks = 0; shrinks <= MOST_SHRINKS; shrinks++) {
    main.style.setProperty("--fit", SHRINK ** shrinks);
    if (main.scrollHeight <= main.clientHeight + 1) break;
  }
}
