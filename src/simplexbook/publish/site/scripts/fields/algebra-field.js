// A field for lines of algebra, with keys for the signs that a phone lacks, and a typeset reading
// that follows the typing. Focusing it loads Python.
//
//   const field = algebraField({
//     label: "Your working",
//     status,                                  from status.js; it shows the loading
//     request: (text) => ({ action: "read", exercise, answer: text }),
//     signs: { matrices: true, inequalities: false },   optional: which further keys to offer
//     onRead: (reply) => {},                   optional: called whenever the reading changes
//   });
//
// The reading is the reply's `reading`, or its `html` if that is empty. It lies beside the text
// where there is room, unless `field.element` has the class "stacked". Besides what field.js
// lists, there is `field.showReading(reply)`, for the reading that a check has marked,
// `field.typeset()`, which loads Python and reads a text that was not typed here, and
// `field.readSoon()`, for when something else that the request holds has changed.

import { element, showHtml } from "../dom.js";
import { addEntries, entriesButton } from "./entries.js";
import { keyRow, labelled, type } from "./field.js";

const SIGNS = { _: "subscript", "^": "power", Σ: "sum", σ: "sigmoid", δ: "delta", "∂": "partial" };
const MATRIX_SIGNS = { ᵀ: "transpose", "⁻¹": "inverse", "⊙": "entrywise product", "∇": "gradient" };
const INEQUALITY_SIGNS = { "≤": "at most", "≥": "at least" };
const EXAMPLES = "Plain text or LaTeX, such as  a/(1 + e^-b)  or  sum_k a_k^2";
const PAUSE_MILLISECONDS = 300;
const MATRIX_TEXT = /\^T|ᵀ|∇|\\top|\\nabla/;
const INEQUALITIES = ["LessThan", "StrictLessThan", "GreaterThan", "StrictGreaterThan"];

export function signsFor({ symbols, equation, problem }) {
  return {
    matrices: symbols?.some(([kind]) => kind === "Indexed") ?? MATRIX_TEXT.test(equation),
    inequalities: INEQUALITIES.includes(problem?.[0]),
  };
}

export function algebraField({ label: words, status, request, signs = {}, onRead }) {
  const { label, input } = labelled("textarea", words, { rows: 2, placeholder: EXAMPLES });
  const keys = Object.entries({
    ...SIGNS,
    ...(signs.matrices && MATRIX_SIGNS),
    ...(signs.inequalities && INEQUALITY_SIGNS),
  }).map(([sign, name]) => [sign, name, () => type(input, sign)]);
  const tools = element("div", { class: "answer-tools" }, keyRow(keys));
  const reading = element("div", {
    class: "answer-reading mathjax_ignore",
    role: "group",
    "aria-label": "How it is read",
  });
  const asking = () => JSON.stringify(request(input.value));
  // `shown` is the request that the reading answers.
  let timer, isReading, shown;

  function showReading(reply) {
    shown = asking();
    reading.classList.remove("unreadable");
    showHtml(reading, reply.reading ?? "");
    if (reply.unfolded?.some(Boolean)) {
      addEntries(reading.querySelectorAll("[data-line]"), reply.unfolded);
      reading.append(entriesButton(reading));
    }
    onRead?.(reply);
  }

  async function read() {
    if (isReading || !input.value.trim() || asking() === shown) return;
    isReading = true;
    const isReady = await status.start();
    const [text, asked] = [input.value, asking()];
    // A reading that fails is left out. The check will say why.
    const reply = isReady && (await window.simplexbookPython.ask(request(text)).catch(() => {}));
    isReading = false;
    if (asked !== asking()) return isReady && read();
    if (asked === shown) return;
    if (!reply) return clearReading();
    showReading({ ...reply, reading: reply.reading || reply.html });
    reading.classList.toggle("unreadable", !reply.reading);
  }

  function readSoon() {
    clearTimeout(timer);
    timer = setTimeout(read, PAUSE_MILLISECONDS);
  }

  function clearReading() {
    showReading({});
    shown = undefined;
  }

  function fit() {
    input.rows = Math.min(Math.max(input.value.split("\n").length, 2), 22);
  }

  input.addEventListener("focus", async () => (await status.start()) && read());
  input.addEventListener("input", () => {
    fit();
    if (input.value.trim()) readSoon();
    else clearReading();
  });

  return {
    element: element("div", { class: "algebra-field" }, label, input, tools, reading),
    input,
    tools,
    showReading,
    readSoon,
    set(text) {
      input.value = text;
      fit();
      clearReading();
    },
    typeset() {
      clearReading();
      readSoon();
    },
  };
}
