// A chapter's cells: an editor for each that runs, and a line on each that cannot.
// `site/running.py` lists the attributes that the build gives them.

import { book, root } from "../book.js";
import { button, element } from "../dom.js";
import { codeEditor } from "../fields/code-field.js";
import { loadingBar } from "../fields/status.js";
import { failureOutput, outputsOf } from "./cell-output.js";
import { keptEdit } from "./kept-edit.js";

const NOTES = {
  running: "Running…",
  unrun: "Edited, and not run yet.",
  booksOutput: "Edited, and not run yet: the output is the book's.",
  edited: "Edited since it last ran.",
  skipsEdit: "This ran without your edit to a cell above. To use that edit, run its cell first.",
  stale: "Out of date after a change above. Run it again.",
  waiting: "Out of date: it uses a cell above that has not run since your change.",
  fixed: "Out of date: this is from the book's values, and does not follow your change above.",
};

const note = (...words) => element("p", { class: "cell-note" }, ...words);

/** Returns a function that says whether the cell is out of date. */
function mountCell(box, label, chapter) {
  const key = box.dataset.cell;
  const place = box.querySelector(".cell_input");
  const source = place.querySelector("pre")?.textContent.replace(/\n$/, "") ?? "";
  const field = codeEditor(label, "pre");
  const stored = box.querySelector(".cell_output");
  const status = element("div", { role: "status", class: "cell-status" }, stored ?? "");
  // Links to a derivation still lead here while the reader's output stands in its place.
  const anchors = [...status.querySelectorAll(".derivation[id]")].map(({ id }) => ({ id }));
  const bar = loadingBar();
  const remark = note();
  const edit = keptEdit(`cell:${chapter.page}:${key}`, source, field, showNote);
  // The latest run, as {text, isOver, wasStale, skipsEdit}, or none for the book's output.
  let latest;
  // The code whose values the later cells get.
  let inForce = source;
  const above = [...chapter.hasUnrunEdit];
  chapter.hasUnrunEdit.push(() => field.input.value !== inForce);
  let isStale = false;

  function showNote() {
    const isEdited = field.input.value !== (latest?.text ?? source);
    const edited = latest ? "edited" : stored ? "booksOutput" : "unrun";
    // An error needs no second mark, and running the cell again would only repeat it.
    const isMarked = isStale && status.dataset.state !== "failed";
    const stale = isMarked && (latest?.wasStale ? "waiting" : "stale");
    const notes = [stale || (latest?.skipsEdit && "skipsEdit"), isEdited && edited];
    const shown = latest && !latest.isOver ? ["running"] : notes.filter(Boolean);
    remark.textContent = shown.map((name) => NOTES[name]).join(" ");
    box.classList.toggle("out-of-date", isMarked);
  }

  function showOutput(state, parts) {
    const shown = element("div", { class: "cell_output mathjax_ignore" }, ...parts);
    shown.prepend(...anchors.map((anchor) => element("span", anchor)));
    status.replaceChildren(...(parts.length ? [shown] : []));
    status.dataset.state = state;
  }

  async function prepare() {
    if (!chapter.isReady) await bar.during((update) => chapter.notebook().prepare(update));
    chapter.isReady = true;
  }

  async function run() {
    const text = field.input.value;
    if (latest?.text === text && !latest.isOver) return;
    const mine = (latest = { text, skipsEdit: above.some((has) => has()) });
    status.dataset.state = "running";
    showNote();
    let stale;
    try {
      await prepare();
      if (latest !== mine) return;
      const result = await bar.during((update) =>
        chapter.notebook().run(key, text, (state) => state.preparing && update(state)),
      );
      mine.wasStale = result.state === "done" && result.stale.includes(key);
      stale = result.stale;
      if (latest === mine && result.state === "done") inForce = text;
      if (latest === mine) showOutput(result.state, outputsOf(result, text));
      if (latest === mine && text === field.input.value) field.mark(result.error?.line);
    } catch (error) {
      stale = error.stale;
      const outputs = error.output ? [{ kind: "text", text: error.output }] : [];
      const parts = [...outputsOf({ outputs }), failureOutput(error.message)];
      if (latest === mine) showOutput("failed", parts);
    }
    mine.isOver = true;
    chapter.markStale(stale);
    showNote();
  }

  async function reset() {
    const hasRun = Boolean(latest);
    latest = undefined;
    inForce = source;
    delete status.dataset.state;
    edit.putAside();
    field.mark();
    showNote();
    if (!hasRun) return;
    status.replaceChildren(stored ?? "");
    // If this fails, Python has stopped, and the run has gone with it.
    const result = await chapter.notebook().reset(key).catch((error) => error);
    chapter.markStale(result.stale);
  }

  function runOnShortcut(event) {
    const isModified = event.ctrlKey || event.metaKey || event.shiftKey;
    if (event.key !== "Enter" || !isModified || event.isComposing) return;
    event.preventDefault();
    run();
  }

  // Tabbing past a cell fetches nothing. A failure is reported when the reader presses Run.
  for (const type of ["click", "input"]) {
    field.input.addEventListener(type, () => prepare().catch(() => {}), { once: true });
  }
  field.editor.addEventListener("keydown", runOnShortcut, { capture: true });

  const shortcut = { title: "Ctrl+Enter", "aria-keyshortcuts": "Control+Enter Shift+Enter" };
  const buttons = [button("Run", run, shortcut), button("Reset", reset), edit.swap];
  const tools = element("div", { class: "cell-tools" }, ...buttons);
  tools.append(remark, bar.element, field.keys);
  // A practice form in the stored output announces its own replies.
  stored?.setAttribute("aria-live", "off");
  place.replaceChildren(field.label, field.editor, tools, field.help, edit.warning);
  place.after(status);
  box.classList.add("mounted");
  edit.restore();
  return (isNowStale) => {
    isStale = isNowStale;
    if (latest && !isStale) latest.wasStale = false;
    showNote();
  };
}

