// Small pictures. They are drawn two at a time, and only while they are wanted.
import { keyOf, make, showBlob } from "./dom.js";
import { ifRefused, PATIENCE_MS, runJob } from "./server.js";

const AT_ONCE = 2;
const LEAST_PIXELS = 160; // With fewer, a tile's gap and corners would be left out.
const LONGEST_MS = 20_000;

const [urgent, waiting] = [[], []];
let underWay = 0;

// Gives null if the picture stopped being wanted, or took too long. The urgent ones go before all others.
export async function fetchThumbnail(figure, side, isWanted, isUrgent = false) {
  const pixels = Math.min(Math.round(Math.max(side * devicePixelRatio, LEAST_PIXELS)), 1024);
  if (underWay < AT_ONCE) underWay++;
  else await new Promise((proceed) => (isUrgent ? urgent : waiting).push(proceed));
  try {
    return isWanted() ? await drawThumbnail({ figure, pixels }, isWanted) : null;
  } finally {
    const proceed = urgent.shift() ?? waiting.shift();
    if (proceed) proceed();
    else underWay--;
  }
}

async function drawThumbnail(request, isWanted) {
  const controller = new AbortController();
  const since = performance.now();
  const watch = setInterval(() => {
    if (!isWanted() || performance.now() - since > LONGEST_MS) controller.abort();
  }, PATIENCE_MS);
  return runJob("thumbnail", request, controller.signal)
    .catch((error) => (error.name === "AbortError" ? null : Promise.reject(error)))
    .finally(() => clearInterval(watch));
}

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
    const fallBack = ({ text }) => {
      reason = text;
      return own.fallback && fetchThumbnail(own.fallback, side, isWanted).catch(() => null);
    };
    const found = await fetchThumbnail(own.figure, side, isWanted).catch(ifRefused(fallBack));
    if (!isWanted()) return;
    frame.title = reason;
    frame.classList.toggle("refused", reason !== "");
    image.hidden = !found;
    if (!found && !reason) asked = null; // It gets another try when it next comes into sight.
    if (found) showBlob(image, found.blob);
  }

  const watcher = new IntersectionObserver((entries) => {
    isInSight = entries.at(-1).isIntersecting;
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
