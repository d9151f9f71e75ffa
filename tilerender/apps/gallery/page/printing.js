// A browser prints only the pictures that it has, and a large gallery fetches them as they are seen.
import { byId } from "./elements.js";
import { shownCards } from "./filters.js";

const AT_ONCE = 200; // A browser drops requests when thousands are waiting.

const findAwaited = () =>
  shownCards()
    .map((card) => card.querySelector("img"))
    .filter((image) => !image.complete);

const fetchPicture = (image) =>
  new Promise((done) => {
    if (image.complete) done();
    Object.assign(image, { onload: done, onerror: done, loading: "eager" });
  });

async function printAll() {
  const button = Object.assign(byId("print"), { disabled: true });
  for (let awaited = findAwaited(); awaited.length; awaited = findAwaited()) {
    button.textContent = `Fetching ${awaited.length}…`;
    await Promise.all(awaited.slice(0, AT_ONCE).map(fetchPicture));
  }
  Object.assign(button, { disabled: false, textContent: "Print" });
  window.print();
}

export function offerPrinting() {
  byId("print").onclick = printAll;
  window.addEventListener("keydown", (event) => {
    if (event.key !== "p" || !(event.ctrlKey || event.metaKey) || !findAwaited().length) return;
    event.preventDefault();
    if (!byId("print").disabled) printAll();
  });
  // The browser's own menu cannot be made to wait.
  window.onbeforeprint = () => {
    const awaited = findAwaited();
    byId("unprinted").hidden = !awaited.length;
    awaited.forEach(fetchPicture);
  };
}
