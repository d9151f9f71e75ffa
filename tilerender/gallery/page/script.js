const byId = (id) => document.getElementById(id);
const cards = [...byId("cards").children];
const viewer = byId("viewer");
const BATCH = 120;
let shown = [];
let current;

// Cards join the page a batch at a time as it scrolls, which keeps thousands of them quick.
function attach(count) {
  byId("cards").append(...shown.slice(byId("cards").childElementCount, count));
}

const nearEnd = new IntersectionObserver(([end]) => {
  const attached = byId("cards").childElementCount;
  if (!end.isIntersecting || attached === shown.length) return;
  attach(attached + BATCH);
  watchEnd();
}, { rootMargin: "1500px" });

function watchEnd() {
  nearEnd.disconnect();
  nearEnd.observe(byId("end"));
}

function filter() {
  const wanted = ["theme", "size"].map((key) => [key, byId(key).value]);
  shown = cards.filter((card) => wanted.every(([key, value]) => !value || card.dataset[key] === value));
  byId("count").value = `${shown.length} of ${cards.length} figures`;
  byId("cards").replaceChildren(...shown.slice(0, BATCH));
  watchEnd();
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
    // From disk, browsers open a file where they would download it: keep the gallery in its tab.
    return Object.assign(document.createElement("a"), { href: file, download: file, target: "_blank", textContent: format.toUpperCase() });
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
viewer.onclose = () => {
  attach(shown.indexOf(current) + 1);
  current.querySelector("a").focus();
};
document.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && viewer.open && !event.altKey) step(by);
};
window.onpageshow = (event) => event.persisted || filter(); // After the browser has restored the filters.
filter();
document.documentElement.className = "";
