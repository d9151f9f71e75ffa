// The panel's two views: the options that matter for this figure, and all of them.
import { byId, controlsByName, make, setup, showNotes } from "./dom.js";
import { makeField } from "./fields.js";
import { makePickers, pickerControls } from "./pickers.js";
import { listen, state } from "./state.js";

const essentialFields = new Map();
const allFields = [];

const ORDER = [...new Set([...setup.order, ...Object.keys(controlsByName)])];

// Any option joins the usual ones while it is set, has a note or has the focus. Their order never changes.
function listEssentials() {
  const focused = byId("essentials").querySelector(".field:focus-within")?.dataset.option;
  const { figure } = state.work;
  const names = [...state.facts.essentials, ...Object.keys(figure), ...state.notes.map(({ at }) => at), focused];
  const isPicked = (name) => pickerControls.some((each) => each.name === name);
  const isOwnTheme = (name) => name === "theme" && !controlsByName.theme.choices.includes(figure.theme ?? "mono");
  const wanted = new Set(names.map((name) => (isPicked(name) && !isOwnTheme(name) ? "looks" : name)));
  return ORDER.filter((name) => wanted.has(name));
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
  for (const [index, element] of elements.entries()) {
    if (!element.isConnected) container.insertBefore(element, container.children[index] ?? null);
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

// The control that is in use stays put, whatever comes or goes above it.
function updatePanel() {
  const inUse = byId("scroller").querySelector(":focus");
  const top = inUse?.getBoundingClientRect().top;
  updateEssentials();
  if (!byId("all").hidden) for (const field of allFields) field.update();
  const loose = state.notes.filter(({ at }) => !at);
  showNotes(byId("loose-notes"), loose);
  if (inUse?.checkVisibility()) byId("scroller").scrollTop += inUse.getBoundingClientRect().top - top;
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

function goToNote() {
  showView(false);
  byId("scroller")
    .querySelector(`.${byId("notice").className}`)
    ?.scrollIntoView({ block: "center" });
  byId("essentials").querySelector("[aria-invalid=true]")?.focus();
}

export function startPanel() {
  buildAllOptions();
  byId("show-essentials").onclick = () => showView(false);
  byId("show-all").onclick = () => showView(true);
  byId("search").oninput = filterOptions;
  byId("notice").onclick = goToNote;
  listen("state", updatePanel);
}
