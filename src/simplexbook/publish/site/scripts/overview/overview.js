// The progress page: the whole book at a glance, the review, and saving, loading and clearing.

import { addressOf, allTasks, book } from "../book.js";
import { button, element } from "../dom.js";
import { EARLIER_KEY } from "../store/pads.js";
import { loadFile, saveFile } from "../store/progress-file.js";
import { progress } from "../store/progress.js";
import { stateOf } from "../store/records.js";
import { reviewAddress, reviewList } from "./review.js";
import { STATE_WORDS, nameOf, tally } from "./tasks.js";

const SIGNS = { solved: "✓", revealed: "◐", missed: "✗", started: "…", new: "" };
const FACES = {
  exercise: (n) => n,
  question: (n) => `Q${n}`,
  derivation: (n) => `(${n || "unnumbered"})`,
};

function chip(chapter, task) {
  const state = stateOf(progress.get(task.key));
  if (task.kind === "derivation" && state === "new") return [];
  const face = FACES[task.kind](task.name);
  const title = `${nameOf(task)}: ${STATE_WORDS[state]}`;
  const link = { href: addressOf(chapter, task), title, "aria-label": title };
  return element(
    "a",
    { class: "task", "data-state": state, ...link },
    `${face} ${SIGNS[state]}`.trim(),
  );
}

function chapterRow(chapter) {
  const { solved, total } = tally(chapter.tasks);
  const chips = chapter.tasks.flatMap((task) => chip(chapter, task));
  if (!chips.length) return [];
  return element(
    "li",
    {},
    element("a", { href: addressOf(chapter) }, chapter.title),
    element("span", { class: "task-count" }, total ? `${solved} of ${total}` : ""),
    element("div", { class: "tasks" }, ...chips),
  );
}

function wholeBook() {
  const { solved, total } = tally(allTasks);
  const key = ["solved", "missed", "revealed", "started"].map((state) =>
    element(
      "span",
      { class: "task", "data-state": state },
      `${SIGNS[state]} ${STATE_WORDS[state]}`,
    ),
  );
  const summary = `You have solved ${solved} of ${total} exercises and self-check questions (Q). `;
  const due = reviewList().length;
  const toReview = due ? element("a", { href: "#review-list" }, `You have ${due} to review.`) : "";
  return [
    element("p", {}, summary, toReview),
    element("ul", { class: "chapter-list" }, ...book.chapters.flatMap(chapterRow)),
    element("div", { class: "tasks task-key" }, ...key),
  ];
}

function review() {
  const due = reviewList();
  if (!due.length) return [element("p", { class: "task-count" }, "There is nothing to review.")];
  const items = due.map(({ chapter, task }, n) => {
    const href = reviewAddress([...due.slice(n), ...due.slice(0, n)]);
    const title = task.name && task.title ? `: ${task.title}` : "";
    const link = element("a", { href }, nameOf(task) + title);
    return element("li", {}, link, " ", element("span", { class: "task-count" }, chapter.title));
  });
  const start = { href: reviewAddress(due), class: "answer-button answer-check" };
  return [
    element("p", { id: "review-list" }, element("a", start, `Start the review (${due.length})`)),
    element("ol", { class: "review-list" }, ...items),
  ];
}

function controls() {
  const message = element("div", { role: "status", class: "answer-status mathjax_ignore" });
  const picker = element("input", { type: "file", accept: ".json,application/json", hidden: "" });

  function say(words) {
    const lost = " This browser is not storing it, so it will last only while the page is open.";
    message.textContent = words + (progress.isKept() ? "" : lost);
  }

  async function load() {
    const [file] = picker.files;
    if (!file) return;
    try {
      const count = await loadFile(file);
      const loaded = `Loaded ${count} ${count === 1 ? "record" : "records"}, and kept what was here.`;
      const isShelved = progress.get(EARLIER_KEY).others?.length;
      say(loaded + (isShelved ? " In the scratchpad, “Earlier draft” opens your other pads." : ""));
    } catch (error) {
      message.textContent = `${file.name} was not loaded, and nothing has changed. ${error.message}`;
    }
    picker.value = "";
  }

  function clear() {
    const question = "Clear all your answers, edits and results in this book? This cannot be undone.";
    if (!confirm(question)) return;
    progress.clear();
    say("Your progress is cleared.");
  }

  function offer({ title, records }) {
    const source = title === null ? "an earlier book" : `“${title}”`;
    const copy = () => {
      if (!confirm(`Add the progress from ${source}? Do so only if it is this same book.`)) return;
      progress.merge(records);
      say("The progress was added, and what was here is kept.");
    };
    const words = `This browser also holds progress from ${source} at this address. `;
    return element("p", { class: "mathjax_ignore" }, words, button("Add it to this book", copy));
  }

  picker.addEventListener("change", load);
  const buttons = [
    button("Save to a file", saveFile),
    button("Load a file", () => picker.click()),
    button("Clear", clear),
  ];
  if (progress.isBlocked()) {
    message.textContent =
      "This browser does not let the book store anything, so no progress is kept.";
  }
  const tools = element("div", { class: "answer-tools" }, ...buttons, picker);
  return [tools, message, ...progress.others().map(offer)];
}

export function showOverview() {
  const place = (name) => document.querySelector(`[data-progress="${name}"]`);

  function update() {
    place("chapters")?.replaceChildren(...wholeBook());
    place("review")?.replaceChildren(...review());
  }

  place("file")?.replaceChildren(...controls());
  progress.watch(update);
  update();
}
