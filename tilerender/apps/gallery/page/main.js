// The address says what is shown: index.html?FILTERS#NAME. Opening a figure adds to the history,
// so that Back closes it; stepping to another and filtering do not.
import { byId } from "./elements.js";
import { applyFilters, cards, filtersAsQuery, readFilters, shownCards } from "./filters.js";
import { offerPrinting } from "./printing.js";
import { hideFigure, showFigure } from "./viewer.js";

const viewer = byId("viewer");
const named = new Map(cards.map((card) => [card.dataset.name.toLowerCase(), card]));
let current;
let pressed;

const nameInAddress = () => new URLSearchParams(`name=${location.hash.slice(1)}`).get("name");
const cardInAddress = () => named.get(nameInAddress().toLowerCase());

function addressOf(card) {
  const address = new URL(location.href);
  return Object.assign(address, { search: filtersAsQuery(), hash: encodeURIComponent(card?.dataset.name ?? "") }).href;
}

function pushFigure(address) {
  history.scrollRestoration = "manual"; // Back is to end at the last figure seen, not the first.
  history.pushState({ opened: true }, "", address);
}

function show(card) {
  const last = current;
  current = card;
  if (card) {
    showFigure(card);
    if (!viewer.open) viewer.showModal();
  } else if (last) {
    viewer.close();
    hideFigure();
    last.querySelector("a").focus();
  }
}

function reportLost() {
  const name = nameInAddress();
  byId("lost").hidden = Boolean(current) || !name;
  byId("lost").textContent = `No figure here is named “${name}”. It may have been renamed or removed.`;
  byId("lost").scrollIntoView({ block: "nearest" });
}

function followAddress() {
  readFilters();
  show(cardInAddress());
  reportLost();
  setTimeout(() => {
    if (!current) history.scrollRestoration = "auto";
  });
}

function step(by) {
  const shown = shownCards().includes(current) ? shownCards() : cards;
  show(shown.at((shown.indexOf(current) + by) % shown.length));
  history.replaceState(history.state, "", addressOf(current));
}

function close() {
  if (!current) return;
  show(undefined);
  if (history.state?.opened) history.back();
  else history.replaceState(null, "", addressOf());
}

function filter() {
  applyFilters();
  history.replaceState(null, "", addressOf());
  reportLost();
  if (byId("top").getBoundingClientRect().top < 0) byId("top").scrollIntoView();
}

// A figure that was opened by its address gets the gallery behind it, for Back to return to.
if (cardInAddress() && !history.state?.opened) {
  const address = location.href;
  history.replaceState(null, "", address.split("#")[0]);
  pushFigure(address);
}
byId("filters").oninput = filter;
byId("filters").onsubmit = (event) => event.preventDefault();
byId("reset").onclick = () => {
  for (const control of byId("filters").querySelectorAll("input, select")) control.value = "";
  filter();
  byId("search").focus();
};
byId("cards").onclick = (event) => {
  if (!event.target.closest("a") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const card = event.target.closest("li");
  pushFigure(addressOf(card));
  show(card);
};
byId("previous").onclick = () => step(-1);
byId("next").onclick = () => step(1);
byId("close").onclick = close;
// A selection that is dragged out of the dialog ends in a click on it too.
viewer.onpointerdown = (event) => {
  pressed = event.target;
};
viewer.onclick = (event) => event.target !== viewer || pressed !== viewer || close();
viewer.onclose = () => viewer.open || close();
document.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && current && !event.altKey && !event.target.matches("select, pre, video")) step(by);
};
window.onpopstate = followAddress;
offerPrinting();
followAddress();
