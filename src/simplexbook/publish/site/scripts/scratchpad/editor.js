// The scratchpad's two fields, which are checked and kept as one pad.

import { button } from "../dom.js";
import { algebraField } from "../fields/algebra-field.js";
import { answerForm } from "../fields/form.js";
import { statusElement } from "../fields/status.js";
import { CHAIN_KEY, EARLIER_KEY, GIVEN_KEY, isBlankPad, openPad, padAsText } from "../store/pads.js";
import { progress } from "../store/progress.js";
import { draftsOf, holding } from "../store/records.js";
import { lettersPanel } from "./letters.js";

export const earlierPads = () => progress.get(EARLIER_KEY).others ?? [];

export function padEditor() {
  const status = statusElement();
  const signs = { matrices: true, inequalities: true };
  const given = algebraField({
    label: "Symbols and givens (optional)",
    status,
    signs,
    request: (text) => ({ action: "scratchpad.read", given: text, beside: chain.input.value }),
  });
  const letters = lettersPanel(declare);
  const asking = (action, answer) => ({ action, given: given.input.value, answer });
  const chain = algebraField({
    label: "Your chain, one step to a line",
    status,
    signs,
    request: (text) => asking("scratchpad.read", text),
    onRead: letters.show,
  });
  const pad = () => ({ given: given.input.value, chain: chain.input.value });
  let steps = 1;
  let asked, padSeen;

  // One step at a time, so that each verdict shows as it comes, and each has the whole time limit.
  function request(text) {
    if (asked !== padAsText(pad())) steps = 1;
    asked = padAsText(pad());
    return { ...asking("scratchpad.check", text), steps };
  }

  function onShown({ more }) {
    const isCurrent = asked === padAsText(pad());
    steps = more && isCurrent ? steps + 1 : 1;
    if (!isCurrent) withdraw();
    else if (more) form.check();
  }

  function withdraw() {
    chain.typeset();
    status.outdate();
    progress.saveResult(CHAIN_KEY, "", { verdict: "unread" });
  }

  function setGiven(text) {
    given.set(text);
    given.input.dispatchEvent(new Event("input"));
  }

  function declare(row) {
    setGiven(`${given.input.value.trimEnd()}\n${row}`.trimStart());
    chain.tools.querySelector(".answer-check").focus();
    form.check();
  }

  /** Keeps `next` as the open pad. One that another tab left there unseen joins the earlier ones. */
  function keep(next, earlier = earlierPads()) {
    const kept = openPad(progress.get);
    const isReplaced = isBlankPad(kept) || [padSeen, padAsText(next)].includes(padAsText(kept));
    const others = [...new Set(isReplaced ? earlier : [padAsText(kept), ...earlier])];
    const isShelfChanged = others.join() !== earlierPads().join();
    padSeen = padAsText(next);
    progress.saveDrafts({
      ...(isShelfChanged && { [EARLIER_KEY]: { draft: "", others } }),
      [GIVEN_KEY]: { draft: next.given },
      [CHAIN_KEY]: { draft: next.chain },
    });
  }

  function open(next, earlier) {
    keep(next, earlier);
    withdraw();
    restore();
    status.clear();
  }

  function restore() {
    const kept = openPad(progress.get);
    if (kept.given !== given.input.value) given.set(kept.given);
    form.restore();
    for (const field of [given, chain]) field.typeset();
    padSeen = padAsText(kept);
  }

  // This comes before the form's own listener, which would keep the chain without its givens.
  for (const { input } of [given, chain]) input.addEventListener("input", () => keep(pad()));
  const form = answerForm({ key: CHAIN_KEY, field: chain, status, request, onShown });
  given.input.placeholder = "Only what the lines do not show, such as  x > 0  or  A is symmetric";
  chain.input.placeholder = "∇_w ‖X w - y‖^2\n= 2 X^T (X w - y)";
  chain.input.addEventListener("input", given.readSoon);
  form.element.append(letters.element);
  for (const field of [given, chain]) field.element.classList.add("stacked");
  given.input.addEventListener("input", withdraw);
  given.tools.append(otherGivens(setGiven));
  progress.watch((_, isRemote) => {
    if (isRemote && padAsText(openPad(progress.get)) !== padSeen) restore();
    // The form's "Other draft" changes the chain alone.
    else if (padAsText(openPad(progress.get)) === padAsText(pad())) padSeen = padAsText(pad());
  });
  restore();
  return { given, form, pad, open, setGiven, asking };
}

/** Progress in format 1 may hold givens apart from any chain. */
function otherGivens(setGiven) {
  const swap = button("Other givens", () => {
    const [kept, ...others] = draftsOf(progress.get(GIVEN_KEY));
    const drafts = [...others, kept];
    setGiven(drafts[0].text ?? "");
    progress.saveDrafts({ [GIVEN_KEY]: holding(drafts) });
  });
  const show = () => (swap.hidden = !progress.get(GIVEN_KEY).others?.length);
  progress.watch(show);
  show();
  return swap;
}
