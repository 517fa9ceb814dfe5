// On a phone, code wraps at its spaces. A long stretch with none may wrap at a bracket or a sign.

import { element } from "../dom.js";

const LONG_STRETCH = /\S{28,}/g;
const BREAK = /(?<=[([,/])(?![)\]/])|(?<=[\w)\]]=)(?!=)|(?<=[\w)\]])(?=\.[a-z_]{2})/gi;

/** Each character of `code`, as [its text node, its offset there]. */
function charactersOf(code) {
  const texts = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
  const all = [];
  for (let text; (text = texts.nextNode()); ) {
    for (let n = 0; n < text.length; n++) all.push([text, n]);
  }
  return all;
}

export function offerBreaks(code) {
  const places = [...code.textContent.matchAll(LONG_STRETCH)].flatMap((stretch) =>
    [...stretch[0].matchAll(BREAK)].map(({ index }) => stretch.index + index),
  );
  const characters = places.length ? charactersOf(code) : [];
  for (const place of places.reverse()) {
    const [text, offset] = characters[place] ?? [];
    text?.splitText(offset).before(element("wbr"));
  }
}

/** The place in the text of `code` that is nearest to a pointer. */
export function placeAt(code, { clientX, clientY }) {
  const range = new Range();
  const distances = charactersOf(code).map(([text, offset]) => {
    range.setStart(text, offset);
    range.setEnd(text, offset + 1);
    const { x, y, height } = [...range.getClientRects()].at(-1) ?? range.getBoundingClientRect();
    return 1000 * Math.round(Math.abs(y + height / 2 - clientY)) + Math.abs(x - clientX);
  });
  return distances.indexOf(distances.reduce((a, b) => Math.min(a, b)));
}

export function offerBreaksInCode() {
  document.querySelectorAll(".bd-article :not(.output) > .highlight > pre").forEach(offerBreaks);
}
