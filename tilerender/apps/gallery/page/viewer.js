// The open figure: its picture, its files and its command.
import { byId, isVideo, make, written } from "./elements.js";

const CRISP_FROM = 1.5; // A raster that is enlarged this much shows its pixels, and not a blur.

const calm = matchMedia("(prefers-reduced-motion: reduce)");
let paused = calm.matches;
let open;

const urlOf = (file) => file.split("/").map(encodeURIComponent).join("/");

/** The thumbnail is at hand, and stands in until the large picture has come. */
function showPicture() {
  const { card, still, films } = open;
  const { src, alt } = card.querySelector("img");
  const animation = films.find((file) => !isVideo(file));
  const standIn = make("img", { id: "large", src, alt });
  const large = make("img", { id: "large", src: urlOf(animation && !paused ? animation : still), alt });
  large.onload = () => {
    standIn.replaceWith(large); // Which does nothing if the reader has moved on.
    const enlarged = Math.min(large.clientWidth / large.naturalWidth, large.clientHeight / large.naturalHeight);
    large.classList.toggle("crisp", enlarged >= CRISP_FROM && !large.src.endsWith(".svg"));
  };
  byId("shown").replaceChildren(standIn);
  byId("pause").hidden = !animation;
  byId("pause").textContent = paused ? "Play" : "Pause";
}

/** A browser that can play none of the videos shows the picture. */
function showVideo() {
  const { card, still, films } = open;
  const video = make("video", { id: "large", poster: urlOf(still), ariaLabel: card.querySelector("img").alt });
  Object.assign(video, { muted: true, loop: true, playsInline: true, controls: true });
  Object.assign(video, { autoplay: !paused, preload: paused ? "none" : "auto" });
  video.append(...films.filter(isVideo).map((file) => make("source", { src: urlOf(file) })));
  video.lastChild.onerror = () => video.isConnected && showPicture();
  video.onplay = video.onpause = () => {
    if (!video.isConnected) return;
    paused = video.paused;
    byId("pause").textContent = paused ? "Play" : "Pause";
  };
  byId("shown").replaceChildren(video);
  byId("pause").hidden = false;
  byId("pause").textContent = paused ? "Play" : "Pause";
}

/** A long text is in a script of its own, which answers with the event "text". */
function showText() {
  const { text = "Loading…", script } = open;
  const block = make("pre", { textContent: text, tabIndex: 0 });
  byId("shown").replaceChildren(block);
  byId("pause").hidden = true;
  if (!script) return;
  const loader = document.head.appendChild(make("script", { src: urlOf(script) }));
  loader.onload = () => loader.remove();
  loader.onerror = () => block.replaceChildren("The text could not be loaded.");
}

function pauseOrPlay(pause) {
  const video = byId("shown").querySelector("video");
  paused = pause;
  if (!video) return open?.films.length && showPicture();
  if (paused) video.pause();
  else video.play().catch(() => {}); // It is refused if the reader pauses again at once.
}

const commandParts = () => open[byId("shell").value] ?? open.posix;

function showCommand() {
  const parts = commandParts().flatMap((textContent) => [" ", make("span", { textContent })]);
  byId("command").replaceChildren(...parts.slice(1));
  byId("copy").textContent = "Copy";
}

// From disk, browsers open a file where they would download it: keep the gallery in its tab.
const link = (textContent, href, download) =>
  make("a", { className: "button", target: "_blank", textContent, href, download });

function inputLink(name) {
  const text = written.inputs[name];
  if (text === null) return make("code", { textContent: name });
  return link(name, `data:application/octet-stream,${encodeURIComponent(text)}`, name.split("/").at(-1));
}

export function showFigure(card) {
  const { name } = card.dataset;
  open = { card, needs: [], films: [], posix: [], ...written.figures[name] };
  byId("shown").style.cssText = card.style.cssText;
  if (open.text || open.script) showText();
  else if (open.films.some(isVideo)) showVideo();
  else showPicture();
  byId("heading").textContent = card.querySelector("b").textContent;
  byId("facts").textContent = card.querySelector("small").textContent;
  const files = open.formats.map((format) => link(format.toUpperCase(), urlOf(`${name}.${format}`), `${name}.${format}`));
  const page = { className: "button", textContent: "Open the page", href: urlOf(`${name}.html`) };
  if (open.formats.includes("html")) files.push(make("a", page));
  byId("downloads").replaceChildren(...files);
  byId("needs").replaceChildren(...open.needs.map(inputLink));
  byId("needing").hidden = !open.needs.length;
  byId("making").hidden = !open.posix.length;
  showCommand();
}

/** A video would play on in a closed viewer. */
export function hideFigure() {
  open = undefined;
  byId("shown").replaceChildren();
}

async function copy() {
  try {
    await navigator.clipboard.writeText(commandParts().join(" "));
    byId("copy").textContent = "Copied";
  } catch {
    // A page that is served without TLS has no such clipboard.
    getSelection().selectAllChildren(byId("command"));
    byId("copy").textContent = document.execCommand("copy") ? "Copied" : "Selected";
  }
}

byId("shell").value = navigator.platform.startsWith("Win") ? "powershell" : "posix";
byId("shell").onchange = showCommand;
byId("copy").onclick = copy;
byId("pause").onclick = () => pauseOrPlay(!paused);
calm.onchange = () => pauseOrPlay(calm.matches);
window.addEventListener("text", ({ detail: { name, text } }) => {
  if (open?.card.dataset.name === name) byId("shown").firstChild.textContent = text;
});
