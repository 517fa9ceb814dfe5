// What every field shares. A field is {element, input, tools, set(text)}: `input` is the text box,
// `tools` the row for buttons, and `set` replaces the text without counting as typing. Enter
// checks the answer in a field that has `isOneLine(text)`, while that is true.

import { button, element, newId } from "../dom.js";

const AS_TYPED = {
  autocapitalize: "off",
  autocomplete: "off",
  autocorrect: "off",
  spellcheck: "false",
};

/** A text box that a phone leaves alone, and its label. */
export function labelled(tag, words, attributes = {}) {
  const id = newId();
  return {
    label: element("label", { for: id, class: "answer-label" }, words),
    input: element(tag, { id, class: "answer-input", ...AS_TYPED, ...attributes }),
  };
}

export function lineField(words) {
  const { label, input } = labelled("input", words, { type: "text", enterkeyhint: "done" });
  const tools = element("div", { class: "answer-tools" });
  return {
    element: element("div", { class: "line-field" }, label, input, tools),
    input,
    tools,
    isOneLine: () => true,
    set: (text) => (input.value = text),
  };
}

/** A line that grows. Shift+Enter begins a second one, as does a button, for a phone. */
export function numberField(words) {
  const { label, input } = labelled("textarea", words, { rows: 1 });
  const isOneLine = (text = "") => !text.includes("\n");
  const newLine = button("New line", () => type(input, "\n"), { title: "Shift+Enter" });
  const tools = element("div", { class: "answer-tools" }, newLine);

  function fit() {
    input.rows = Math.min(input.value.split("\n").length, 12);
    input.enterKeyHint = isOneLine(input.value) ? "done" : "enter";
  }

  input.addEventListener("input", fit);
  fit();
  return {
    element: element("div", { class: "line-field" }, label, input, tools),
    input,
    tools,
    isOneLine,
    set(text) {
      input.value = text;
      fit();
    },
  };
}

/** A label and a row of `parts`, or nothing if there are none. */
export function optionGroup(words, parts) {
  const attributes = { class: "answer-options", role: "group", "aria-label": words };
  const label = element("div", { class: "answer-label" }, words);
  return parts.length ? [label, element("div", attributes, ...parts)] : [];
}

/** Turns the number of each line in `box` into a button, which a click on the line presses. */
export function linePickers(box) {
  return [...box.querySelectorAll(".exercise-lines > li")].map((line, n) => {
    const picker = button(n + 1, null, { "aria-label": `Line ${n + 1}` });
    line.firstElementChild.replaceWith(picker);
    line.addEventListener("click", ({ target }) => target !== picker && picker.click());
    return picker;
  });
}

/** Types over the selection. Only `execCommand` leaves the change in the undo history. */
export function type(input, text) {
  input.focus();
  if (text) document.execCommand("insertText", false, text);
  else if (input.selectionStart < input.selectionEnd) document.execCommand("delete");
}

/** A row of [face, name, action] that is one stop for Tab, and leaves a phone's keyboard open. */
export function keyRow(keys) {
  const buttons = keys.map(([face, name, action], n) =>
    button(face, action, { title: name, "aria-label": `${face} ${name}`, tabindex: n ? -1 : 0 }),
  );
  const row = element("div", { class: "answer-keys", role: "toolbar", "aria-label": "Keys" });
  row.append(...buttons);
  row.addEventListener("mousedown", (event) => event.preventDefault());
  row.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const next = buttons.at((buttons.indexOf(event.target) + step) % buttons.length);
    for (const key of buttons) key.tabIndex = key === next ? 0 : -1;
    next.focus();
  });
  return row;
}
