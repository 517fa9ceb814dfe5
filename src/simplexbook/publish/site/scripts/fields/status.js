// Where the reader is told things: a reply, how far Python has loaded, or why it failed.
//
//   const status = statusElement();
//   status.element                 put it on the page; it holds the one role="status"
//   status.start()                 loads Python behind a progress bar; resolves to true if ready
//   status.ask(request, onReply)   sends a request, and gives the latest one's reply to `onReply`,
//                                  which is `status.show` by default; a failure offers a retry
//   status.show(reply)             {verdict, reading, html, output}, as Python's `respond` gives it
//   status.say(words, verdict)     plain text; the verdict is optional
//   status.outdate()               keeps the words in sight, but withdraws the verdict
//   status.clear()

import { button, element, showHtml } from "../dom.js";

const WORTH_RETRYING = ["download", "missing", "crash"];

/** A bar that shows while `during(task)` waits, once the task has reported some progress. */
export function loadingBar() {
  const bar = element("progress", { "aria-label": "Loading Python" });
  const words = element("span");
  const whole = element("div", { class: "answer-loading", hidden: "" }, bar, words);
  const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

  function update({ loaded, total }) {
    whole.hidden = false;
    if (loaded < total) {
      bar.value = loaded / total;
      words.textContent = `Loading Python: ${megabytes(loaded)} of ${megabytes(total)} MB`;
    } else {
      bar.removeAttribute("value");
      words.textContent = total
        ? `Starting Python (${megabytes(total)} MB)`
        : "Python is being prepared, which takes a minute or two the first time";
    }
  }

  async function during(task) {
    try {
      return await task(update);
    } finally {
      whole.hidden = true;
    }
  }

  return { element: whole, during };
}

export function statusElement() {
  const region = element("div", { role: "status", class: "answer-status" });
  const bar = loadingBar();
  const load = () => bar.during((update) => window.simplexbookPython.start(update));
  // What code printed may be long, so it lies outside what a screen reader announces.
  const printed = element("div", { class: "answer-printed" });
  let awaited, failedToStart;

  function set(verdict, html, ...more) {
    awaited = failedToStart = undefined;
    printed.replaceChildren();
    region.classList.remove("outdated", "failed");
    showHtml(region, html);
    region.append(...more);
    if (verdict) region.dataset.verdict = verdict;
    else delete region.dataset.verdict;
  }

  function say(words, verdict) {
    set(verdict, "", element("div", {}, words));
  }

  function show({ verdict, reading = "", html = "", output }) {
    set(verdict, reading + html);
    showPrinted(output);
  }

  function showPrinted(output) {
    if (!output) return;
    printed.append(
      element("div", { class: "answer-label" }, "Printed"),
      element("pre", { class: "answer-output", tabindex: 0 }, output),
    );
  }

  function fail(error, verdict, retry) {
    say(error.message, verdict);
    region.classList.add("failed");
    showPrinted(error.output);
    if (!WORTH_RETRYING.includes(error.kind)) return;
    const again = () => {
      region.closest(".answer-form")?.querySelector(".answer-check").focus();
      set(undefined, "");
      retry();
    };
    region.append(button("Try again", again));
  }

  async function start() {
    try {
      await load();
      if (failedToStart) set(undefined, "");
      return true;
    } catch (error) {
      if (awaited || region.classList.contains("failed")) return false;
      fail(error, undefined, start);
      failedToStart = true;
      return false;
    }
  }

  async function ask(request, onReply = show) {
    const text = JSON.stringify(request);
    if (awaited?.text === text) {
      awaited.onReply = onReply;
      return;
    }
    say("Checking…");
    const mine = (awaited = { text, onReply });
    let reply;
    try {
      await load();
      reply = await window.simplexbookPython.ask(request);
    } catch (error) {
      if (awaited === mine) fail(error, "unread", () => ask(request, mine.onReply));
      return;
    }
    if (awaited !== mine) return;
    set(undefined, "");
    mine.onReply(reply);
  }

  function outdate() {
    if (region.dataset.verdict && !region.matches(".failed")) region.classList.add("outdated");
    delete region.dataset.verdict;
  }

  return {
    element: element("div", { class: "answer-reply mathjax_ignore" }, bar.element, region, printed),
    start,
    ask,
    show,
    say,
    outdate,
    clear: () => set(undefined, ""),
  };
}
