// Themes, layouts, shapes and colourings, chosen from small samples in the figure's present look.
import { make, makeButton, setup, showNotes } from "./dom.js";
import { change, state } from "./state.js";
import { makeThumbnail } from "./thumbnails.js";

const SAMPLE_SIDE = 80;
const OF_THE_LOOK = ["theme", "palette", "shape", "gap", "radius", "weight", "background"];

const order = ["theme", "sizes", "shape", "colouring"];
export const pickerControls = order.map((name) => setup.controls.find((control) => control.name === name));

function pick(figure, names) {
  return Object.fromEntries(names.filter((name) => name in figure).map((name) => [name, figure[name]]));
}

// Naming a mosaic's usual theme would recolour the photograph in its palette.
function asOption(name, value) {
  return name === "theme" && value === state.facts.usualTheme ? null : value;
}

// A sample is small, so it is quick and clear whatever the figure is.
function describeSample(name, value) {
  const figure = state.drawn;
  const isKept = (option) => name !== "theme" || !state.work.lent.includes(option);
  const look = pick(figure, OF_THE_LOOK.filter(isKept));
  const layout = name === "sizes" ? value : state.facts.inEffect.sizes;
  let board = { ...pick(figure, ["colouring"]), size: "8", hole: "2,5" };
  if (figure.repeat && name === "shape") board = { repeat: true, size: "6" };
  else if (figure.repeat) board = { ...pick(figure, ["colouring", "repeat"]), size: "12", sizes: layout };
  else if (name === "shape") board = { size: "4", hole: "1,2" };
  else if (figure.image) board = { ...pick(figure, ["image", "tones", "crop", "keep"]), sizes: layout, tiles: "400" };
  else if (layout !== "one") board = { ...board, size: "16", hole: "5,10", sizes: layout, tiles: "31" };
  const fallback = name === "colouring" ? { ...look, size: "8", colouring: value } : undefined;
  return [{ ...look, ...board, [name]: asOption(name, value) }, fallback];
}

function makePicker({ name, label, choices }) {
  const options = choices.map((value) => {
    const radio = make("input", { type: "radio", name, value, onchange: () => change(name, asOption(name, value)) });
    const thumbnail = makeThumbnail(SAMPLE_SIDE);
    return { value, radio, thumbnail, element: make("label", {}, radio, thumbnail.element, make("span", {}, value)) };
  });
  const element = make("fieldset", { className: "samples", ariaLabel: label }, ...options.map((each) => each.element));
  element.dataset.option = name;
  function update() {
    const chosen = state.work.figure[name] ?? state.facts.inEffect[name];
    for (const { value, radio, thumbnail } of options) {
      if (!state.editsUnderWay) radio.checked = value === chosen;
      if (state.drawn) thumbnail.show(...describeSample(name, value));
    }
  }
  return { name, label, element, update };
}

export function makePickers() {
  const pickers = pickerControls.map(makePicker);
  const notes = make("div", { className: "notes", ariaLive: "polite" });
  let open;
  const tabs = pickers.map((picker, index) =>
    makeButton(picker.label, () => reveal(index), { id: `pick-${picker.name}` }),
  );
  const resetOption = () => {
    tabs[pickers.indexOf(open)].focus(); // This button is about to go.
    change(open.name, null);
  };
  const reset = makeButton("Reset", resetOption, { className: "link" });

  function show(index) {
    open = pickers[index];
    for (const [n, picker] of pickers.entries()) {
      picker.element.hidden = n !== index;
      tabs[n].ariaPressed = n === index;
    }
    update();
  }

  function reveal(index) {
    show(index);
    open.element.parentElement.scrollIntoView({ block: "nearest" });
  }

  function update() {
    for (const picker of pickers) picker.update();
    reset.hidden = !(open.name in state.work.figure);
    reset.ariaLabel = `Reset ${open.label}`;
    const own = state.notes.filter(({ at }) => order.includes(at));
    showNotes(notes, own);
  }

  show(0);
  const bar = make("div", { className: "tabs" }, ...tabs, reset);
  return { element: make("div", { className: "looks" }, bar, notes, ...pickers.map((each) => each.element)), update };
}
