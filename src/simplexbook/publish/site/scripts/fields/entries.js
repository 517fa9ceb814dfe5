// Lines of whole vectors and matrices, unfolded into entries.

import { button, element, showHtml } from "../dom.js";

/** A button that shows and hides the entries inside `place`. `onOpen` is called as they open. */
export function entriesButton(place, onOpen = () => {}) {
  const label = () => (place.matches(".unfolded") ? "Hide the entries" : "Show in entries");
  const toggle = button(label(), null, { class: "practice-toggle entries-toggle" });
  toggle.addEventListener("click", () => {
    if (place.classList.toggle("unfolded")) onOpen();
    toggle.textContent = label();
  });
  return toggle;
}

/** Puts each HTML of `unfolded` that is not null under its row. */
export function addEntries(rows, unfolded) {
  unfolded.forEach((html, n) => {
    if (!html) return;
    const entries = element("div", { class: "in-entries", role: "group", "aria-label": "In entries" });
    if (rows[n].matches(".practice-step, .practice-goal")) entries.classList.add("practice-step");
    rows[n].after(entries);
    showHtml(entries, html);
  });
}
