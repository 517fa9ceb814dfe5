// Keeps the choice made in each self-check question. The feedback itself needs no script.

import { element } from "../dom.js";
import { isBeforeReview } from "../store/attempt.js";
import { progress } from "../store/progress.js";

// An arrow key selects each radio button that it passes. That is no answer, and shows no feedback,
// until the reader presses Space or Enter, or leaves the question.
function keep(question) {
  const key = `question:${question.dataset.question}`;
  const radios = [...question.querySelectorAll("input")];
  let isArrowDown = false;
  let undecided;

  function hold(radio) {
    undecided = radio;
    question.classList.toggle("undecided", Boolean(radio));
  }

  function restore() {
    const { answer, checked } = progress.get(key);
    hold(undefined);
    for (const radio of radios) {
      radio.checked = radio.value === answer && !isBeforeReview(key, checked);
    }
  }

  function decide(radio) {
    if (!radio?.checked) return;
    hold(undefined);
    const isRight = radio.closest("label").nextElementSibling.matches(".right");
    progress.saveResult(key, radio.value, { verdict: isRight ? "right" : "wrong" });
  }

  question.addEventListener("keydown", ({ key: pressed, target }) => {
    isArrowDown = pressed.startsWith("Arrow");
    if ([" ", "Enter"].includes(pressed) && radios.includes(target)) decide(target);
  });
  question.addEventListener("keyup", () => (isArrowDown = false));
  // Pressing on a choice takes the focus away before it selects that choice.
  question.addEventListener("pointerdown", () => {
    isArrowDown = false;
    undecided = undefined;
  });
  for (const radio of radios) {
    const select = () => (isArrowDown ? hold(radio) : decide(radio));
    for (const event of ["click", "change"]) radio.addEventListener(event, select);
    // The radio button is still the active element if only the window has lost the focus.
    radio.addEventListener("blur", ({ relatedTarget }) => {
      if (!radios.includes(relatedTarget) && document.activeElement !== radio) decide(undecided);
    });
  }
  addEventListener("pagehide", () => decide(undecided));
  progress.watch((changed, isRemote) => isRemote && [key, null].includes(changed) && restore());
  question.append(element("p", { class: "answer-note" }, "Press Enter to check this choice."));
  restore();
}

export function keepSelfChecks() {
  document.querySelectorAll("[data-question]").forEach(keep);
}
