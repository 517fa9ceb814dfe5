// Python's syntax, in the classes that Pygments gives it, so an editor has the page's own colours.

import { element } from "../dom.js";

const LONGEST_COLOURED = 20_000;
const KEYWORDS = `False None True and as assert break class continue def del elif else except finally
  for from global if import in is lambda nonlocal not or pass raise return try while with yield`;
const BUILT_INS = `abs all any bool dict divmod enumerate filter float getattr int isinstance iter len
  list map max min next object pow print range repr reversed round self set slice sorted str sum
  tuple type zip`;
const oneOf = (words) => new RegExp(`(?<!\\.)\\b(?:${words.split(/\s+/).join("|")})\\b`);
const QUOTED = /"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?/;
const TOKENS = {
  c: /#.*/,
  s: new RegExp(`[rbf]{0,2}(?:${QUOTED.source})`),
  k: oneOf(KEYWORDS),
  nf: /(?<=\b(?:def|class) )\w+/,
  nb: oneOf(BUILT_INS),
  m: /\b\d[\d_]*\.?\d*(?:e[+-]?\d+)?/,
  o: /[-+*/%@=<>!&|^~.]+/,
  plain: /\w+|\s+|[^]/,
};
const TOKEN = new RegExp(
  Object.entries(TOKENS)
    .map(([kind, pattern]) => `(?<${kind}>${pattern.source})`)
    .join("|"),
  "g",
);
// The code in an f-string's braces, as far as its format.
const IN_BRACES = /(?<=(?<!\{)\{)((?:\[[^\]{}]*\]|[^{}:[])+)/;

/** Each token as [class, text]. */
function* tokens(source) {
  for (const { 0: text, groups } of source.matchAll(TOKEN)) {
    const kind = Object.keys(groups).find((name) => groups[name]);
    const parts = kind === "s" && /^r?f/.test(text) ? text.split(IN_BRACES) : [text];
    for (const [n, part] of parts.entries()) yield* n % 2 ? tokens(part) : [[kind, part]];
  }
}

/** One element for each line, which ends with its line break. */
export function colouredLines(source) {
  if (source.length > LONGEST_COLOURED) return [`${source}\n`];
  const lines = [element("div")];
  for (const [kind, text] of tokens(source)) {
    text.split("\n").forEach((part, n) => {
      if (n) lines.push(element("div"));
      lines.at(-1).append(kind === "plain" ? part : element("span", { class: kind }, part));
    });
  }
  for (const line of lines) line.append("\n");
  return lines;
}
