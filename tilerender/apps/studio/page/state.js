// What the page shows. The server holds the work; this is its copy, with what is known of the last picture.
import { controlsByName, keyOf } from "./dom.js";
import { ask } from "./server.js";

const SAME_STEP_MS = 1200;

export const state = {
  work: { revision: -1, figure: {}, favourites: [], unsaved: [] },
  facts: { inEffect: {}, essentials: [], pointable: [] },
  drawn: null, // The figure of the last good picture.
  notes: [], // Each error or warning has the option `at` which it stands, or null.
  lastChanged: null,
  editsUnderWay: 0,
};

const listeners = { figure: [], state: [] };
let lastEdit = Promise.resolve();
let unsent = null; // The last edit, until it is sent.
let lastTyping = { name: null, time: 0 };

// The event is "figure" for a new figure, or "state" for any change at all.
export function listen(event, listener) {
  listeners[event].push(listener);
}

export function announce(event = "state") {
  for (const listener of listeners[event]) listener();
}

function receive(work) {
  if (work.revision === undefined) return;
  const isNew = state.work.revision < 0 || keyOf(work.figure) !== keyOf(state.work.figure);
  state.work = work;
  if (isNew) announce("figure");
  announce();
}

export async function refresh() {
  const before = lastEdit;
  const work = await ask("work", undefined, { seen: state.work.revision });
  if (before === lastEdit && !state.editsUnderWay) receive(work);
}

// Edits go one at a time, so that they arrive in order.
function enqueue(request, path = "work") {
  if (path === "work") unsent = request;
  state.editsUnderWay++;
  const send = () => {
    if (unsent === request) unsent = null;
    return ask(path, request).finally(() => state.editsUnderWay--);
  };
  const done = lastEdit.then(send).then(receive);
  lastEdit = done.catch(() => {});
  return done;
}

export function edit(action, fields = {}) {
  lastTyping = { name: null, time: 0 };
  if (!["keep", "drop", "put back"].includes(action)) state.lastChanged = null;
  return enqueue({ action, ...fields });
}

export function saveManifest(formats) {
  lastTyping = { name: null, time: 0 };
  return enqueue({ formats }, "manifest");
}

// Typing or dragging is `gradual`: a run of it is undone as one step, and only its latest value need be sent.
export function change(name, value, gradual = false) {
  const time = performance.now();
  const amend = gradual && lastTyping.name === name && time - lastTyping.time < SAME_STEP_MS;
  lastTyping = { name: gradual ? name : null, time };
  state.lastChanged = name;
  if (!amend || !unsent) return enqueue({ action: "change", changes: { [name]: value }, gradual, amend });
  unsent.changes[name] = value;
  return lastEdit;
}

// Gives the figure once the server has every edit.
export async function settledFigure() {
  while (state.editsUnderWay) await lastEdit;
  return state.work.figure;
}

addEventListener("pagehide", () => unsent && ask("work", unsent));

// A note stays where it first stood, even if the user goes on to other options.
export function setNotes(notes) {
  state.notes = notes.map((note) => {
    const text = nameControls(note.text);
    const earlier = state.notes.find((each) => each.text === text);
    const isOfLast = !note.about.length || note.about.includes(state.lastChanged);
    return { ...note, text, at: earlier ? earlier.at : isOfLast ? state.lastChanged : note.about[0] };
  });
  announce();
}

// Messages are worded for the command line.
export function nameControls(text) {
  const findLabel = (name) => controlsByName[name.replaceAll("-", "_")]?.label;
  return text.replace(/(?<![\w'"])--([a-z]+(?:-[a-z]+)*)( FILE)?/g, (flag, name) => findLabel(name) ?? flag);
}
