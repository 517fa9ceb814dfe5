// What a cell's run gave, as elements that look like the book's stored outputs. It is all text.

import { element } from "../dom.js";
import { typesetLatex } from "./latex.js";

const GAP_IN_A_LINE = /^.*\S {2,}\S/gm;

/** Text in columns scrolls, as in `site/cells.py`. */
function printed(text, kind) {
  const isColumns = kind === "stream" && text.match(GAP_IN_A_LINE)?.length > 1;
  const block = element("pre", isColumns ? { tabindex: 0 } : {}, text);
  const classes = `output ${kind}${isColumns ? " columns" : ""}`;
  return element("div", { class: classes }, element("div", { class: "highlight" }, block));
}

export const failureOutput = (words) => printed(words, "traceback");

function errorOutput({ name, message, line, trace }, source) {
  const code = line && source.split("\n")[line - 1]?.trim();
  const words = [code && `Line ${line}: ${code}`, message ? `${name}: ${message}` : name];
  const fold = element("details", { class: "code" }, element("summary", {}, "Traceback"));
  fold.append(failureOutput(trace));
  const addsNothing = !trace || (trace.split("\n").length <= 2 && trace.endsWith(code));
  return [failureOutput(words.filter(Boolean).join("\n")), ...(addsNothing ? [] : [fold])];
}

const SHOW = {
  text: (text) => printed(text, "stream"),
  warning: (text) => printed(text, "stderr"),
  latex: (text) => typesetLatex(text) ?? printed(text, "stream"),
};

export function outputsOf({ outputs, error }, source) {
  const shown = outputs.map(({ kind, text }) => SHOW[kind](text));
  return [...shown, ...(error ? errorOutput(error, source) : [])];
}
