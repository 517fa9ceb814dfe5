// A homework's page: the student's ID, and saving, loading and clearing their answers.
// The build takes the modules in site/ from the site's scripts, and joins all into one plain script.

import { button, element } from "./site/dom.js";
import { labelled } from "./site/fields/field.js";
import { storage } from "./site/store/storage.js";
import { answersIn, homework, saveAnswers } from "./file.js";
import { mountQuestion } from "./question.js";
import { normalisedId } from "./versions.js";

const UNKEPT =
  "This browser is not storing your drafts, so they last only while the page is open. " +
  "Use “Save my answers” before you leave.";
const REVISED = "The questions have changed since these answers were typed. Check each one again.";
const OUTDATED = "Something has changed since you saved. Save again, and hand in the new file.";
const CLEAR = "Remove your ID and all your drafts of this homework from this browser?";
const STATES = {
  blank: "Left blank",
  unreadable: "Cannot be read, so correct and save again",
  waiting: "Not read yet, since Python is still at work",
  "not read": "Saved but not read, since Python did not start or was stopped",
};

const { label, input: idField } = labelled("input", "Student ID", {
  type: "text",
  maxlength: homework.longestId,
  "aria-describedby": "student-help",
});
const notices = [0, 1].map(() => element("p", { class: "homework-notice" }));
const report = element("div", { class: "answer-status", role: "status" });
const picker = element("input", { type: "file", hidden: "" });
const boxes = [...document.querySelectorAll("[data-exercise]")];
const questions = boxes.map((box) => mountQuestion(box, changed));

const kept = (key) => storage.read(key).draft;
const answers = () => Object.fromEntries(questions.map(({ name, input }) => [name, input.value]));
const snapshot = () => JSON.stringify([idField.value, answers()]);
// The work as it was last saved, and the report that may still be added to.
let saved, reporting;

function say(...sentences) {
  reporting = undefined;
  report.replaceChildren(...sentences.filter(Boolean).map((words) => element("div", {}, words)));
}

function showNotices() {
  const isUnkept = storage.isBlocked() || !storage.isKept();
  const isRevised = (kept("shown") ?? homework.shown) !== homework.shown;
  const words = [isUnkept && UNKEPT, isRevised && REVISED].filter(Boolean).join(" ");
  for (const notice of notices) if (notice.textContent !== words) notice.textContent = words;
  if (saved && saved !== snapshot() && report.textContent !== OUTDATED) say(OUTDATED);
  if (saved === snapshot() && report.textContent === OUTDATED) say();
}

function changed() {
  if (!kept("shown")) storage.write([["shown", { draft: homework.shown }]]);
  showNotices();
}

function restore() {
  if (idField.value !== (kept("student") ?? "")) idField.value = kept("student") ?? "";
  for (const question of questions) question.restore(idField.value);
  showNotices();
}

function listed(words, names) {
  return names.length && `${words}: question${names[1] ? "s" : ""} ${names.join(", ")}.`;
}

/** The file is saved at once. What Python makes of each answer is told as it becomes known. */
function save() {
  if (!normalisedId(idField.value)) {
    say("Nothing was saved. Type your Student ID at the top of the page first.");
    idField.setAttribute("aria-invalid", true);
    return idField.focus();
  }
  const fileName = saveAnswers(idField.value, answers());
  saved = snapshot();
  storage.write([["shown", { draft: homework.shown }]]);
  showNotices();
  const states = new Map(questions.map(({ name }) => [name, "waiting"]));

  function tell() {
    const named = (state) => [...states.keys()].filter((name) => states.get(name) === state);
    say(
      `Saved as ${fileName}, for the ID ${idField.value.trim()}. It is not handed in until you upload it.`,
      ...Object.entries(STATES).map(([state, words]) => listed(words, named(state))),
      named("read").length === states.size && "Every answer could be read.",
    );
    reporting = states;
  }

  tell();
  for (const { name, state } of questions) {
    state().then((found) => states.set(name, found) === reporting && tell());
  }
}

/** A draft that the file replaces is kept beside it. */
async function load() {
  const [file] = picker.files;
  if (!file) return;
  try {
    const { student, answers: loaded, shown = homework.shown } = await answersIn(file);
    const isOwn = normalisedId(student) === normalisedId(idField.value);
    for (const { name, load: put } of questions) {
      if (loaded[name]?.trim() || !isOwn) put(student, loaded[name] ?? "");
    }
    storage.write([
      ["student", { draft: student }],
      ["shown", { draft: String(shown) }],
    ]);
    saved = undefined;
    restore();
    const unknown = Object.keys(loaded).filter((name) => !(name in answers()));
    say(`Loaded ${file.name}, for the ID ${student}.`, listed("Not on this page", unknown));
  } catch (error) {
    say(`${file.name} was not loaded, and nothing has changed. ${error.message}`);
  }
  picker.value = "";
}

function clear() {
  if (!confirm(CLEAR)) return;
  storage.clear();
  saved = undefined;
  restore();
  say("This page is cleared. Any file that you saved is still among this computer’s downloads.");
}

idField.addEventListener("input", () => {
  idField.removeAttribute("aria-invalid");
  storage.write([["student", { draft: idField.value }]]);
  restore();
});
picker.addEventListener("change", load);
storage.watch(restore);
addEventListener("beforeunload", (event) => {
  const hasWork = Object.values(answers()).some((text) => text.trim());
  if (hasWork && !storage.isKept() && saved !== snapshot()) event.preventDefault();
});

const tools = element(
  "div",
  { class: "answer-tools" },
  button("Save my answers", save, { class: "answer-button answer-check" }),
  button("Load a saved file", () => picker.click()),
  button("Clear this page", clear),
);
notices[0].setAttribute("role", "status");
document.getElementById("student").prepend(label, idField);
document.getElementById("student").append(notices[0]);
document.getElementById("saving").append(tools, picker, report, notices[1]);
restore();
