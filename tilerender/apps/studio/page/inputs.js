// One maker for each kind of control. Each returns its elements, and a function that shows the option's value.
import { isNewTo, make, makeButton, setValue } from "./dom.js";
import { change, edit, state } from "./state.js";
import { makeSwatches } from "./swatches.js";

function makeText({ name, form, suggestions }, id) {
  const input = make("input", { id, type: "text", spellcheck: false, autocomplete: "off" });
  input.oninput = () => change(name, input.value, true);
  const extras = suggestions.length ? [makeSuggestions(name, suggestions)] : [];
  if (name === "seed") extras.push(makeButton("Another", () => change(name, 1 + Math.floor(999 * Math.random()))));
  const show = (value, inEffect) => {
    setValue(input, value ?? "");
    input.placeholder = inEffect || (form.includes(",") ? form.toLowerCase().replaceAll("|", " or ") : "automatic");
  };
  return { elements: [input, ...extras], show };
}

// A datalist would hide every suggestion that does not match what is typed already.
function makeSuggestions(name, suggestions) {
  const options = [new Option("Automatic", ""), ...suggestions.map((each) => new Option(each))];
  const select = make("select", { className: "suggestions", ariaLabel: `Usual values of ${name}` }, ...options);
  select.selectedIndex = -1;
  select.onchange = () => change(name, select.value);
  select.onfocus = select.onpointerdown = () => setValue(select, state.work.figure[name] ?? "");
  return select;
}

function makeWords({ name }, id) {
  const area = make("textarea", { id, rows: 1, dir: "auto" });
  area.oninput = () => change(name, area.value, true);
  const show = (value = "") => {
    setValue(area, value);
    area.rows = 1;
    while (area.scrollHeight > area.clientHeight + 2 && area.rows < 5) area.rows++;
  };
  return { elements: [area], show };
}

function makeFlag({ name }, id) {
  const box = make("input", { id, type: "checkbox" });
  box.onchange = () => change(name, box.checked);
  const show = (value) => {
    box.checked = value === true;
  };
  return { elements: [box], show };
}

function makeChoice({ name, kind, choices }, id) {
  const yesOrNo = [new Option("Yes", "true"), new Option("No", "false")];
  const options = kind === "switch" ? yesOrNo : choices.map((choice) => new Option(choice));
  const [automatic, other] = [new Option("", ""), new Option()];
  const select = make("select", { id }, automatic, ...options, other);
  select.onchange = () => change(name, select.value);
  const show = (value = "", inEffect = "") => {
    automatic.text = inEffect && value === "" ? `Automatic (${inEffect})` : "Automatic";
    // The value may be a file, or another spelling.
    other.hidden = other.disabled = value === "" || options.some((option) => option.value === String(value));
    other.text = other.value = other.hidden ? "-" : value;
    setValue(select, value);
  };
  return { elements: [select], show };
}

function makeSlider(control, id) {
  const { name, label, range, logarithmic } = control;
  const toScale = logarithmic ? Math.log : Number;
  const [min, max] = range.map((end) => toScale(end));
  const step = logarithmic || max < 5 ? 0.01 : 0.5;
  const slider = make("input", { type: "range", min, max, step, ariaLabel: label });
  const typed = makeText(control, id);
  slider.oninput = () => {
    const value = logarithmic ? Math.exp(slider.value).toPrecision(2) : Number(slider.value).toFixed(3);
    change(name, Number(value), true);
  };
  const show = (value, inEffect) => {
    typed.show(value, inEffect);
    if (!slider.matches(":active")) slider.value = toScale(value ?? inEffect ?? (range[0] > 0 ? 1 : 0));
  };
  return { elements: [slider, ...typed.elements], show };
}

function makeColour(control, id) {
  const swatch = make("input", { type: "color", ariaLabel: `Pick the ${control.label.toLowerCase()}` });
  const typed = makeText(control, id);
  swatch.oninput = () => change(control.name, swatch.value, true);
  const show = (value, inEffect) => {
    typed.show(value, inEffect);
    setValue(swatch, /^#[0-9a-f]{6}$/.test(value) ? value : (inEffect ?? "#000000"));
  };
  return { elements: [swatch, ...typed.elements], show };
}

function useExactColours() {
  const { shape, background } = state.facts.inEffect;
  edit("change", { changes: { theme: null, colouring: null, shape, background } });
}

function makePalette(control, id) {
  const swatches = makeSwatches(control);
  const typed = makeText(control, id);
  const exactly = makeButton("Use them exactly", useExactColours, { className: "link" });
  const blending = make("p", { className: "help blending" }, "The theme may blend your colours. ", exactly);
  const show = (value, inEffect = []) => {
    const { theme, image } = state.work.figure;
    blending.hidden = !(control.name === "palette" && value && theme && !image);
    swatches.show(value, inEffect);
    typed.show(value, "or paste colours, or a Coolors link");
  };
  return { elements: [swatches.element, blending, ...typed.elements], show };
}

function makeFileNames({ name }) {
  const list = make("span", { className: "file-names" });
  const show = (value = []) => {
    const names = [value].flat();
    if (!isNewTo(list, names)) return;
    const makeName = (file, index) => {
      const remove = () => change(name, names.toSpliced(index, 1));
      const button = names.length > 1 && makeButton("×", remove, { className: "plain", ariaLabel: `Remove ${file}` });
      return make("span", {}, file.split("/").at(-1), button);
    };
    list.replaceChildren(...names.map(makeName));
  };
  return { elements: [list], show };
}

export const INPUT_MAKERS = {
  text: makeText,
  words: makeWords,
  flag: makeFlag,
  switch: makeChoice,
  choice: makeChoice,
  picker: makeChoice,
  slider: makeSlider,
  colour: makeColour,
  palette: makePalette,
  file: makeFileNames,
};
