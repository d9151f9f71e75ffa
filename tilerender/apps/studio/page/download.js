// Leaving with the file and its recipe.
import { byId, make, setup, showNotes, showProgress } from "./dom.js";
import { ask, Refusal, runJob } from "./server.js";
import { listen, nameControls, settledFigure } from "./state.js";

let downloading = null;
let fileAddress = "";

function chosenFormat() {
  return byId("formats").querySelector(":checked").value;
}

// Runs a step, and shows in the dialog why it was refused.
async function reportRefusal(step) {
  showNotes(byId("download-notes"), []);
  try {
    await step();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    showNotes(byId("download-notes"), [{ text: nameControls(error.message), kind: "error" }]);
  }
}

async function showRecipe() {
  const format = chosenFormat();
  byId("download").textContent = `Download ${format.toUpperCase()}`;
  const { command, python } = await ask("recipe", { figure: await settledFigure(), format });
  if (format !== chosenFormat()) return;
  byId("command").textContent = command;
  byId("python").textContent = python;
}

function showWhetherDownloading() {
  byId("downloading").hidden = byId("cancel").hidden = !downloading;
  byId("download").hidden = byId("formats").disabled = Boolean(downloading);
  byId(downloading ? "cancel" : "download").focus();
}

async function downloadFile() {
  const request = { figure: await settledFigure(), format: chosenFormat() };
  const bar = byId("downloading");
  downloading = new AbortController();
  const { signal } = downloading;
  showWhetherDownloading();
  showProgress(bar, null);
  try {
    const { file } = await ask("recipe", request);
    const { blob, warnings } = await runJob("download", request, signal, (share) => showProgress(bar, share));
    // The blob has no type that a browser would show, so nothing in the file can run as this page.
    URL.revokeObjectURL(fileAddress);
    fileAddress = URL.createObjectURL(blob);
    make("a", { href: fileAddress, download: file }).click();
    const size = blob.size < 1e6 ? `${Math.ceil(blob.size / 1e3)} kB` : `${(blob.size / 1e6).toFixed(1)} MB`;
    const notes = warnings.map(({ text }) => ({ text, kind: "warning" }));
    showNotes(byId("download-notes"), [{ text: `${file} (${size}) is among your downloads.`, kind: "done" }, ...notes]);
  } finally {
    downloading = null;
    showWhetherDownloading();
  }
}

async function copy(button, source) {
  getSelection().selectAllChildren(source); // If the browser refuses, Ctrl+C will do.
  await navigator.clipboard.writeText(source.textContent);
  button.textContent = "Copied";
  setTimeout(() => Object.assign(button, { textContent: "Copy" }), 1500);
}

export function showDownload(focus = "download") {
  byId("taking").showModal();
  byId(focus).focus();
  reportRefusal(showRecipe);
}

export function startDownload() {
  const makeFormat = ({ name, use }, index) => {
    const radio = make("input", { type: "radio", name: "format", value: name, checked: index === 0 });
    return make("label", {}, radio, make("b", {}, name.toUpperCase()), make("span", {}, use));
  };
  byId("formats").append(...setup.formats.map(makeFormat));
  byId("formats").onchange = () => reportRefusal(showRecipe);
  byId("show-formats").onclick = () => showDownload();
  byId("show-recipe").onclick = () => showDownload("copy-command");
  byId("download").onclick = () => reportRefusal(downloadFile);
  byId("cancel").onclick = byId("taking").onclose = () => downloading?.abort();
  for (const id of ["command", "python"]) byId(`copy-${id}`).onclick = ({ target }) => copy(target, byId(id));
  listen("figure", () => byId("taking").open && reportRefusal(showRecipe)); // Another tab has changed it.
}
