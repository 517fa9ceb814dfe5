// The book that this page belongs to. The build puts `simplexbookOutline` before these modules.
//
//   book.title
//   book.id         what tells a copy made by `init` from others of its title, or ""
//   book.chapters   [{title, page, tasks: [{key, kind, name, title, anchor, alias}]}]
//                   A task's kind is "exercise", "question" or "derivation". Its alias, unless
//                   that is empty, is another key under which a record of it may have been saved.
//   book.progressPage
//   book.runItPage  the page that says how to get the notebooks, or null
//   root            the address of the site's top folder

export const book = window.simplexbookOutline;

export const root = new URL(document.documentElement.dataset.content_root, location.href);

export function addressOf(chapter, task) {
  return new URL(chapter.page + (task ? `#${task.anchor}` : ""), root);
}

export const allTasks = book.chapters.flatMap(({ tasks }) => tasks);
