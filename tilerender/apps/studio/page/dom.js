// Small helpers for making and changing elements. Text is only ever set as text.

export const setup = JSON.parse(document.getElementById("setup").textContent);
export const controlsByName = Object.fromEntries(setup.controls.map((control) => [control.name, control]));

export function byId(id) {
  return document.getElementById(id);
}

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

export function makeButton(text, onclick, properties = {}) {
  return make("button", { type: "button", onclick, ...properties }, text);
}

// Assigning an equal value would still move the caret.
export function setValue(input, value) {
  if (input.value !== String(value)) input.value = value;
}

export function showBlob(image, blob) {
  URL.revokeObjectURL(image.src);
  image.src = URL.createObjectURL(blob);
}

// Null shows that work goes on, for an unknown time.
export function showProgress(bar, share) {
  bar.hidden = false;
  if (share === null) bar.removeAttribute("value");
  else bar.value = share;
}

// Tells whether an element has yet to show this content, and notes that it now will.
export function isNewTo(element, content) {
  const before = element.dataset.content;
  element.dataset.content = JSON.stringify(content);
  return element.dataset.content !== before;
}

export function showNotes(container, notes) {
  if (!isNewTo(container, notes)) return; // Or a screen reader would say them again.
  container.replaceChildren(...notes.map(({ text, kind }) => make("p", { className: kind }, text)));
}

let toastTimer;

export function toast(text, button) {
  byId("toast").replaceChildren(make("p", {}, text, button));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), 8000);
}

// Equal figures get equal keys, whatever the order of their options.
export function keyOf(figure) {
  return JSON.stringify(figure, Object.keys(figure).sort());
}
