// One question: its field, its reading and its drafts.
//
// A draft is kept under the question's name. A numeric question's also has a hash of the numbers
// that it was typed for, so it never stands under others, whether the ID or the page has changed.

import { algebraField, signsFor } from "./site/fields/algebra-field.js";
import { button, element, showHtml } from "./site/dom.js";
import { linePickers } from "./site/fields/field.js";
import { draftsOf, holding, typedOver } from "./site/store/records.js";
import { loadingBar } from "./site/fields/status.js";
import { storage } from "./site/store/storage.js";
import { homework } from "./file.js";
import { hashOf, normalisedId, versionOf } from "./versions.js";

const NO_ID = "Type your Student ID at the top of the page, and your numbers will show here.";
const IN_THE_TEXT = "Use the numbers in the text above.";
const STILL = "so your answer has not been read. You can still save it.";
const CAUSES = {
  file: "Python cannot start on a page that was opened as a file",
  missing: "This page was published without its Python",
  download: "Python could not be downloaded",
};

/** What an algebra field needs to start Python. A failure is tried again at the next edit. */
function pythonStatus() {
  const bar = loadingBar();
  const failure = element("p", { class: "answer-note", role: "status" });

  async function start() {
    try {
      await bar.during((update) => window.simplexbookPython.start(update));
      failure.textContent = "";
      return true;
    } catch ({ kind }) {
      const words = `${CAUSES[kind] ?? "Python could not start"}, ${STILL}`;
      if (failure.textContent !== words) failure.textContent = words;
      return false;
    }
  }

  return { start, element: element("div", {}, bar.element, failure) };
}

export function mountQuestion(box, onChange) {
  const name = box.dataset.exercise;
  const { exercise, versions, known = [] } = JSON.parse(box.querySelector("script").textContent);
  const versionFor = (id) => versions?.[versionOf(id, homework, name)];
  const keyFor = (id) => `question:${name}:${versions ? hashOf(versionFor(id).html) : ""}`;
  // `key` is undefined while there are no numbers. `seen` is the kept draft that the field showed.
  let key, seen;
  let asked = exercise;

  const request = (answer) => ({ action: "homework.read", exercise: asked, answer });
  const knownReading = (text) => known.find((_, n) => text === `${n + 1}`);
  const status = pythonStatus();
  const label = known.length ? "Click the line, or type its number" : "Your answer";
  const field = algebraField({ label, status, request, signs: signsFor(exercise) });
  const { input } = field;
  const pickers = linePickers(box);
  const numbers = element("p", { class: "answer-round" });
  const aside = element("div", { class: "homework-aside" });

  /** Shows `text` as the draft under `place`. Any draft there but the `replaced` one goes aside. */
  function put(place, text, replaced) {
    const record = holding(typedOver(storage.read(place), replaced, { text }));
    storage.write([[place, record]]);
  }

  function keep() {
    put(key, input.value, seen);
    seen = input.value;
    showExtras();
    onChange();
  }

  function showText(text) {
    field.set(text);
    const reading = knownReading(text);
    if (reading) field.showReading({ reading });
    else field.typeset();
  }

  function enter(text, replaced) {
    seen = replaced;
    showText(text);
    keep();
  }

  function draftAside(words, text) {
    const use = () => (enter(text), input.focus());
    const parts = [element("pre", {}, text), ...(key ? [button("Use this draft", use)] : [])];
    return element("div", {}, element("p", { class: "answer-note" }, words), ...parts);
  }

  function showExtras() {
    pickers.forEach((picker, n) => picker.setAttribute("aria-pressed", input.value === `${n + 1}`));
    const places = storage.keys().filter((place) => place.startsWith(`question:${name}:`));
    const drafts = places.flatMap((place) => {
      const what = place === key ? "Another draft" : "Typed for other numbers";
      return draftsOf(storage.read(place))
        .filter(({ text }) => text?.trim() && text !== input.value)
        .map(({ text }) => draftAside(`${what}. It will not be in the file.`, text));
    });
    aside.replaceChildren(...drafts);
  }

  /** Shows this student's numbers, and the draft that is kept for them. */
  function restore(id) {
    const before = key;
    key = versions && !normalisedId(id) ? undefined : keyFor(id);
    if (versions && (key !== before || !key)) {
      asked = versionFor(id).exercise;
      showHtml(numbers, key ? versionFor(id).html || IN_THE_TEXT : NO_ID);
      numbers.classList.toggle("waiting", !key);
    }
    input.disabled = !key;
    seen = key && storage.read(key).draft;
    if (key !== before || (seen ?? "") !== input.value) showText(seen ?? "");
    showExtras();
  }

  /** Resolves to "blank", "read" or "unreadable", or to "not read" if Python fails. */
  async function state() {
    const text = input.value;
    if (!text.trim()) return "blank";
    if (knownReading(text)) return "read";
    const reply = await window.simplexbookPython.ask(request(text)).catch(() => {});
    return reply ? (reply.reading ? "read" : "unreadable") : "not read";
  }

  if (!["algebra", "solve"].includes(exercise.kind)) {
    field.element.classList.add("short");
    field.tools.remove();
    input.placeholder = "";
  }
  input.addEventListener("input", keep);
  pickers.forEach((picker, n) => picker.addEventListener("click", () => enter(`${n + 1}`, seen)));
  if (versions) box.prepend(numbers);
  box.append(element("div", { class: "answer-form" }, field.element, status.element, aside));
  return { name, input, restore, state, load: (id, text) => put(keyFor(id), text) };
}
