// A palette as a row of colours, each of which can be changed or taken out.
import { make, makeButton, setValue } from "./dom.js";
import { change } from "./state.js";

const NEW_COLOURS = ["#2a9d8f", "#e9b44c", "#c8452d", "#1d3557", "#f2b8c6", "#8e6c9e", "#f4efe6", "#111111"];
const FIRST_COLOURS = ["#1d3557", "#f4efe6"]; // One alone could not keep neighbours apart.
const PLAIN_LIST = /^#[0-9a-f]{6}(, #[0-9a-f]{6})*$/;

export function makeSwatches({ name, label }) {
  let colours = [];
  const set = (changed, gradual) => {
    colours = changed;
    change(name, colours.join(", "), gradual);
  };
  const addColour = () => {
    const random = `#${Math.random().toString(16).padEnd(8, "0").slice(2, 8)}`;
    if (!colours.length) return set(FIRST_COLOURS);
    set([...colours, NEW_COLOURS.find((colour) => !colours.includes(colour)) ?? random]);
  };
  const add = makeButton("+", addColour, { className: "add", ariaLabel: `Add to ${label}`, title: "Add a colour" });
  const element = make("div", { className: "swatches" }, add);

  function makeSwatch(index) {
    const input = make("input", { type: "color", ariaLabel: `${label}: colour ${index + 1}` });
    input.oninput = () => set(colours.with(index, input.value), true);
    const remove = () => {
      if (index === colours.length - 1) add.focus(); // This button is about to go.
      set(colours.toSpliced(index, 1));
    };
    const button = makeButton("×", remove, { className: "remove", ariaLabel: `Remove colour ${index + 1}` });
    return make("span", {}, input, button);
  }

  // The swatches are reused, since replacing one would close the browser's colour picker.
  function show(value, inEffect) {
    colours = PLAIN_LIST.test(value) ? value.split(", ") : inEffect;
    while (element.children.length - 1 > colours.length) add.previousSibling.remove();
    while (element.children.length - 1 < colours.length) add.before(makeSwatch(element.children.length - 1));
    for (const [index, colour] of colours.entries()) setValue(element.children[index].firstChild, colour);
  }

  return { element, show };
}
