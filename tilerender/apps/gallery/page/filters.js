// Which cards are shown. The filters live in the address, as ?search=...&theme=...&size=...
import { byId, isVideo, make, written } from "./elements.js";

const FILTERS = ["search", "theme", "size"];

const BATCH = 60; // As in index.html. One to six columns divide it.

export const cards = [...byId("cards").querySelectorAll("li")];
let shown = cards;

export const shownCards = () => shown;

const plain = (text) => text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/ ?× ?/g, "x");
const detailsOf = (card) => written.figures[card.dataset.name];
const HOLE = /\bholes? *\(? *(\d+) *, *(\d+) *\)?/g;

function wordsOf(card) {
  const { posix, films = [] } = detailsOf(card);
  const kinds = films.map((file) => (isVideo(file) ? "animated video" : "animated"));
  const command = posix.join(" ").replace(/tilerender \w+/, "");
  return plain([card.dataset.name, card.textContent, ...kinds, command].join(" "));
}

/** A part of a word will do, but a number must be whole: 2,5 is not in 12,5. */
function patternOf(word) {
  const escaped = word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  return new RegExp(escaped.replace(/^\d/, "(?<!\\d)$&").replace(/\d$/, "$&(?!\\d)"));
}

export function applyFilters() {
  const [search, theme, size] = FILTERS.map((key) => byId(key).value);
  const holes = [...plain(search).matchAll(HOLE)].map(([, row, col]) => `${row},${col}`);
  const patterns = plain(search).replace(HOLE, " ").split(/\s+/).filter(Boolean).map(patternOf);
  const fits = (card) =>
    (!theme || detailsOf(card).themes.includes(theme)) &&
    (!size || card.dataset.size === size) &&
    holes.every((hole) => detailsOf(card).holes?.includes(hole)) &&
    patterns.every((pattern) => pattern.test(wordsOf(card)));
  const found = cards.filter(fits);
  if (found.length !== shown.length || found.some((card, n) => card !== shown[n])) {
    shown = found;
    byId("cards").replaceChildren();
    for (let n = 0; n < shown.length; n += BATCH)
      byId("cards")
        .appendChild(make("ul"))
        .append(...shown.slice(n, n + BATCH));
  }
  byId("count").value = `${shown.length} of ${cards.length} figures`;
  byId("nothing").hidden = shown.length > 0;
}

export function readFilters() {
  const given = new URLSearchParams(location.search);
  for (const key of FILTERS) {
    const value = given.get(key) ?? "";
    byId(key).value = value;
    if (byId(key).selectedIndex < 0) byId(key).value = value.toLowerCase();
    if (byId(key).selectedIndex < 0) byId(key).value = "";
  }
  applyFilters();
}

export function filtersAsQuery() {
  const set = FILTERS.map((key) => [key, byId(key).value]).filter(([, value]) => value);
  return String(new URLSearchParams(set));
}
