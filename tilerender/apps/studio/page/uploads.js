// Files that are chosen or dropped. Where a file could serve several options, the user is asked which.
import { byId, controlsByName, make, makeButton, setup, toast } from "./dom.js";
import { ask, ifRefused, Refusal } from "./server.js";
import { change, edit, setNotes, state } from "./state.js";

const labelOf = (option) => controlsByName[option]?.label ?? "Recipe";

// A recipe may name a file that has yet to be dropped. A font's name may end in a face.
const awaits = (value, file) => String(value).split("#")[0] === setup.awaited + file.name;

function findOptionAwaiting(file) {
  const isAwaiting = ({ name }) => [state.work.figure[name]].flat().some((value) => awaits(value, file));
  return setup.controls.find(isAwaiting)?.name;
}

// It is no change of picture, which would clear the recipe's crop.
function supply(file, name) {
  const fill = (value) => (awaits(value, file) ? name + value.slice((setup.awaited + file.name).length) : value);
  const entries = Object.entries(state.work.figure).map(([key, x]) => [key, Array.isArray(x) ? x.map(fill) : fill(x)]);
  return edit("show", { figure: Object.fromEntries(entries) });
}

async function sendFile(option, file) {
  if (file.size >= setup.mostMegabytes * 1e6) throw new Refusal(`it is past the limit of ${setup.mostMegabytes} MB`);
  // A folder, or a file that has gone, would make the request fail as if the server had.
  const firstByte = file.slice(0, 1).arrayBuffer();
  await firstByte.catch(() => Promise.reject(new Refusal("it cannot be read as a file")));
  const { name, figure } = await ask("upload", file, { option, name: file.name });
  if (figure) await edit("show", { figure });
  else if (findOptionAwaiting(file) === option) await supply(file, name);
  else await change(option, controlsByName[option].repeats ? [...(state.work.figure[option] ?? []), name] : name);
  toast(`${labelOf(option)}: ${file.name}`);
}

function upload(option, file) {
  toast(`Reading ${file.name}…`);
  const report = ({ text }) => {
    // The figure is as it was, so this is no more than a warning.
    if (controlsByName[option]) setNotes([...state.notes, { text, at: option, kind: "warning" }]);
    toast(`${file.name} was not used: ${text.replace(`${option}: `, "")}`);
  };
  return sendFile(option, file).catch(ifRefused(report));
}

export function chooseFile(option) {
  const input = byId("file");
  input.value = "";
  input.onchange = () => upload(option, input.files[0]);
  input.click();
}

function askForRole(file) {
  const name = file.name.toLowerCase();
  const fitting = setup.roles.filter(([, , suffixes]) => suffixes.some((suffix) => name.endsWith(suffix)));
  if (fitting.length === 1) return fitting[0][0];
  const dialog = byId("roles");
  byId("roles-heading").textContent = `What is ${file.name}?`;
  const makeRole = ([value, use]) => {
    const words = make("span", {}, make("b", {}, labelOf(value)), use);
    return makeButton(words, () => dialog.close(value), { value });
  };
  byId("role-choices").replaceChildren(...(fitting.length ? fitting : setup.roles).map(makeRole));
  dialog.returnValue = "";
  dialog.showModal();
  byId("role-choices").firstChild.focus();
  return new Promise((choose) => {
    dialog.onclose = () => choose(dialog.returnValue);
  });
}

async function useFiles(files, target) {
  const under = controlsByName[target.closest?.("[data-option]")?.dataset.option];
  const mayBeRecipe = (file) => file.name.endsWith(".toml"); // It goes first, to say what the others are for.
  for (const file of files.toSorted((one, other) => mayBeRecipe(other) - mayBeRecipe(one))) {
    const known = under?.takesFile && under.kind !== "picker" ? under.name : findOptionAwaiting(file);
    const option = known ?? (await askForRole(file));
    if (option) await upload(option, file);
  }
}

export function startUploads() {
  let hideTimer;
  document.ondragover = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    byId("dropping").hidden = false;
    clearTimeout(hideTimer); // The event repeats while a file hovers, and no event says for sure that it has left.
    hideTimer = setTimeout(() => Object.assign(byId("dropping"), { hidden: true }), 400);
  };
  document.ondrop = document.onpaste = (event) => {
    const { files } = event.dataTransfer ?? event.clipboardData;
    const isTyping = event.clipboardData?.types.includes("text/plain");
    if (!files.length || isTyping) return;
    event.preventDefault();
    byId("dropping").hidden = true;
    useFiles([...files], event.target);
  };
}
