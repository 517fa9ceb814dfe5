// Copying the open pad as a link, as LaTeX or as Python.

import { button, element } from "../dom.js";
import { labelled } from "../fields/field.js";
import { statusElement } from "../fields/status.js";
import { openPad, padAsText } from "../store/pads.js";
import { progress } from "../store/progress.js";

export function exportTools({ pad, asking }) {
  const status = statusElement();
  const { label, input } = labelled("textarea", "", { readonly: "", rows: 5 });
  const shown = element("div", { hidden: "" }, label, input);
  let exported;

  function hand(name, text) {
    exported = padAsText(pad());
    shown.hidden = false;
    input.value = text;
    label.textContent = `${name}, to copy`;
    input.focus();
    input.select();
    if (document.execCommand("copy")) label.textContent = `${name}, copied`;
  }

  const exporting = (name, part) => () => {
    exported = padAsText(pad());
    shown.hidden = true;
    status.ask(asking("scratchpad.export", pad().chain), (reply) =>
      reply.verdict ? status.show(reply) : hand(name, reply[part]),
    );
  };
  progress.watch(() => {
    if (exported === padAsText(openPad(progress.get))) return;
    shown.hidden = true;
    status.clear();
  });
  const link = () => new URL(`${location.pathname}#${padAsText(pad())}`, location.href).href;
  const tools = element(
    "div",
    { class: "answer-tools scratchpad-exports" },
    button("Copy a link", () => hand("The link", link())),
    button("Copy as LaTeX", exporting("LaTeX", "latex")),
    button("Copy as a Derivation", exporting("Python", "python")),
  );
  return { tools, shown: element("div", {}, status.element, shown) };
}
