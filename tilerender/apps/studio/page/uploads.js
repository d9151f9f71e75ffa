// Files that are chosen or dropped. Where a file could serve several options, the user is asked which.
import { byId, controlsByName, keyOf, make, makeButton, setup, toast } from "./dom.js";
import { ask, ifRefused, Refusal } from "./server.js";
import { announce, change, edit, setNotes, state } from "./state.js";

const labelOf = (option) => controlsByName[option]?.label ?? "Recipe";

// A recipe may name a file that has yet to be dropped.
function findOptionNaming(name) {
  const names = ({ name: option, takesFile }) => takesFile && [state.work.figure[option]].flat().includes(name);
  return state.drawn && keyOf(state.drawn) === keyOf(state.work.figure) ? undefined : setup.controls.find(names)?.name;
}

async function sendFile(option, file) {
  if (file.size >= setup.mostMegabytes * 1e6) throw new Refusal(`it is past the limit of ${setup.mostMegabytes} MB`);
  // A folder, or a file that has gone, would make the request fail as if the server had.
  const firstByte = file.slice(0, 1).arrayBuffer();
  await firstByte.catch(() => Promise.reject(new Refusal("it cannot be read as a file")));
  const { name, figure } = await ask("upload", file, { option, name: file.name });
  if (figure) await edit("show", { figure });
  else if (findOptionNaming(name) === option) announce("figure");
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
  for (const file of files) {
    const known = under?.takesFile && under.kind !== "picker" ? under.name : findOptionNaming(file.name);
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
