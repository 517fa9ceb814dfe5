// A field, a button named "Check" and a status, whose draft and result are kept under `key`.
//
//   const form = answerForm({
//     key: "derivation:3.4",
//     field,                        from algebra-field.js, code-field.js or field.js
//     status,                       from status.js
//     request: (text) => ({ action: "mark", exercise, answer: text }),
//     known: (text) => reply,       optional: a reply that needs no Python, or undefined
//     blank: "",                    optional: the text of an untouched field
//     onShown: (reply) => {},       optional: called after each check
//     onEdit: () => {},             optional: called when the text changes, however it does
//     pose: (round) => {},          optional: shows the question for a draft's round of numbers
//   });
//   form.element                    put it inside an element of the class "answer-box"
//   form.enter(text)                replaces the text, as if it had been typed
//   form.goToRound(round)           puts the draft aside, and shows that round with its own draft
//   form.restore()                  shows the draft that is kept
//   form.check()

import { button, element } from "../dom.js";
import { hasSeenSolution, isBeforeReview, isUnderReview } from "../store/attempt.js";
import { saveFile } from "../store/progress-file.js";
import { progress } from "../store/progress.js";
import { draftsOf, holding, isDraftChecked, isSameRound, typedOver } from "../store/records.js";

const LAST_TIME = {
  right: "Correct, when you last checked it.",
  wrong: "Not yet right, when you last checked it. Check it again to see why.",
  unfinished: "Not yet finished, when you last checked it. Check it again to see what remains.",
};

const SEEN_FIRST = "You saw the solution first. This counts as solved when it is right in a review.";

export function unkeptWarning() {
  return element(
    "p",
    { class: "answer-note" },
    "This browser is not storing your work, so it will last only while the page is open. ",
    button("Save to a file", saveFile),
  );
}

export function answerForm({ key, field, status, request, known, blank = "", ...hooks }) {
  const { input } = field;
  // The kept draft that the field last showed, and the round that the page poses.
  let draftSeen, round;
  const version = () => JSON.stringify(progress.get(key), ["draft", "round", "checked"]);
  let versionShown = version();
  const swap = button("Other draft", swapDrafts, { title: "From a file, a review or another tab" });
  const warning = unkeptWarning();
  const seenFirst = element("p", { class: "answer-note" }, SEEN_FIRST);

  function show(draft) {
    if ((draft.text ?? blank) !== input.value) {
      field.set(draft.text ?? blank);
      hooks.onEdit?.();
    }
    round = draft.round;
    hooks.pose?.(round ?? 0);
  }

  function enter(text) {
    field.set(text);
    keep();
  }

  function keep() {
    status.outdate();
    hooks.onEdit?.();
    save(typedOver(progress.get(key), draftSeen, { text: input.value, round }));
  }

  function save([shown, ...others]) {
    draftSeen = shown.text;
    progress.saveDrafts({
      [key]: holding([shown, ...others.filter(({ text }) => text !== blank)]),
    });
  }

  /** Shows the first of `drafts`. What was said of another round goes with that round. */
  function turnTo(drafts) {
    const staysInRound = isSameRound(drafts[0].round, round);
    show(drafts[0]);
    save(drafts);
    field.typeset?.();
    if (staysInRound) status.outdate();
    else showLastCheck();
  }

  function swapDrafts() {
    const record = progress.get(key);
    const [kept, ...others] = draftsOf(record);
    turnTo([...others, kept]);
    // A draft from before a review may have been copied from the solution.
    if (isUnderReview(key) && record.revealed > (record.solved ?? 0)) progress.reveal(key);
  }

  function goToRound(next) {
    const drafts = draftsOf(progress.get(key));
    const own = !isUnderReview(key) && drafts.find((draft) => isSameRound(draft.round, next));
    turnTo([{ text: own?.text ?? blank, round: next }, ...drafts.filter((draft) => draft !== own)]);
  }

  function check() {
    const text = input.value;
    const finish = (reply) => {
      const isCurrent = text === input.value;
      const isBeside = field.showReading && isCurrent;
      if (isBeside) field.showReading(reply);
      status.show(isBeside ? { ...reply, reading: "" } : reply);
      if (!isCurrent) status.outdate();
      progress.saveResult(key, text, reply, hooks.pose && (round ?? 0));
      hooks.onShown?.(reply);
    };
    const reply = known?.(text);
    if (reply) finish(reply);
    else if (text.trim()) status.ask(request(text), finish);
    else status.say("Not answered yet: the field is empty.", "unread");
  }

  function showLastCheck() {
    const record = progress.get(key);
    const { draft, verdict, checked } = record;
    const isChecked = isDraftChecked(record) && !isBeforeReview(key, checked);
    const reply = isChecked && known?.(draft);
    if (reply) status.show(reply);
    else if (isChecked && verdict in LAST_TIME) status.say(LAST_TIME[verdict], verdict);
    else status.clear();
  }

  /** A review starts blank. Its first edit puts working aside, and replaces a one-line answer. */
  function restore() {
    const record = progress.get(key);
    const isHidden = isBeforeReview(key, record.edited);
    draftSeen = isHidden && !field.isOneLine?.(record.draft) ? undefined : record.draft;
    show({ text: isHidden ? blank : record.draft, round: record.round });
    showLastCheck();
  }

  function showExtras() {
    const record = progress.get(key);
    const isRight = isDraftChecked(record) && record.verdict === "right";
    swap.hidden = !record.others?.length;
    seenFirst.hidden = !isRight || Boolean(record.solved) || !hasSeenSolution(key);
    warning.hidden = progress.isKept() || !record.edited;
  }

  input.addEventListener("input", keep);
  input.addEventListener("keydown", (event) => {
    const endsAnswer = !event.shiftKey && field.isOneLine?.(input.value);
    const submits = event.ctrlKey || event.metaKey || endsAnswer;
    if (event.key !== "Enter" || !submits || event.isComposing) return;
    event.preventDefault();
    check();
  });
  progress.watch((changed, isRemote) => {
    if (changed !== key && changed !== null) return;
    if (isRemote && version() !== versionShown) restore();
    versionShown = version();
    showExtras();
  });

  const shortcut = { title: "Ctrl+Enter", "aria-keyshortcuts": "Control+Enter" };
  field.tools.prepend(button("Check", check, { class: "answer-button answer-check", ...shortcut }));
  field.tools.append(swap);
  restore();
  showExtras();
  const parts = [field.element, status.element, seenFirst, warning];
  return {
    element: element("div", { class: "answer-form" }, ...parts),
    enter,
    goToRound,
    restore,
    check,
  };
}