/** A cell that cannot run. Its mark lies over its output, or under its code if it has none. */
function mountFixed(box) {
  const mark = note(NOTES.fixed);
  const output = box.querySelector(".cell_output");
  if (box.dataset.needs) {
    const launch = document.querySelector(".dropdown-launch-buttons a[href]")?.href;
    const href = launch ?? (book.runItPage && new URL(`${book.runItPage}#in-a-notebook`, root));
    const way = href ? element("a", { href }, "run it in a notebook") : "run it in a notebook";
    const line = note(`Needs ${box.dataset.needs}, so `, way, ".");
    line.classList.add("cell-needs");
    box.querySelector(".cell_input").append(line);
  }
  box.classList.add("mounted");
  return (isStale) => {
    box.classList.toggle("out-of-date", isStale);
    if (!isStale) mark.remove();
    else if (output) output.before(mark);
    else box.append(mark);
  };
}

export function mountCells() {
  const page = document.querySelector("[data-chapter]")?.dataset.chapter;
  if (!page) return;
  const path = page.split("/").map(encodeURIComponent).join("/");
  const index = new URL(`_static/cells/${path}.json`, root);
  const marks = new Map();
  let notebook;
  const chapter = {
    page,
    hasUnrunEdit: [],
    notebook: () => (notebook ??= window.simplexbookPython.notebook(index.href)),
    markStale: (keys) => keys && marks.forEach((mark, key) => mark(keys.includes(key))),
  };
  document.querySelectorAll("[data-cell]").forEach((box, n) => {
    const label = box.dataset.cell === "end" ? "Code of your own" : `Code of cell ${n + 1}`;
    marks.set(box.dataset.cell, mountCell(box, label, chapter));
  });
  for (const box of document.querySelectorAll("[data-fixed]")) {
    marks.set(box.dataset.fixed, mountFixed(box));
  }
}
