// A field is an option's label, its control, and the errors and warnings that stand beside it.
import { make, makeButton, showNotes } from "./dom.js";
import { INPUT_MAKERS } from "./inputs.js";
import { change, state } from "./state.js";
import { chooseFile } from "./uploads.js";

// The `place` keeps ids apart, since an option may have a field in both of the panel's views.
export function makeField(control, place, withHelp) {
  const { name, label, kind, help, takesFile, repeats } = control;
  const id = `${place}-${name}`;
  const input = INPUT_MAKERS[kind](control, id);
  const resetOption = () => {
    document.getElementById(id).focus(); // This button is about to go.
    change(name, null);
  };
  const reset = makeButton("Reset", resetOption, { className: "link", ariaLabel: `Reset ${label}` });
  const choose =
    takesFile &&
    makeButton(kind !== "file" ? "File…" : repeats ? "Add…" : "Choose…", () => chooseFile(name), {
      id: kind === "file" ? id : `${id}-file`,
      ariaLabel: `Choose a file for ${label}`,
    });
  const notes = make("div", { id: `${id}-notes`, className: "notes", ariaLive: "polite" });
  const element = make(
    "div",
    { className: `field ${kind}` },
    make("label", { htmlFor: id, title: withHelp ? "" : help }, label),
    reset,
    make("div", { className: "inputs" }, ...input.elements, choose),
    withHelp && make("p", { className: "help" }, help),
    notes,
  );
  element.dataset.option = name;
  const main = element.querySelector(`#${id}`);
  main.setAttribute("aria-describedby", notes.id);

  function update() {
    const value = state.work.figure[name];
    const own = state.notes.filter(({ at }) => at === name);
    if (!state.editsUnderWay) input.show(value, state.facts.inEffect[name] ?? undefined);
    reset.hidden = value === undefined || kind === "flag" || kind === "words";
    main.ariaInvalid = own.some((note) => note.kind === "error");
    showNotes(notes, own);
  }

  return { element, update };
}
