// "Try it yourself": a derivation's middle gives way to a field, for the reader's own lines.

import { root } from "../book.js";
import { button, element, showHtml } from "../dom.js";
import { algebraField } from "../fields/algebra-field.js";
import { addEntries, entriesButton } from "../fields/entries.js";
import { answerForm } from "../fields/form.js";
import { statusElement } from "../fields/status.js";
import { isUnderReview } from "../store/attempt.js";
import { progress } from "../store/progress.js";

/** Whether a derivation is being practised on this page, in this tab. It outlasts a reload. */
function practiceFlag(key) {
  const name = `simplexbook practising ${location.pathname}${location.search} ${key}`;
  return {
    get() {
      try {
        return sessionStorage.getItem(name) === "true";
      } catch {
        return false;
      }
    },
    set(isPractising) {
      try {
        sessionStorage.setItem(name, isPractising);
      } catch {
        // The form says so when the browser stores nothing.
      }
    },
  };
}

function practiceForm(key, chain, status) {
  const asking = (action) => (answer) => ({ action: `practice.${action}`, chain, answer });
  const label = "Your steps, one to a line";
  const signs = {
    matrices: chain.includes('["array",'),
    inequalities: JSON.parse(chain).signs?.some((sign) => /^[<>]=?$/.test(sign)),
  };
  const field = algebraField({ label, status, request: asking("read"), signs });
  const help = element("div", { class: "practice-help mathjax_ignore", "aria-live": "polite" });
  const onEdit = () => showHtml(help, "");
  const form = answerForm({ key, field, status, request: asking("mark"), onEdit });

  function askForHelp(isRevealing) {
    const text = field.input.value;
    status.ask(asking("help")(text), (reply) => {
      if (text !== field.input.value) return;
      if (!reply.hint || reply.verdict === "right") return form.check();
      const isAdded = isRevealing && reply.fits;
      if (isRevealing) progress.reveal(key);
      if (isAdded) form.enter(`${text.trimEnd()}\n${reply.typed}`.trimStart());
      showHtml(help, `<p>${reply.hint}</p>${isRevealing && !isAdded ? reply.line : ""}`);
      if (field.input.value.trim()) form.check();
    });
  }

  field.tools.firstChild.after(
    button("Hint", () => askForHelp(false)),
    button("Reveal a line", () => askForHelp(true)),
  );
  field.element.classList.add("stacked");
  form.element.append(help);
  return { element: form.element, field };
}

/** The derivation's chain, or undefined once `status` has said why it cannot be had. */
async function fetchChain(name, status) {
  if (location.protocol === "file:") return void status.start();
  const response = await fetch(new URL(`_static/chains/${name}.json`, root)).catch(() => {});
  if (!response?.ok) return status.say("This could not be loaded. Reload the page to try again.");
  status.clear();
  return response.text();
}

function offerEntries(derivation, rows) {
  const status = statusElement();
  const isUnfolded = () => derivation.querySelector(":scope > .in-entries");

  async function unfold() {
    const chain = !isUnfolded() && (await fetchChain(derivation.dataset.chain, status));
    if (!chain) return;
    status.ask({ action: "practice.entries", chain }, (reply) => {
      if (!reply.unfolded) status.show(reply);
      else if (!isUnfolded()) addEntries(rows, reply.unfolded);
    });
  }

  derivation.append(entriesButton(derivation, unfold), status.element);
}

function offerPractice(derivation) {
  const { chain: name, steps, key } = derivation.dataset;
  const flag = practiceFlag(key);
  const rows = [...derivation.children].slice(1, 1 + Number(steps));
  const toggle = button("", () => (box.hidden ? begin() : showSteps()), {
    class: "practice-toggle",
  });
  const kept = element("p", { class: "answer-note practice-kept" }, "Your own steps are kept.");
  const status = statusElement();
  const box = element("div", { class: "answer-box", hidden: "" }, status.element);
  const hasDraft = () => Boolean(progress.get(key).draft?.trim());
  const showKept = () => (kept.hidden = !box.hidden || !hasDraft());
  let form;

  function show(isPractising) {
    box.hidden = !isPractising;
    derivation.classList.toggle("practising", isPractising);
    toggle.textContent = isPractising ? "Show the book's steps" : "Try it yourself";
    showKept();
  }

  /** The book's steps are the solution, once the reader has begun their own. */
  function showSteps() {
    if (hasDraft() || isUnderReview(key)) progress.reveal(key);
    flag.set(false);
    show(false);
  }

  async function begin() {
    flag.set(true);
    await practise();
    form?.field.input.focus({ preventScroll: true });
  }

  async function practise() {
    show(true);
    for (let part = derivation; (part = part.parentElement.closest("details")); ) part.open = true;
    const chain = !form && (await fetchChain(name, status));
    if (chain) {
      form ??= practiceForm(key, chain, status);
      box.replaceChildren(form.element);
      form.field.typeset();
    }
  }

  for (const row of rows) row.classList.add(row === rows.at(-1) ? "practice-goal" : "practice-step");
  rows.at(-1).before(box);
  derivation.append(toggle, kept);
  if ("arrays" in derivation.dataset) offerEntries(derivation, [derivation.firstChild, ...rows]);
  progress.watch(showKept);
  show(false);
  if (isUnderReview(key)) begin();
  else if (flag.get()) practise();
}

export function mountPractice() {
  document.querySelectorAll(".derivation[data-chain]").forEach(offerPractice);
}
