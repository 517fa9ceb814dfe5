// A small editor for Python: a text box whose own letters are clear, over a coloured copy of them.

import { element, newId } from "../dom.js";
import { offerBreaks, placeAt } from "./breaks.js";
import { colouredLines } from "./colours.js";
import { keyRow, labelled, type } from "./field.js";

const INDENT = "    ";

function lineStart(input) {
  return input.value.slice(0, input.selectionStart).lastIndexOf("\n") + 1;
}

function beforeCaret(input) {
  return input.value.slice(lineStart(input), input.selectionStart);
}

/** Rewrites each line that the selection touches, and keeps the selection on the same text. */
function changeLines(input, change) {
  const { value, selectionStart: from, selectionEnd: to } = input;
  const start = lineStart(input);
  const end = `${value}\n`.indexOf("\n", Math.max(from, to - 1));
  const text = value.slice(start, end).split("\n").map(change).join("\n");
  const growth = text.length - (end - start);
  input.focus();
  if (!growth) return;
  input.setSelectionRange(start, end);
  type(input, text);
  const caret = Math.max(start, to + growth);
  input.setSelectionRange(from < to ? start : caret, caret);
}

const indent = (input) => changeLines(input, (line) => INDENT + line);
const dedent = (input) => changeLines(input, (line) => line.replace(/^( {1,4}|\t)/, ""));

function newLine(input) {
  const line = beforeCaret(input);
  const opensBlock = /^[^#]*[:([{]\s*(#.*)?$/.test(line);
  type(input, `\n${line.match(/^[ \t]*/)[0]}${opensBlock ? INDENT : ""}`);
}

/** Tab indents once the reader has typed or clicked here. Before that, or after Esc, it moves on. */
function handleKeys(input) {
  let tabIndents = false;
  input.addEventListener("blur", () => (tabIndents = false));
  input.addEventListener("pointerdown", () => (tabIndents = true));
  input.addEventListener("keydown", (event) => {
    const { key, shiftKey } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (key !== "Tab" && key !== "Shift") tabIndents = key !== "Escape";
    const isCaret = input.selectionStart === input.selectionEnd;
    const isInIndent = isCaret && /^( {4})+$/.test(beforeCaret(input));
    const action = {
      Tab: tabIndents && (shiftKey ? dedent : indent),
      Enter: !event.defaultPrevented && newLine,
      Backspace: isInIndent && dedent,
    }[key];
    if (!action) return;
    event.preventDefault();
    action(input);
  });
}

/**
 * A text box can neither wrap at brackets nor indent the rest of a wrapped line. So the copy does
 * those only until editing begins, and the first tap is carried over to the new layout.
 */
function keepInStep(copy, input) {
  let tapped;
  input.addEventListener("focus", () => copy.classList.add("editing"));
  input.addEventListener("mousedown", (event) => {
    tapped = copy.matches(".editing") ? undefined : placeAt(copy, event);
  });
  input.addEventListener("click", () => {
    const isCaret = input.selectionStart === input.selectionEnd;
    if (isCaret && tapped !== undefined) input.setSelectionRange(tapped, tapped);
  });
  input.addEventListener("scroll", () => {
    copy.scrollLeft = (input.scrollLeft * copy.clientWidth) / input.clientWidth;
  });
}

/** The editor's parts. `mark(line)` points at a line until the next change. */
export function codeEditor(words, copyTag = "div", moreKeys = []) {
  const help = element("p", { class: "answer-note editor-help", id: newId() });
  help.append("Tab indents. Esc and then Tab leaves the editor. Ctrl+Enter runs the code.");
  const { label, input } = labelled("textarea", words, { "aria-describedby": help.id });
  const attributes = { class: "editor-copy mathjax_ignore", "aria-hidden": "true", inert: "" };
  const copy = element(copyTag, attributes);

  function colour() {
    copy.replaceChildren(...colouredLines(input.value));
    offerBreaks(copy);
  }

  handleKeys(input);
  keepInStep(copy, input);
  input.addEventListener("input", colour);
  return {
    label,
    input,
    help,
    editor: element("div", { class: "editor highlight" }, copy, input),
    keys: keyRow([
      ["→", "indent", () => indent(input)],
      ["←", "dedent", () => dedent(input)],
      ...moreKeys,
    ]),
    mark(line) {
      [...copy.children].forEach((row, n) => row.classList.toggle("at-fault", n + 1 === line));
    },
    set(text) {
      if (text !== input.value) input.value = text;
      colour();
    },
  };
}

export function codeField({ label: words, status, starter }) {
  const startAgain = () => {
    if (input.value === starter || !confirm("Discard your code, and start again?")) return;
    input.select();
    type(input, starter);
  };
  const parts = codeEditor(words, "div", [["↺", "start again", startAgain]]);
  const { label, input, editor, keys, help, set } = parts;
  const tools = element("div", { class: "answer-tools" }, keys);
  input.addEventListener("focus", status.start);
  return {
    element: element("div", { class: "code-field" }, label, editor, tools, help),
    input,
    tools,
    set,
  };
}
