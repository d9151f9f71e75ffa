// Files that are chosen or dropped. Where a file could serve several options, the user is asked which.
import { byId, controlsByName, make, makeButton, setup, toast } from "./dom.js";
import { ask, Refusal } from "./server.js";
import { change, setNotes, state } from "./state.js";

async function upload(option, file) {
  toast(`Reading ${file.name}…`);
  try {
    if (file.size >= setup.mostMegabytes * 1e6) {
      throw new Refusal({ text: `${file.name} is larger than the limit of ${setup.mostMegabytes} MB` });
    }
    // A folder, or a file that has gone, would make the request fail as if the server had.
    await file
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => Promise.reject(new Refusal({ text: `${file.name} cannot be read as a file` })));
    const { name } = await ask("upload", file, { option, name: file.name });
    const { repeats, label } = controlsByName[option];
    await change(option, repeats ? [...(state.work.figure[option] ?? []), name] : name);
    toast(`${label}: ${name}`);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // The figure is as it was, so this is no more than a warning.
    setNotes([...state.notes, { text: error.message, about: [option], kind: "warning" }]);
    toast(`${file.name} was not used: ${error.message}`);
  }
}

export function chooseFile(option) {
  const input = byId("file");
  input.value = "";
  input.onchange = () => upload(option, input.files[0]);
  input.click();
}

function askForRole(file) {
  const name = file.name.toLowerCase();
  const fitting = setup.roles.filter(({ suffixes }) => suffixes.some((suffix) => name.endsWith(suffix)));
  if (fitting.length === 1) return fitting[0].name;
  const dialog = byId("roles");
  byId("roles-heading").textContent = `What is ${file.name}?`;
  const makeRole = ({ name: value, use }) => {
    const words = make("span", {}, make("b", {}, controlsByName[value].label), use);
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
    const option = under?.takesFile && under.kind !== "picker" ? under.name : await askForRole(file);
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
