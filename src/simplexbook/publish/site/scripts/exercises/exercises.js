// Gives each exercise the form for its kind. Every reply is Python's: asked for now, or stored.

import { button, element } from "../dom.js";
import { algebraField, signsFor } from "../fields/algebra-field.js";
import { codeField } from "../fields/code-field.js";
import { lineField, linePickers } from "../fields/field.js";
import { answerForm } from "../fields/form.js";
import { statusElement } from "../fields/status.js";
import { progress } from "../store/progress.js";
import { numberForm } from "./number-form.js";

function algebra({ exercise, ...common }) {
  const request = (answer) => ({ action: "read", exercise, answer });
  const signs = signsFor(exercise);
  const field = algebraField({ label: "Your answer", status: common.status, request, signs });
  return answerForm({ ...common, field });
}

function code({ exercise, ...common }) {
  const field = codeField({ label: "Your code", status: common.status, starter: exercise.starter });
  return answerForm({ ...common, field, blank: exercise.starter });
}

/** Each of `pickers` is a button that gives one of the exercise's stored answers. */
function picking({ exercise, ...common }, label, pickers) {
  const field = lineField(label);
  const known = (text) => exercise.replies.find(({ answer }) => answer === text.trim());
  const form = answerForm({ ...common, field, known });

  function showPicked() {
    const { answer, verdict } = progress.get(common.key);
    const reply = known(field.input.value);
    pickers.forEach((picker, n) => {
      const isPicked = exercise.replies[n] === reply;
      picker.setAttribute("aria-pressed", isPicked);
      picker.dataset.picked = isPicked && answer === field.input.value ? verdict : "";
    });
  }

  pickers.forEach((picker, n) =>
    picker.addEventListener("click", () => {
      form.enter(exercise.replies[n].answer);
      form.check();
    }),
  );
  progress.watch(showPicked);
  showPicked();
  return form;
}

function choice(parts) {
  const pickers = parts.exercise.replies.map(({ answer }) => button(answer));
  const form = picking(parts, "Your answer", pickers);
  const group = { class: "answer-options mathjax_ignore", role: "group", "aria-label": "Options" };
  form.element.prepend(element("div", group, ...pickers));
  return form;
}

function wrongLine(parts, box) {
  return picking(parts, "Click the line, or type its number", linePickers(box));
}

const FORMS = {
  algebra,
  solve: algebra,
  code,
  number: numberForm,
  choice,
  "wrong line": wrongLine,
};

function solutionAfter(box) {
  const parts = [...box.closest("section, article").querySelectorAll("[data-exercise], .solution")];
  const next = parts[parts.indexOf(box) + 1];
  return next?.matches("details") ? next : undefined;
}

export function mountExercises() {
  for (const box of document.querySelectorAll("[data-exercise]:has(> script)")) {
    const exercise = JSON.parse(box.querySelector("script").textContent);
    const key = `exercise:${exercise.number}`;
    const request = (answer) => ({ action: "mark", exercise, answer });
    const status = statusElement();
    const form = FORMS[exercise.kind]({ exercise, key, request, status }, box);
    // There Python fails at once, with advice that is better read before typing.
    if (location.protocol === "file:" && ["algebra", "solve", "code"].includes(exercise.kind))
      status.start();
    box.querySelector("noscript").replaceWith(form.element);
    box.classList.add("answer-box");
    const solution = solutionAfter(box);
    const noteIfOpen = () => solution?.open && progress.reveal(key);
    solution?.addEventListener("toggle", noteIfOpen);
    noteIfOpen();
  }
}
