// Which cards are shown. The filters live in the address, as ?search=...&theme=...&size=...
import { byId, isVideo, make, written } from "./elements.js";

const FILTERS = ["search", "theme", "size"];

const BATCH = 60; // As in index.html. One to six columns divide it.

export const cards = [...byId("cards").querySelectorAll("li")];
let shown = cards;

export const shownCards = () => shown;

const plain = (text) => text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/(?<=\d) *(?:[x×*]|by) *(?=\d)/g, "x");
const detailsOf = (card) => written.figures[card.dataset.name];
const HOLE = /\bholes?[ :=]*\(? *(\d+) *, *(\d+) *\)?/g;

function wordsOf(card) {
  const { posix = [], films = [], kinds = [] } = detailsOf(card);
  const motions = films.map((file) => (isVideo(file) ? "animated video" : "animated"));
  const command = posix.join(" ").replace(/tilerender \w+/, "");
  return plain([card.dataset.name, card.dataset.section, card.textContent, ...kinds, ...motions, command].join(" "));
}

/** A part of a word will do, but a number must be whole: 2,5 is not in 12,5. */
function patternOf(word) {
  const escaped = word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  return new RegExp(escaped.replace(/^\d/, "(?<!\\d)$&").replace(/\d$/, "$&(?!\\d)"));
}

function listCards() {
  byId("cards").replaceChildren();
  let list;
  for (const card of shown) {
    const { section } = card.dataset;
    const isNew = section !== list?.lastChild.dataset.section;
    if (isNew && section) byId("cards").append(make("h2", { textContent: section, dir: "auto" }));
    if (isNew || !list || list.children.length === BATCH) list = byId("cards").appendChild(make("ul"));
    list.append(card);
  }
}

export function applyFilters() {
  const [search, theme, size] = FILTERS.map((key) => byId(key).value);
  const holes = [...plain(search).matchAll(HOLE)].map(([, row, col]) => `${row},${col}`);
  const patterns = plain(search).replace(HOLE, " ").split(/\s+/).filter(Boolean).map(patternOf);
  const fits = (card) =>
    (!theme || detailsOf(card).themes?.includes(theme)) &&
    (!size || card.dataset.size === size) &&
    holes.every((hole) => detailsOf(card).holes?.includes(hole)) &&
    patterns.every((pattern) => pattern.test(wordsOf(card)));
  const found = cards.filter(fits);
  if (found.length !== shown.length || found.some((card, n) => card !== shown[n])) {
    shown = found;
    listCards();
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
