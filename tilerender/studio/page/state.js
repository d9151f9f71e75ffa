// What the page shows. The server holds the work; this is its copy, with what is known of the last picture.
import { keyOf } from "./dom.js";
import { ask } from "./server.js";

const SAME_STEP_MS = 1200;

export const state = {
  work: { revision: -1, figure: {}, favourites: [] },
  facts: { inEffect: {}, essentials: [], pointable: [] },
  drawn: null, // The figure of the last good picture.
  notes: [], // Each error or warning has the option `at` which it stands, or null.
  lastChanged: null,
  editsUnderWay: 0,
};

const listeners = { figure: [], state: [] };
let lastEdit = Promise.resolve();
let lastTyping = { name: null, time: 0 };

// The event is "figure" for a new figure, or "state" for any change at all.
export function listen(event, listener) {
  listeners[event].push(listener);
}

export function announce(event = "state") {
  for (const listener of listeners[event]) listener();
}

function receive(work) {
  if (work.revision === undefined || state.editsUnderWay) return;
  const isNew = state.work.revision < 0 || keyOf(work.figure) !== keyOf(state.work.figure);
  state.work = work;
  if (isNew) announce("figure");
  announce();
}

export async function refresh() {
  const before = lastEdit;
  const work = await ask("work", undefined, { seen: state.work.revision });
  if (before === lastEdit) receive(work);
}

// Edits go one at a time, so that they arrive in order.
export function edit(action, fields = {}) {
  if (action !== "change") lastTyping = { name: null, time: 0 };
  if (action !== "change" && action !== "keep" && action !== "drop") state.lastChanged = null;
  state.editsUnderWay++;
  const sent = lastEdit.then(() => ask("work", { action, ...fields })).finally(() => state.editsUnderWay--);
  lastEdit = sent.catch(() => {});
  return sent.then(receive);
}

// Typing or dragging is `gradual`: a run of it is undone as one step.
export function change(name, value, gradual = false) {
  const time = performance.now();
  const amend = gradual && lastTyping.name === name && time - lastTyping.time < SAME_STEP_MS;
  lastTyping = { name: gradual ? name : null, time };
  state.lastChanged = name;
  return edit("change", { changes: { [name]: value }, amend });
}

// A note stays where it first stood, even if the user goes on to other options.
export function setNotes(notes) {
  state.notes = notes.map((note) => {
    const earlier = state.notes.find(({ text }) => text === note.text);
    const isOfLast = !note.about.length || note.about.includes(state.lastChanged);
    return { ...note, at: earlier ? earlier.at : isOfLast ? state.lastChanged : note.about[0] };
  });
  announce();
}

export function isDrawn() {
  return state.drawn !== null && keyOf(state.drawn) === keyOf(state.work.figure);
}
