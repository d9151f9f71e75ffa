const byId = (id) => document.getElementById(id);
const cards = [...byId("cards").children];
const viewer = byId("viewer");
let shown = cards;
let current;

function filter() {
  const wanted = ["theme", "size"].map((key) => [key, byId(key).value]);
  for (const card of cards) {
    card.hidden = wanted.some(([key, value]) => value && card.dataset[key] !== value);
  }
  shown = cards.filter((card) => !card.hidden);
  byId("count").value = `${shown.length} of ${cards.length} figures`;
}

function show(card) {
  current = card;
  const { name, formats, command } = card.dataset;
  byId("large").src = card.querySelector("a").getAttribute("href");
  byId("large").alt = card.querySelector("img").alt;
  byId("heading").textContent = card.querySelector("b").textContent;
  byId("facts").textContent = card.querySelector("small").textContent;
  byId("command").textContent = command;
  byId("downloads").replaceChildren(...formats.split(" ").map((format) => {
    const file = `${name}.${format}`;
    return Object.assign(document.createElement("a"), { href: file, download: file, textContent: format.toUpperCase() });
  }));
  if (!viewer.open) viewer.showModal();
}

const step = (by) => show(shown.at((shown.indexOf(current) + by) % shown.length));

byId("filters").hidden = false;
byId("filters").onchange = filter;
byId("cards").onclick = (event) => {
  if (!event.target.closest("a") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  show(event.target.closest("li"));
};
byId("previous").onclick = () => step(-1);
byId("next").onclick = () => step(1);
byId("close").onclick = () => viewer.close();
viewer.onclick = (event) => { if (event.target === viewer) viewer.close(); };
viewer.onclose = () => current.querySelector("a").focus();
document.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && viewer.open && !event.altKey) step(by);
};
window.onpageshow = filter; // After the browser has restored the filters.
filter();
