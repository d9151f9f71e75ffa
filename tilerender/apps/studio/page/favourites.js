// The row of kept figures, what is unsaved among them, and saving them to the manifest.
import { byId, keyOf, make, makeButton, setup, showNotes, toast } from "./dom.js";
import { ifRefused } from "./server.js";
import { edit, listen, saveManifest, settledFigure, state } from "./state.js";
import { makeThumbnail } from "./thumbnails.js";

const FAVOURITE_SIDE = 64;
const shelved = new Map();

function findOpened() {
  return state.work.favourites.find(({ key }) => key === state.work.opened);
}

// The favourite that the figure on the stage is.
function findShown() {
  return findOpened() ?? state.work.favourites.findLast(({ figure }) => keyOf(figure) === keyOf(state.work.figure));
}

export async function keepFigure() {
  const figure = await settledFigure();
  if (!findShown() || state.work.isAltered) await edit("keep", { figure });
}

function offerUndo(text) {
  const undo = () => edit("undo").then(() => toast("It is undone."));
  toast(text, makeButton("Undo", undo));
}

async function dropFavourite(key) {
  byId("keep").focus();
  await edit("drop", { key });
  offerUndo("Removed from the favourites.");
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
    element.title = open.ariaLabel = favourite.name + (unsavedKeys.has(key) ? " (unsaved)" : "");
    remove.ariaLabel = `Remove ${favourite.name}`;
    open.ariaCurrent = key === opened;
  });
}

function updateShelf() {
  const { favourites, unsaved, isAltered, fault } = state.work;
  const [opened, isKept] = [findOpened(), Boolean(findShown()) && !isAltered];
  byId("keep").ariaPressed = isKept;
  byId("keep").lastChild.textContent = isAltered ? "Keep as new" : isKept ? "Kept" : "Keep";
  byId("keep").disabled = !isKept && state.notes.some(({ kind }) => kind === "error");
  byId("opened").hidden = !opened && !fault;
  byId("opened").textContent = fault || (opened ? `You are editing the favourite “${opened.name}”.` : "");
  byId("no-favourites").hidden = favourites.length > 0;
  byId("show-saving").hidden = !favourites.length && !unsaved.length;
  byId("revert").hidden = !unsaved.length;
  byId("revert").textContent = `Revert ${unsaved.length} unsaved`;
}

function makeSavingRow({ key, how, name, figure }) {
  const thumbnail = makeThumbnail(FAVOURITE_SIDE);
  const field = make("input", { type: "text", value: name, disabled: how === "removed", ariaLabel: `Name of ${name}` });
  field.onchange = () => edit("rename", { key, name: field.value });
  const revert = () => edit("revert", { key }).then(() => byId("save").focus());
  const button = how && makeButton("Revert", revert, { className: "link", ariaLabel: `Revert ${name}` });
  thumbnail.show(figure);
  return make("li", { className: "inputs" }, thumbnail.element, field, make("b", {}, how ?? "saved"), button);
}

function updateSaving(errors = []) {
  const { unsaved, sheets, fault } = state.work;
  const opened = findOpened();
  const listed = !opened || unsaved.some(({ key }) => key === opened.key) ? unsaved : [opened, ...unsaved];
  const rows = listed.length ? listed.map(makeSavingRow) : [make("p", {}, "No favourite has unsaved changes.")];
  if (!byId("unsaved").querySelector("input:focus")) byId("unsaved").replaceChildren(...rows);
  const isLeftOut = !findShown();
  byId("keep-and-save").hidden = !isLeftOut;
  const notes = [
    fault && !errors.length && { kind: "error", text: fault },
    isLeftOut && { kind: "warning", text: "The figure that is shown is not among the favourites." },
    sheets && { kind: "done", text: "Sheets, and items with a recipe or data, are not shown. They stay as they are." },
  ];
  showNotes(byId("saving-notes"), [...errors, ...notes.filter(Boolean)]);
}

function listTicked() {
  return [...byId("gallery-formats").querySelectorAll(":checked")].map((box) => box.value);
}

async function showSaving() {
  await settledFigure();
  const { formats } = state.work;
  const makeBox = ([name]) =>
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
  if (keepsFigure) await edit("keep", { figure: state.work.figure });
  await saveManifest(String(formats) === byId("gallery-formats").dataset.offered ? null : formats);
  byId("saving").close();
  toast(`The favourites are saved in ${setup.manifest}. tilerender gallery makes their files.`);
}

export function startFavourites() {
  let revision;
  byId("manifest-path").textContent = setup.manifest;
  byId("keep").onclick = keepFigure;
  byId("revert").onclick = () => edit("revert").then(() => offerUndo("The favourites are as the manifest has them."));
  byId("show-saving").onclick = showSaving;
  const report = ifRefused(({ text }) => updateSaving([{ text: `Not saved. ${text}`, kind: "error" }]));
  byId("save").onclick = () => saveFavourites(false).catch(report);
  byId("keep-and-save").onclick = () => saveFavourites(true).catch(report);
  listen("state", () => {
    updateShelf();
    if (revision === state.work.revision) return;
    revision = state.work.revision;
    updateCards();
    if (byId("saving").open) updateSaving();
  });
}
