// What the scratchpad inferred about the letters, and the givens that it suggests.

import { button, element } from "../dom.js";
import { optionGroup } from "../fields/field.js";

/** `declare(text)` adds a row to the givens. `show` takes a reply about the working. */
export function lettersPanel(declare) {
  const inferred = element("div", { class: "letters mathjax_ignore" });
  const suggested = element("div", { class: "letters mathjax_ignore" });
  const choices = element("div");
  const declaring = (text) => button(text, () => declare(text));

  function letter({ declaration, others }) {
    if (!others.length) return element("span", {}, declaration);
    const opener = button(declaration, null, { "aria-expanded": false, title: "Change this" });
    opener.addEventListener("click", () => {
      const isOpening = opener.ariaExpanded === "false";
      for (const other of inferred.querySelectorAll("[aria-expanded]")) other.ariaExpanded = false;
      opener.ariaExpanded = isOpening;
      const offered = isOpening ? others.map(declaring) : [];
      choices.replaceChildren(...optionGroup("Change it to", offered));
      choices.querySelector("button")?.focus();
    });
    return opener;
  }

  function show(reply) {
    const letters = (reply.inferred ?? []).map(letter);
    const givens = (reply.suggested ?? []).map(declaring);
    choices.replaceChildren();
    inferred.replaceChildren(...optionGroup("How the letters are read", letters), choices);
    suggested.replaceChildren(...optionGroup("Add to the givens", givens));
  }

  return { element: element("div", {}, suggested, inferred), show };
}
