// Sizes the words. They start large enough for a hall, and shrink until the longest fit.
import { byId } from "./game.js";
import { captionOf } from "./words.js";

const SHRINK = 0.95;
const MOST_SHRINKS = 24;

/** Unseen copies of the captions hold the room of the longest, so nothing jumps between steps. */
export function reserveCaptions(game, captions) {
  for (const shown of game.byStep ? captions.keys() : [game.last]) {
    const copy = document.createElement("p");
    const [heading, sentence] = captionOf({ ...game, state: { shown } }, captions);
    const parts = [
      Object.assign(document.createElement("b"), { textContent: heading }),
      " ",
      document.createElement("span"),
    ];
    parts[2].textContent = sentence;
    copy.append(...parts);
    byId("captions").append(Object.assign(copy, { className: "reserved" }));
  }
}

/** The style sheet sets the least size of each text. If they still do not fit, the page scrolls. */
export function fitWords() {
  const main = document.querySelector("main");
  for (let shrinks = 0; shrinks <= MOST_SHRINKS; shrinks++) {
    main.style.setProperty("--fit", SHRINK ** shrinks);
    if (main.scrollHeight <= main.clientHeight + 1) break;
  }
}
