// What the page shows. The server holds the work; this is its copy, with what is known of the last picture.
import { byId, controlsByName, keyOf } from "./dom.js";
import { ask } from "./server.js";

const SAME_STEP_MS = 1200;

export const state = {
  work: { revision: -1, figure: {}, lent: [], earlier: [], favourites: [], unsaved: [] },
  facts: { inEffect: {}, essentials: [], pointable: [], boards: [], formats: ["png"] },
  overlay: null, // The like, of a picture that lies over it.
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
  // What stood beside an option was about its last value.
  state.notes = state.notes.filter(({ at }) => String(work.figure[at]) === String(state.work.figure[at]));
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
  byId("toast").querySelector("button")?.remove(); // It would now undo something else.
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
  if (!["keep", "drop", "rename"].includes(action)) state.lastChanged = null;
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
  // An emptied field waits for its new value, however long that takes.
  lastTyping = { name: gradual ? name : null, time: value === "" ? Infinity : time };
  state.lastChanged = name;
  if (!amend || !unsent) return enqueue({ action: "change", changes: { [name]: value }, amend });
  unsent.changes[name] = value;
  return lastEdit;
}

// Gives the figure once the server has every edit.
export async function settledFigure() {
  while (state.editsUnderWay) await lastEdit;
  return state.work.figure;
}

addEventListener("pagehide", () => unsent && ask("work", unsent));

// A note stands beside an option that it speaks of, and stays there if the user goes on to others.
export function setNotes(notes) {
  state.notes = notes.map((note) => {
    const options = note.text.replaceAll("-", "_").match(/\w+/g);
    const about = options.filter((name) => controlsByName[name] && name in state.work.figure);
    const subject = controlsByName[note.text.split(":")[0].replaceAll("-", "_")]?.name;
    const text = subject ? note.text.slice(subject.length + 2) : note.text;
    const earlier = state.notes.find((each) => each.text === text)?.at;
    const likeliest = !about.length || about.includes(state.lastChanged) ? state.lastChanged : about[0];
    return { ...note, text, at: note.at ?? (subject || earlier || likeliest) };
  });
  announce();
}
