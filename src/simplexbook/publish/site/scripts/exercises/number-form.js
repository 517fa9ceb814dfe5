// The form of a numeric exercise. The page holds its first rounds, and Python draws any later one.

import { button, element, showHtml } from "../dom.js";
import { numberField } from "../fields/field.js";
import { answerForm } from "../fields/form.js";
import { loadingBar } from "../fields/status.js";
import { progress } from "../store/progress.js";
import { draftsOf } from "../store/records.js";

const HELP_IS_OLD = "The hints and the solution keep the numbers in the text.";
const PLAIN_NUMBER = /^[+−-]?((0|[1-9]\d{0,19})(\.\d{0,30})?|\.\d{1,30})([eE][+-]?\d{1,2})?$/;
const BEYOND_PLAIN = /[^\d\s.eE+−-]/;

export function numberForm({ exercise, key, status, request }, box) {
  const rounds = new Map(exercise.rounds.entries());
  const count = exercise.pose ? Infinity : rounds.size;
  const field = numberField("Your answer");
  const question = element("p", { class: "answer-round mathjax_ignore", "aria-live": "polite" });
  const bar = loadingBar();
  const back = button("Numbers in the text", goBack, { hidden: "" });
  const next = button("New numbers", () => form.goToRound(nextRound()));
  // If round 0 was drawn too, the text has no numbers.
  const opening = exercise.fixed === 0 ? rounds.get(0).html : "";
  let posed = 0;

  function pose(round) {
    if (posed === round % count) return;
    posed = round % count;
    back.hidden = !posed;
    showQuestion();
  }

  function showQuestion() {
    if (!posed) showHtml(question, opening || "Back to the numbers in the text.");
    else if (!rounds.has(posed)) draw(posed);
    else showHtml(question, `<strong>This time:</strong> ${rounds.get(posed).html} ${HELP_IS_OLD}`);
  }

  async function draw(round) {
    showHtml(question, "Drawing the numbers…");
    let failure;
    try {
      await bar.during((update) => window.simplexbookPython.start(update));
      const reply = await window.simplexbookPython.ask({ action: "pose", exercise, round });
      if (reply.bands) rounds.set(round, reply);
      else failure = reply.text;
    } catch (error) {
      failure = error.message;
    }
    if (round !== posed) return;
    if (rounds.has(round)) return showQuestion();
    const again = button("Try again", () => {
      field.input.focus();
      draw(round);
    });
    question.replaceChildren(`These numbers need Python, and cannot be shown. ${failure} `);
    if (location.protocol !== "file:") question.append(again);
  }

  /** From the text, a reader goes on where they had got to. */
  function nextRound() {
    if (posed || !exercise.pose) return (posed + 1) % count;
    return Math.max(1, ...draftsOf(progress.get(key)).map(({ round = 0 }) => round));
  }

  function goBack() {
    form.goToRound(0);
    next.focus();
  }

  function known(text) {
    const value = PLAIN_NUMBER.test(text.trim()) ? Number(text.replace("−", "-")) : NaN;
    return rounds.get(posed)?.bands.find(({ low, high }) => low <= value && value <= high);
  }

  showHtml(question, opening);
  const inRound = (text) => ({ ...request(text), round: posed });
  const form = answerForm({ key, status, field, known, request: inRound, pose });
  box.prepend(question, bar.element);
  if (count > 1) field.tools.append(next, back);
  if (rounds.get(0).expected.length > 1) field.input.addEventListener("focus", status.start);
  field.input.addEventListener(
    "input",
    () => BEYOND_PLAIN.test(field.input.value) && status.start(),
  );
  return form;
}
