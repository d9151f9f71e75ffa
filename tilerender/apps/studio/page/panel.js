// The panel's two views: the options that matter for this figure, and all of them.
import { byId, controlsByName, make, setup, showNotes } from "./dom.js";
import { makeField } from "./fields.js";
import { makePickers, pickerControls } from "./pickers.js";
import { listen, state } from "./state.js";

const essentialFields = new Map();
const allFields = [];

// The usual options come first. Any other joins them while it is set, has a note or has the focus.
function listEssentials() {
  const focused = byId("essentials").querySelector(".field:focus-within")?.dataset.option;
  const { figure } = state.work;
  const names = [...state.facts.essentials, ...Object.keys(figure), ...state.notes.map(({ at }) => at), focused];
  const isPicked = (name) => pickerControls.some((each) => each.name === name);
  const isOwnTheme = (name) => name === "theme" && !controlsByName.theme.choices.includes(figure.theme ?? "mono");
  return [...new Set(names.filter(Boolean).map((name) => (isPicked(name) && !isOwnTheme(name) ? "looks" : name)))];
}

function updateEssentials() {
  const container = byId("essentials");
  const names = listEssentials();
  const elements = names.map((name) => {
    if (!essentialFields.has(name)) {
      essentialFields.set(name, name === "looks" ? makePickers() : makeField(controlsByName[name], "option", false));
    }
    return essentialFields.get(name).element;
  });
  for (const child of [...container.children]) if (!elements.includes(child)) child.remove();
  // Moving an element takes its focus away, so the one that has it stays where it is.
  for (const [index, element] of elements.entries()) {
    if (container.children[index] !== element && !element.contains(document.activeElement)) {
      container.insertBefore(element, container.children[index] ?? null);
    }
  }
  for (const name of names) essentialFields.get(name).update();
}

function buildAllOptions() {
  for (const group of new Set(setup.controls.map((control) => control.group))) {
    const controls = setup.controls.filter((control) => control.group === group);
    const fields = controls.map((control) => ({ ...makeField(control, "any", true), control }));
    const list = make("div", { className: "fields" }, ...fields.map((field) => field.element));
    byId("all").append(make("details", {}, make("summary", {}, group), list));
    allFields.push(...fields);
  }
}

function filterOptions() {
  const words = byId("search")
    .value.toLowerCase()
    .split(/[\s_-]+/)
    .filter(Boolean);
  for (const { element, control } of allFields) {
    const text = `${control.name} ${control.label} ${control.help} ${control.choices}`.toLowerCase();
    element.hidden = !words.every((word) => text.includes(word));
  }
  for (const group of byId("all").querySelectorAll("details")) {
    group.hidden = !group.querySelector(".field:not([hidden])");
    group.open = words.length > 0;
  }
  byId("no-match").hidden = allFields.some(({ element }) => !element.hidden);
}

function updatePanel() {
  updateEssentials();
  if (!byId("all").hidden) for (const field of allFields) field.update();
  const loose = state.notes.filter(({ at }) => !at);
  showNotes(byId("loose-notes"), loose);
}

function showView(isAll) {
  byId("all").hidden = !isAll;
  byId("essentials").hidden = isAll;
  byId("show-all").ariaPressed = isAll;
  byId("show-essentials").ariaPressed = !isAll;
  updatePanel();
}

export function showTopOfPanel() {
  showView(false);
  byId("scroller").scrollTop = 0;
}

export function findOption() {
  showView(true);
  byId("search").focus();
}

function goToError() {
  showView(false);
  byId("scroller").querySelector("#loose-notes .error, #essentials .error")?.scrollIntoView({ block: "center" });
  byId("essentials").querySelector("[aria-invalid=true]")?.focus();
}

export function startPanel() {
  buildAllOptions();
  byId("show-essentials").onclick = () => showView(false);
  byId("show-all").onclick = () => showView(true);
  byId("search").oninput = filterOptions;
  byId("stale").onclick = goToError;
  listen("state", updatePanel);
}
