// The row of kept figures, what is unsaved among them, and saving them to the manifest.
import { byId, keyOf, make, makeButton, setup, showNotes, toast } from "./dom.js";
import { Refusal } from "./server.js";
import { edit, listen, saveManifest, settledFigure, state } from "./state.js";
import { makeThumbnail } from "./thumbnails.js";

const FAVOURITE_SIDE = 64;
const shelved = new Map();

function nameOf({ name, figure }) {
  const words = [figure.title, figure.word, figure.image, figure.theme, figure.sizes].filter(Boolean);
  return name || words.join(", ") || "figure";
}

function findOpened() {
  return state.work.favourites.find(({ key }) => key === state.work.opened);
}

// The favourite that the figure on the stage is.
function findShown() {
  return findOpened() ?? state.work.favourites.findLast(({ figure }) => keyOf(figure) === keyOf(state.work.figure));
}

export async function toggleKept() {
  const figure = await settledFigure();
  const shown = findShown();
  if (shown && !state.work.isAltered) await dropFavourite(shown.key);
  else await edit("keep", { figure });
}

async function dropFavourite(key) {
  byId("keep").focus();
  await edit("drop", { key });
  const putBack = () => edit("put back", { key }).then(() => toast("It is back among the favourites."));
  toast("Removed from the favourites.", makeButton("Put it back", putBack));
}

function makeFavourite(key) {
  const thumbnail = makeThumbnail(FAVOURITE_SIDE);
  const open = makeButton(thumbnail.element, () => edit("open", { key }), { className: "card" });
  const remove = makeButton("×", () => dropFavourite(key), { className: "remove" });
  return { element: make("li", {}, open, remove), open, remove, thumbnail };
}

function updateCards() {
  const { favourites, unsaved, opened } = state.work;
  const [wanted, unsavedKeys] = [favourites, unsaved].map((list) => new Set(list.map(({ key }) => key)));
  for (const [key, { element, thumbnail }] of shelved) {
    if (wanted.has(key)) continue;
    thumbnail.discard();
    element.remove();
    shelved.delete(key);
  }
  const [row, shown] = [byId("favourites"), findShown()];
  row.hidden = !favourites.length;
  favourites.forEach((favourite, place) => {
    const { key, figure } = favourite;
    const isNew = !shelved.has(key);
    if (isNew) shelved.set(key, makeFavourite(key));
    const { element, open, remove, thumbnail } = shelved.get(key);
    if (row.children[place] !== element) row.insertBefore(element, row.children[place] ?? null);
    if (isNew && favourite === shown) element.scrollIntoView({ inline: "nearest", block: "nearest" });
    thumbnail.show(figure);
    element.classList.toggle("unsaved", unsavedKeys.has(key));
    element.title = open.ariaLabel = nameOf(favourite) + (unsavedKeys.has(key) ? " (unsaved)" : "");
    remove.ariaLabel = `Remove ${nameOf(favourite)}`;
    open.ariaCurrent = key === opened;
  });
}

function updateShelf() {
  const { favourites, unsaved, isAltered, fault } = state.work;
  const [opened, isKept] = [findOpened(), Boolean(findShown()) && !isAltered];
  byId("keep").ariaPressed = isKept;
  byId("keep").lastChild.textContent = isAltered ? "Keep as new" : "Keep";
  byId("keep").disabled = !isKept && state.notes.some(({ kind }) => kind === "error");
  byId("opened").hidden = !opened && !fault;
  byId("opened").textContent = fault || (opened ? `You are editing the favourite “${nameOf(opened)}”.` : "");
  byId("no-favourites").hidden = favourites.length > 0;
  byId("show-saving").hidden = !favourites.length && !unsaved.length;
  byId("revert").hidden = !unsaved.length;
  byId("revert").textContent = `Revert ${unsaved.length} unsaved`;
}

async function revertAll() {
  await edit("revert");
  const undo = () => edit("undo").then(() => toast("Your changes are back."));
  toast("The favourites are as the manifest has them.", makeButton("Undo", undo));
}

function updateSaving(errors = []) {
  const { unsaved, sheets, fault } = state.work;
  const makeRow = ({ key, how, ...favourite }) => {
    const [name, revert] = [nameOf(favourite), () => edit("revert", { key }).then(() => byId("save").focus())];
    const button = makeButton("Revert", revert, { className: "link", ariaLabel: `Revert ${name}` });
    return make("li", {}, make("b", {}, how), make("span", {}, name), button);
  };
  const rows = unsaved.length ? unsaved.map(makeRow) : [make("p", {}, "No favourite has unsaved changes.")];
  byId("unsaved").replaceChildren(...rows);
  const isLeftOut = !findShown();
  byId("keep-and-save").hidden = !isLeftOut;
  const notes = [
    fault && !errors.length && { kind: "error", text: fault },
    isLeftOut && { kind: "warning", text: "The figure that is shown is not among the favourites." },
    sheets && { kind: "done", text: "The studio shows no sheets. They stay in the manifest as they are." },
  ];
  showNotes(byId("saving-notes"), [...errors, ...notes.filter(Boolean)]);
}

function listTicked() {
  return [...byId("gallery-formats").querySelectorAll(":checked")].map((box) => box.value);
}

async function showSaving() {
  await settledFigure();
  const { formats } = state.work;
  const makeBox = ({ name }) =>
    make("label", {}, make("input", { type: "checkbox", value: name, checked: formats.includes(name) }), name);
  const boxes = byId("gallery-formats");
  boxes.replaceChildren(boxes.querySelector("legend"), ...setup.formats.map(makeBox));
  boxes.dataset.offered = listTicked();
  updateSaving();
  byId("saving").showModal();
  byId("save").focus();
}

async function saveFavourites(keepsFigure) {
  const formats = listTicked();
  try {
    if (keepsFigure) await edit("keep", { figure: state.work.figure });
    await saveManifest(String(formats) === byId("gallery-formats").dataset.offered ? null : formats);
    byId("saving").close();
    toast(`The favourites are saved in ${setup.manifest}. tilerender gallery makes their files.`);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    updateSaving([error.note]);
  }
}

export function startFavourites() {
  let revision;
  byId("manifest-path").textContent = setup.manifest;
  byId("keep").onclick = toggleKept;
  byId("revert").onclick = revertAll;
  byId("show-saving").onclick = showSaving;
  byId("save").onclick = () => saveFavourites(false);
  byId("keep-and-save").onclick = () => saveFavourites(true);
  listen("state", () => {
    updateShelf();
    if (revision === state.work.revision) return;
    revision = state.work.revision;
    updateCards();
    if (byId("saving").open) updateSaving();
  });
}
