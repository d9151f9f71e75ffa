// Talks to the server, and says so when it has gone.
import { byId, controlsByName } from "./dom.js";

const token = new URLSearchParams(location.search).get("token");
const NEWLINE = 10;

// In this time most drawings end. Ending one early also ends its worker, with all that it had cached.
export const PATIENCE_MS = 1000;

// Messages are worded for the command line.
function makeNote(text, kind) {
  const findLabel = (flag, name) => controlsByName[name.replaceAll("-", "_")]?.label ?? flag;
  return { kind, text: text.replace(/(?<![\w'"])--([a-z]+(?:-[a-z]+)*)( FILE)?/g, findLabel) };
}

// The server's reason for not doing something.
export class Refusal extends Error {
  note = makeNote(this.message, "error");
}

// For `catch`: it gives a refusal to the handler, and lets any other failure pass.
export function ifRefused(handle) {
  return (error) => (error instanceof Refusal ? handle(error.note) : Promise.reject(error));
}

export class Stopped extends Error {}

async function send(path, { query = {}, body, signal }) {
  const isTable = body !== undefined && !(body instanceof Blob);
  const response = await fetch(`${path}?${new URLSearchParams({ ...query, token })}`, {
    method: body === undefined ? "GET" : "POST",
    headers: isTable ? { "Content-Type": "application/json" } : {},
    body: isTable ? JSON.stringify(body) : body,
    keepalive: document.hidden && path === "work", // The page may be on its way out.
    signal,
  }).catch(() => signal?.throwIfAborted());
  if (!response || response.status === 403) {
    // A server that was started again on this port has another token.
    if (!byId("stopped").open) byId("stopped").showModal();
    throw new Stopped();
  }
  byId("stopped").close();
  if (response.ok) return response;
  const reason = await response.json().catch(() => ({}));
  throw new Refusal(reason.error ?? `the studio answered ${response.status} ${response.statusText}`);
}

export async function ask(path, body, query) {
  return (await send(path, { body, query })).json();
}

// A job's answer is lines of JSON that tell of progress, a line of facts, and then a file.
export async function runJob(path, body, signal, onProgress = () => {}) {
  const reader = (await send(path, { body, signal })).body.getReader();
  const pieces = [];
  let facts;
  for (;;) {
    const { done, value } = await reader.read().catch(() => signal?.throwIfAborted() ?? { done: true });
    if (done) break;
    let rest = value;
    while (!facts && rest.includes(NEWLINE)) {
      const end = rest.indexOf(NEWLINE);
      const line = JSON.parse(await new Blob([...pieces.splice(0), rest.subarray(0, end)]).text());
      rest = rest.subarray(end + 1);
      if (line.error) throw new Refusal(line.error);
      if ("progress" in line) onProgress(line.progress);
      else facts = line;
    }
    pieces.push(rest);
  }
  const blob = new Blob(pieces, { type: "application/octet-stream" });
  if (!facts || blob.size !== facts.bytes) throw new Refusal("the studio's answer was cut short");
  return { ...facts, blob, notes: facts.warnings.map((text) => makeNote(text, "warning")) };
}

// Returns a function that runs the task anew. Calls that come meanwhile count as one, and end a slow run.
export function latestOnly(task) {
  let running = null;
  return async function run() {
    if (running) {
      const { controller, since } = running;
      running.timer ??= setTimeout(() => controller.abort(), since + PATIENCE_MS - performance.now());
      return;
    }
    running = { controller: new AbortController(), since: performance.now() };
    try {
      await task(running.controller.signal);
    } finally {
      const { timer } = running;
      running = null;
      clearTimeout(timer);
      if (timer) run();
    }
  };
}
