// Leaving with the file and its recipe.
import { byId, isNewTo, make, setup, showNotes, showProgress } from "./dom.js";
import { ask, ifRefused, runJob } from "./server.js";
import { listen, settledFigure, state } from "./state.js";

const SECOND_PRESS_MS = 1500; // A press so soon after a file has come is no wish for another.

let [describing, downloading] = [null, null];
const lastFile = { address: "", time: -Infinity };

const showOutcome = (notes) => showNotes(byId("download-notes"), notes);
const showRefusal = ifRefused((note) => showOutcome([note]));

// A PDF has a page for each step, unless it is told how many stand in a row.
async function composeRequest(signal) {
  const figure = await settledFigure();
  const format = byId("formats").querySelector(":checked").value;
  const hasPages = format === "pdf" && figure.steps && !figure.columns && !figure.width;
  byId("paging").hidden = !hasPages;
  if (!hasPages || byId("paging").firstChild.checked) return { figure, format };
  const { boards } = await runJob("preview", { figure, width: 9, height: 9 }, signal);
  const [first, ...others] = boards.map(({ onPage, cells }) => String([onPage[0], cells]));
  return { figure: { ...figure, columns: 1 + others.filter((each) => each === first).length }, format };
}

async function showRecipe() {
  describing?.abort();
  describing = new AbortController();
  const { signal } = describing;
  lastFile.time = -Infinity;
  byId("download").textContent = `Download ${byId("formats").querySelector(":checked").value.toUpperCase()}`;
  showOutcome([]);
  const request = await composeRequest(signal);
  const { command, python, needs } = await ask("recipe", request);
  signal.throwIfAborted();
  byId("command").textContent = command;
  byId("python").textContent = python;
  byId("needs").textContent = needs.length ? `Use these in a folder that holds ${needs.join(" and ")}.` : "";
  if (needs.includes(setup.sample)) byId("needs").append(` The sample is in ${setup.uploads}.`);
  showOutcome((await runJob("vet", request, signal)).notes);
}

// The blob has no type that a browser would show, so nothing in the file can run as this page.
function offerFile(name, content, notes = []) {
  const blob = new Blob([content], { type: "application/octet-stream" });
  describing.abort();
  URL.revokeObjectURL(lastFile.address);
  lastFile.address = URL.createObjectURL(blob);
  make("a", { href: lastFile.address, download: name }).click();
  const size = blob.size < 1e6 ? `${Math.ceil(blob.size / 1e3)} kB` : `${(blob.size / 1e6).toFixed(1)} MB`;
  showOutcome([{ text: `${name} (${size}) is among your downloads.`, kind: "done" }, ...notes]);
}

function setDownloading(controller) {
  downloading = controller;
  byId("underway").hidden = !controller;
  byId("download").ariaDisabled = byId("formats").disabled = Boolean(controller);
  byId("download").focus();
}

async function downloadFile() {
  if (downloading || performance.now() - lastFile.time < SECOND_PRESS_MS) return;
  setDownloading(new AbortController());
  const [{ signal }, bar] = [downloading, byId("downloading")];
  showProgress(bar, null);
  try {
    const request = await composeRequest(signal);
    const { stem } = await ask("recipe", request);
    const { blob, notes } = await runJob("download", request, signal, (share) => showProgress(bar, share));
    offerFile(`${stem}.${request.format}`, blob, notes);
    lastFile.time = performance.now();
  } finally {
    setDownloading(null);
  }
}

async function downloadRecipe() {
  const { stem, toml } = await ask("recipe", await composeRequest());
  offerFile(`${stem}.toml`, toml);
}

async function copy(button, source) {
  getSelection().selectAllChildren(source); // If the browser refuses, Ctrl+C will do.
  await navigator.clipboard.writeText(source.textContent);
  button.textContent = "Copied";
  setTimeout(() => Object.assign(button, { textContent: "Copy" }), 1500);
}

// Those that suit the figure come first. The user's choice stays while they do.
function listFormats() {
  const [leading, uses] = [state.facts.formats, new Map(setup.formats)];
  if (!isNewTo(byId("formats"), leading)) return;
  const first = leading.find((name) => !setup.lacking.includes(name));
  const makeFormat = (name) => {
    const radio = make("input", { type: "radio", name: "format", value: name, checked: name === first });
    const use = setup.lacking.includes(name) ? "Needs tilerender[video]" : uses.get(name);
    const className = leading.includes(name) ? "leading" : "";
    return make("label", { className, title: use }, radio, make("b", {}, name.toUpperCase()), make("span", {}, use));
  };
  byId("formats").replaceChildren(...[...new Set([...leading, ...uses.keys()])].map(makeFormat));
}

export function showDownload(focus = "download") {
  listFormats();
  byId("taking").showModal();
  byId(focus).focus();
  showRecipe().catch(showRefusal);
}

export function startDownload() {
  byId("taking").onchange = () => showRecipe().catch(showRefusal);
  byId("show-formats").onclick = () => showDownload();
  byId("show-recipe").onclick = () => showDownload("copy-command");
  byId("download").onclick = () => downloadFile().catch(showRefusal);
  byId("download-recipe").onclick = ({ detail }) => detail > 1 || downloadRecipe().catch(showRefusal);
  byId("cancel").onclick = () => downloading.abort();
  byId("taking").onclose = () => [describing, downloading].map((each) => each?.abort());
  for (const id of ["command", "python"]) byId(`copy-${id}`).onclick = ({ target }) => copy(target, byId(id));
  listen("figure", () => byId("taking").open && byId("taking").onchange()); // Another tab has changed it.
}
