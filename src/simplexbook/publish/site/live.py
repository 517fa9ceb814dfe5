"""Building the site again whenever one of the book's files is saved.

First the saved pages alone are typeset, and served from memory. Then the whole site is written and
put in place, unless another save comes first. So the site on disk is always a whole build.
"""

import logging
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ..book import Book
from ..errors import PublishError
from ..files import digest, digest_file, visible_files
from ..ledger import built_files, files_in
from ..notebooks.data_files import quoted_in
from ..notebooks.dependents import check_dropped
from ..notebooks.files import read_notebook
from ..output import one_build_at_a_time, put_files
from ..runtime.install import FOLDER, add_python
from .build import fingerprint, stage
from .cell_values import Values
from .downloads import add_downloads
from .typeset import Superseded, Typesetter, check_settings

_SETTINGS = {"_config.yml", "_toc.yml"}
# The whole site waits for a pause of this many milliseconds, which also lets the page reload.
_PAUSE = 1500

Stamps = dict[Path, tuple[int, int] | None]


def _stamp(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns, path.stat().st_size
    return None


class LiveSite:
    """`drafts` are files that are newer than the site's, and `fault` is why the last build failed.

    `assets` changes with the book's files other than its pages, such as a style sheet.
    """

    def __init__(self, root: Path, out: Path, typesetter: Typesetter) -> None:
        self.book, self.out, self.site = Book(root), out.resolve(), out.resolve() / "html"
        self.typesetter = typesetter
        self.values = Values(self.book, self.site, shown=self.typesetter.source)
        self.drafts: dict[str, bytes] = {}
        self.fault, self.assets, self.is_whole = "", "", True
        self._quoted: dict[Path, list[Path]] = {}
        self._note_quoted(self.book.notebooks)
        self._seen: Stamps = {}
        self._seen = self._stamps()
        self._contents = self._digests(self._seen)
        self._unstaged: set[Path] = set()
        self._made_by_cells: set[Path] = set()

    def watch(self, may_publish: Callable[[], bool]) -> None:
        """Keep the site up to date for ever. Only the book's own folders are watched."""
        from watchfiles import watch

        logging.getLogger("watchfiles").setLevel(logging.WARNING)
        if not self.typesetter.is_warm:
            self._attempt(self.typesetter.write_all)
        while True:
            folders = self._folders()
            events = watch(*folders, recursive=False, rust_timeout=_PAUSE, yield_on_timeout=True)
            with suppress(FileNotFoundError):
                for changes in events:
                    if not self.refresh() and not changes and may_publish():
                        self.complete()
                    if self._folders() != folders:
                        break

    def refresh(self) -> bool:
        """Typeset the pages that have been saved since the last call. False if there are none."""
        stamps = self._stamps()
        touched = {p for p in {*stamps, *self._seen} if stamps.get(p) != self._seen.get(p)}
        self._seen, contents = stamps, self._digests(dict.fromkeys(touched))
        changed = {path for path in touched if contents.get(path) != self._contents.get(path)}
        self._contents = {p: d for p, d in self._contents.items() if p not in touched} | contents
        # A chapter that writes a file in its own folder must not start itself again for ever.
        is_echo = changed <= self._made_by_cells
        if not (changed or (touched and self.fault)):
            return False
        self._unstaged |= changed
        start = time.monotonic()
        if self._attempt(self._draft):
            names = ", ".join(sorted(path.name for path in changed or touched))
            print(f"{names} ... {time.monotonic() - start:.1f} s", flush=True)
        after = self._stamps()
        meanwhile = {p for p in after if after[p] != stamps.get(p) and not self._is_source(p)}
        self._made_by_cells = meanwhile
        if is_echo:
            self._seen |= {path: after[path] for path in meanwhile & changed}
        return True

    def complete(self) -> None:
        """Write the whole site if it is behind, with the pages that are made from others."""
        if not self.is_whole and not self.fault:
            with suppress(Superseded):
                self._attempt(self._publish)

    def _attempt(self, step: Callable[[], None]) -> bool:
        try:
            step()
        except Exception as error:
            is_foreseen = isinstance(error, PublishError | OSError)
            self.fault = str(error) if is_foreseen else repr(error)
            print(f"simplexbook: {self.fault}\nThe last site stays.", file=sys.stderr, flush=True)
            return False
        self.fault = ""
        return True

    def _draft(self) -> None:
        book, source = Book(self.book.root), self.typesetter.source
        check_settings(book)
        are_pages = self._unstaged <= set(book.pages)
        chapters = [path for path in book.notebooks if path in self._unstaged or not are_pages]
        self.book, self.is_whole = book, False
        self._note_quoted(chapters)
        before = {path: _stamp(path) for path in visible_files(source)}
        stage(book, self.out, source, chapters, trust_stored=True)
        staged = [path for path in visible_files(source) if _stamp(path) != before.get(path)]
        self.values.forget(book, [book.root / path.relative_to(source) for path in staged])
        if any(path.name in _SETTINGS for path in self._unstaged):
            self.typesetter.close()
        self._unstaged = set()
        if are_pages and self.typesetter.is_warm:
            self._draft_pages(staged)
        else:
            self.typesetter.write_all()
            self.drafts = {name: path.read_bytes() for name, path in self._written().items()}
            self.assets = digest(self.assets)

    def _draft_pages(self, sources: list[Path]) -> None:
        before = {name: _stamp(path) for name, path in self._written().items()}
        self.typesetter.write_pages(sources)
        new = {
            name: path for name, path in self._written().items() if _stamp(path) != before.get(name)
        }
        self.drafts = self.drafts | {name: path.read_bytes() for name, path in new.items()}

    def _written(self) -> dict[str, Path]:
        return files_in(self.typesetter.target)

    def _publish(self) -> None:
        self.typesetter.write_all(self._give_way)
        check_dropped(self.book, stopped_by="link", out=self.out)
        self._give_way()
        with one_build_at_a_time(self.out):
            lasting = (f"{FOLDER.as_posix()}/", *self.values.places())
            kept = {n: path for n, path in built_files(self.site).items() if n.startswith(lasting)}
            inputs = fingerprint(self.typesetter.source)
            put_files(self.site, self._written() | kept, inputs=inputs)
            add_downloads(self.book, self.out)
        self.drafts, self.is_whole = {}, True
        if not (self.site / FOLDER).is_dir():
            with one_build_at_a_time(self.out):
                add_python(self.site)
        print("The whole site is up to date", flush=True)

    def _give_way(self) -> None:
        if any(_stamp(path) != stamp for path, stamp in self._seen.items()):
            raise Superseded

    def _is_source(self, path: Path) -> bool:
        return path.name in _SETTINGS or path in self.book.pages

    def _note_quoted(self, chapters: list[Path]) -> None:
        self._quoted |= {path: quoted_in(read_notebook(path), path.parent) for path in chapters}

    def _stamps(self) -> Stamps:
        """The time and size of each file that the site is made from."""
        try:
            book = Book(self.book.root)
            files = [f for f in book.files() if f.suffix != ".ipynb" or f in book.pages]
        except (PublishError, OSError):  # The next build says what is wrong with _toc.yml.
            files = [self.book.root / "_toc.yml", *self._seen]
        quoted = (path.resolve() for paths in self._quoted.values() for path in paths)
        return {path: _stamp(path) for path in (*files, *quoted)}

    def _digests(self, paths: Stamps) -> dict[Path, str]:
        digests = {}
        for path in paths:
            with suppress(OSError):
                digests[path] = digest_file(path)
        return digests

    def _folders(self) -> set[Path]:
        return {path.parent for path in self._seen if path.parent.is_dir()}
