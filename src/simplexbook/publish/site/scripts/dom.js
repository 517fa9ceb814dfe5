// Making elements. A string among the children is always text, and never markup.

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function button(words, onClick, attributes = {}) {
  const made = element("button", { type: "button", class: "answer-button", ...attributes }, words);
  made.addEventListener("click", onClick);
  return made;
}

/** Has the browser save `content` as a JSON file. */
export function downloadJson(name, content) {
  const href = URL.createObjectURL(new Blob([JSON.stringify(content, null, 1)]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

let count = 0;

export function newId() {
  return `answer-part-${++count}`;
}

/** Fills `place` with HTML that the book's Python wrote, and typesets its mathematics. */
export function showHtml(place, html) {
  window.MathJax?.typesetClear?.([place]);
  place.innerHTML = html;
  const formulas = [...place.querySelectorAll(".math")];
  // Until MathJax has started, its own first pass over the page is still to come.
  if (formulas.length) window.MathJax?.typeset?.(formulas);
}
