// Small pictures. They are drawn two at a time, only while they are wanted, and the latest are remembered.
import { keyOf, make, showBlob } from "./dom.js";
import { PATIENCE_MS, Refusal, runJob } from "./server.js";

const AT_ONCE = 2;
const MOST_REMEMBERED = 300;
const LEAST_PIXELS = 160; // With fewer, a tile's gap and corners would be left out.
const LONGEST_MS = 20_000;

const remembered = new Map();
const waiting = [];
let underWay = 0;

// Gives null if the picture stopped being wanted, or took too long. The urgent ones go before all others.
export async function fetchThumbnail(figure, side, isWanted, isUrgent = false) {
  const pixels = Math.min(Math.round(Math.max(side * devicePixelRatio, LEAST_PIXELS)), 1024);
  const key = `${pixels} ${keyOf(figure)}`;
  if (remembered.has(key)) return remembered.get(key);
  if (underWay < AT_ONCE) underWay++;
  else await new Promise((proceed) => waiting.push({ proceed, isUrgent }));
  try {
    const found = isWanted() ? await drawThumbnail({ figure, pixels }, isWanted) : null;
    if (found) remembered.set(key, found);
    if (remembered.size > MOST_REMEMBERED) remembered.delete(remembered.keys().next().value);
    return found;
  } finally {
    const next = Math.max(
      waiting.findIndex((each) => each.isUrgent),
      0,
    );
    if (waiting.length) waiting.splice(next, 1)[0].proceed();
    else underWay--;
  }
}

async function drawThumbnail(request, isWanted) {
  const controller = new AbortController();
  const since = performance.now();
  const watch = setInterval(() => {
    if (!isWanted() || performance.now() - since > LONGEST_MS) controller.abort();
  }, PATIENCE_MS);
  try {
    return await runJob("thumbnail", request, controller.signal);
  } catch (error) {
    if (error.name === "AbortError") return null;
    throw error;
  } finally {
    clearInterval(watch);
  }
}

const onEntering = new WeakMap();
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) onEntering.get(target)(isIntersecting);
});

// An image that draws its figure once it is in sight. If that is refused, it is marked, and draws the `fallback`.
export function makeThumbnail(side) {
  const image = make("img", { alt: "", draggable: false });
  const frame = make("span", { className: "thumbnail" }, image);
  let [wanted, asked, isInSight] = [null, null, false];

  async function load() {
    if (!isInSight || !wanted || asked === wanted) return;
    asked = wanted;
    const own = wanted;
    const isWanted = () => own === wanted && frame.isConnected;
    let reason = "";
    const found = await fetchThumbnail(own.figure, side, isWanted).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      reason = error.message;
      return own.fallback && fetchThumbnail(own.fallback, side, isWanted).catch(() => null);
    });
    if (!isWanted()) return;
    frame.title = reason;
    frame.classList.toggle("refused", reason !== "");
    image.hidden = !found;
    if (!found && !reason) asked = null; // It gets another try when it next comes into sight.
    if (found) showBlob(image, found.blob);
  }

  onEntering.set(frame, (isIntersecting) => {
    isInSight = isIntersecting;
    load();
  });
  watcher.observe(frame);
  return {
    element: frame,
    show(figure, fallback) {
      if (wanted && keyOf(wanted.figure) === keyOf(figure)) return;
      wanted = { figure, fallback };
      frame.classList.remove("refused");
      load();
    },
    discard() {
      watcher.unobserve(frame);
      URL.revokeObjectURL(image.src);
    },
  };
}
