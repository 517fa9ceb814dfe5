// The review: what was missed or revealed, tried afresh where it stands in its chapter.

import { addressOf, allTasks, book, root } from "../book.js";
import { element } from "../dom.js";
import { hasSeenSolution, isUnderReview } from "../store/attempt.js";
import { progress } from "../store/progress.js";
import { needsReview } from "../store/records.js";

/** The chapters take turns, and within each the longest wait comes first. */
export function reviewList() {
  const since = ({ key }) =>
    Math.max(progress.get(key).missed ?? 0, progress.get(key).revealed ?? 0);
  const due = book.chapters.flatMap((chapter) =>
    chapter.tasks
      .filter(({ key }) => needsReview(progress.get(key)))
      .sort((a, b) => since(a) - since(b))
      .map((task, turn) => ({ chapter, task, turn })),
  );
  return due.sort((a, b) => a.turn - b.turn || since(a.task) - since(b.task));
}

/** The address lists the keys that are to follow, so the order holds as tasks are put right. */
export function reviewAddress([{ chapter, task }, ...later]) {
  const address = addressOf(chapter, task);
  address.searchParams.set("review", task.key);
  if (later.length) address.searchParams.set("then", later.map(({ task }) => task.key).join(" "));
  return address;
}

function laterItems() {
  const due = reviewList();
  const keys = new URLSearchParams(location.search).get("then")?.split(" ") ?? [];
  return keys.flatMap((key) => due.filter(({ task }) => task.key === key));
}

export function showReviewBar() {
  const task = allTasks.find(({ key }) => isUnderReview(key));
  const place = task && document.getElementById(task.anchor);
  if (!place) return;
  const words = element("span");
  const link = element("a", { class: "answer-button" });
  const bar = element("nav", { class: "review-bar", "aria-label": "Review" }, words, link);

  function update() {
    const later = laterItems();
    const isDue = needsReview(progress.get(task.key));
    const due = hasSeenSolution(task.key)
      ? "Review: you saw the solution, so this one will come back."
      : "Review: try this one afresh.";
    words.textContent = isDue ? due : "Review: this one is put right.";
    link.textContent = later.length ? `Next (${later.length} more)` : "Back to your progress";
    link.href = later.length ? reviewAddress(later) : new URL(book.progressPage, root);
    link.classList.toggle("answer-check", !isDue);
  }

  // A fold may be closed with the place in it, and the bar has to stay in sight.
  (place.closest("details") ?? place).after(bar);
  progress.watch(update);
  update();
  // Typesetting moves the place after the browser has scrolled to it.
  addEventListener("load", async () => {
    await window.MathJax.startup.promise;
    place.scrollIntoView({ behavior: "instant" });
  });
}
