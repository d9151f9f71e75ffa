// Figures near the present one. Those that are refused, or that look like another, give way to the next.
import { byId, make, makeButton, setup, showBlob } from "./dom.js";
import { ask, ifRefused } from "./server.js";
import { edit, settledFigure, state } from "./state.js";
import { fetchThumbnail } from "./thumbnails.js";

let round = 0;

function makeCard() {
  const picture = make("img", { alt: "", hidden: true });
  return makeButton(make("span", { className: "thumbnail" }, picture), null, { className: "card", disabled: true });
}

async function fillCard(card, candidates, seen) {
  const isWanted = () => card.isConnected && byId("variations").open;
  const { width, height } = card.firstChild.getBoundingClientRect();
  const aspect = state.facts.width / state.facts.height;
  const side = Math.min(width / aspect, height) * Math.max(aspect, 1);
  while (candidates.length && isWanted()) {
    const [changes, figure, caption] = candidates.shift();
    const found = await fetchThumbnail(figure, side, isWanted, true).catch(ifRefused(() => null));
    if (found && isWanted() && !seen.has(found.digest)) {
      seen.add(found.digest);
      showBlob(card.querySelector("img"), found.blob);
      card.querySelector("img").hidden = card.disabled = false;
      card.append(make("span", {}, caption.replaceAll("\n", ", ").replace("sizes ", "layout ")));
      card.onclick = () => {
        byId("variations").close();
        edit("change", { changes });
      };
      return;
    }
  }
  card.remove();
}

export async function showVariations() {
  if (!state.drawn) return;
  const cards = Array.from({ length: setup.spread }, makeCard);
  for (const image of byId("neighbours").querySelectorAll("img")) URL.revokeObjectURL(image.src);
  byId("neighbours").replaceChildren(...cards);
  byId("neighbours").classList.toggle("tall", state.facts.height > 1.15 * state.facts.width);
  if (!byId("variations").open) byId("variations").showModal();
  const settled = await settledFigure();
  const figure = state.notes.some(({ kind }) => kind === "error") ? state.drawn : settled;
  const candidates = await ask("variations", { figure, round: round++ });
  const seen = new Set();
  await Promise.all(cards.map((card) => fillCard(card, candidates, seen)));
}

export function startVariations() {
  byId("vary").onclick = byId("more").onclick = showVariations;
}
