// Shows beside each chapter's link how much of it is solved.

import { addressOf, book } from "../book.js";
import { element } from "../dom.js";
import { progress } from "../store/progress.js";
import { tally } from "./tasks.js";

function badge({ solved, total }) {
  const shown = element(
    "span",
    { "aria-hidden": "true" },
    solved < total ? `${solved}/${total}` : "✓",
  );
  const heard = element("span", { class: "visually-hidden" }, `, ${solved} of ${total} solved`);
  return element("span", { class: "chapter-progress" }, shown, heard);
}

export function markSidebar() {
  const links = [...document.querySelectorAll(".bd-sidebar-primary .bd-sidenav a")];

  function update() {
    for (const chapter of book.chapters) {
      // A host may serve a page without its ".html", and the theme links to this page as "#".
      const paths = [
        addressOf(chapter).pathname,
        addressOf(chapter).pathname.replace(/\.html$/, ""),
      ];
      const link = links.find(({ pathname }) => paths.includes(pathname));
      const counts = tally(chapter.tasks);
      link?.querySelector(".chapter-progress")?.remove();
      if (counts.solved) link?.append(badge(counts));
    }
  }

  progress.watch(update);
  update();
}
