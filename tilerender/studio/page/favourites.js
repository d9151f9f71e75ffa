// The row of kept figures, and saving them as a manifest.
import { byId, keyOf, make, makeButton, setup, showNotes, toast } from "./dom.js";
import { ask, Refusal } from "./server.js";
import { edit, listen, settledFigure, state } from "./state.js";
import { makeThumbnail } from "./thumbnails.js";

const FAVOURITE_SIDE = 64;
const shelved = new Map();

export async function toggleKept() {
  const figure = await settledFigure();
  if (shelved.has(keyOf(figure))) await dropFavourite(figure);
  else await edit("keep", { figure });
}

async function dropFavourite(figure) {
  byId("keep").focus();
  await edit("drop", { figure });
  const putBack = () => edit("keep", { figure }).then(() => toast("It is back among the favourites."));
  toast("Removed from the favourites.", makeButton("Put it back", putBack));
}

function makeFavourite(figure, givenName) {
  const thumbnail = makeThumbnail(FAVOURITE_SIDE);
  thumbnail.show(figure);
  const words = [figure.title, figure.word, figure.image, figure.theme, figure.sizes].filter(Boolean);
  const name = givenName || words.join(", ") || "figure";
  const show = makeButton(thumbnail.element, () => edit("show", { figure }), { className: "card", ariaLabel: name });
  const remove = makeButton("×", () => dropFavourite(figure), { className: "remove", ariaLabel: `Remove ${name}` });
  return { element: make("li", { title: name }, show, remove), show, thumbnail };
}

function updateFavourites() {
  const { favourites, names, figure } = state.work;
  const wanted = new Map(favourites.map((each) => [keyOf(each), each]));
  for (const [key, { element, thumbnail }] of shelved) {
    if (wanted.has(key)) continue;
    thumbnail.discard();
    element.remove();
    shelved.delete(key);
  }
  const present = keyOf(figure);
  for (const [key, each] of wanted) {
    if (!shelved.has(key)) {
      shelved.set(key, makeFavourite(each, names[favourites.indexOf(each)]));
      byId("favourites").append(shelved.get(key).element);
      if (key === present) shelved.get(key).element.scrollIntoView({ inline: "nearest", block: "nearest" });
    }
    shelved.get(key).show.ariaCurrent = key === present;
  }
  byId("keep").ariaPressed = wanted.has(present);
  byId("keep").disabled = !wanted.has(present) && state.notes.some(({ kind }) => kind === "error");
  byId("no-favourites").hidden = wanted.size > 0;
  byId("favourites").hidden = byId("show-saving").hidden = !wanted.size;
}

async function showSaving() {
  const { path, foreign, neighbour, formats } = await ask("manifest");
  const makeBox = ({ name }) =>
    make("label", {}, make("input", { type: "checkbox", value: name, checked: formats.includes(name) }), name);
  const boxes = byId("gallery-formats");
  boxes.replaceChildren(boxes.querySelector("legend"), ...setup.formats.map(makeBox));
  byId("manifest-path").textContent = path;
  const warning = { kind: "warning", text: "The studio did not write this file, or it has been edited since." };
  showNotes(byId("saving-notes"), foreign ? [warning] : []);
  byId("replace").hidden = !foreign;
  byId("save").textContent = foreign ? `Save as ${neighbour}` : "Save";
  byId("save").onclick = () => saveFavourites(foreign ? "beside" : null);
  if (!byId("saving").open) byId("saving").showModal();
  byId("save").focus();
}

async function saveFavourites(ifForeign) {
  const formats = [...byId("gallery-formats").querySelectorAll(":checked")].map((box) => box.value);
  try {
    const { path } = await ask("manifest", { formats, ifForeign });
    byId("saving").close();
    toast(`Saved as ${path}. tilerender gallery makes its files, and tilerender studio opens it again.`);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await showSaving(); // The file may have changed while the dialog was open.
    showNotes(byId("saving-notes"), [error.note]);
  }
}

export function startFavourites() {
  byId("keep").onclick = toggleKept;
  byId("show-saving").onclick = showSaving;
  byId("replace").onclick = () => saveFavourites("replace");
  listen("state", updateFavourites);
}
