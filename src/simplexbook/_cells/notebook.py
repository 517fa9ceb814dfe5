"""Runs a chapter's cells in any order. Each works on copies of what the cells above it left."""

import hashlib
from collections.abc import Callable, Iterable
from types import CodeType
from typing import Any
from uuid import uuid4

from . import errors
from .chapter import Binding, Chapter, Run, marks
from .names import Names, names_in
from .outputs import Outputs
from .values import Entry, unpack
from .workspace import Workspace, compiled

Result = dict[str, Any]


class Wanted(Exception):
    """These files have to be fetched, and the request made again."""


class CannotRun(Exception):
    """The fault is not in the cell. The message is for the reader."""


class Notebook:
    """`files` are those that have been fetched. `tell` hears when code begins, prints and ends."""

    def __init__(self, chapter: Chapter, files: dict[str, bytes]) -> None:
        self.chapter, self.files = chapter, files
        self.tell: Callable[..., object] = lambda **news: None
        self._space = Workspace()
        self._space.packer.sources += [cell["source"] for cell in chapter.cells.values()]
        self._left: dict[str, dict[str, Any]] = {}
        self._unpacked: dict[tuple[str, str], Any] = {}
        self._shared: dict[str, Any] = {}

    def run(self, key: str, source: str) -> Result:
        """The `state`, the `outputs` and the `error`. A run that fails changes no name."""
        try:
            if key not in self.chapter.cells:
                raise CannotRun("The book has changed since this page was opened. Reload the page.")
            return self._run(key, source, lambda text: self.tell(printed=text))
        except CannotRun as error:
            words = {"name": "RuntimeError", "message": str(error), "line": None, "trace": ""}
            return {"state": "failed", "outputs": [], "error": words}

    def reset(self, key: str) -> None:
        self.chapter.runs.pop(key, None)
        self._left.pop(key, None)

    def _run(
        self, key: str, source: str, echo: Callable[[str], object], also: Iterable[str] = ()
    ) -> Result:
        filename, outputs = f"<cell {_hash(key, source)}>", Outputs(echo)
        seen = self.chapter.seen_by(key)
        try:
            with outputs.capturing(filename):
                steps = compiled(source, filename)
            text = "\n".join([*also, source])
            with Outputs().capturing(filename):
                names = names_in(text, lambda name: seen[name].looks_up if name in seen else ())
        except (SyntaxError, ValueError, RecursionError) as error:
            return self._failed(error, key, filename, outputs)
        given = self._originals({name: seen[name] for name in sorted(names.reads & seen.keys())})
        seen = self.chapter.seen_by(key)  # A repeated run may have changed its marks.
        try:
            self._space.packer.sources.append(source)
            self._space.enter(given, names.reads, seen, outputs.display)
            try:
                self._execute(steps, filename, outputs)
            except BaseException as error:
                # Only running shows that `eval("x")`, or a generator from above, reads a name.
                unseen = error.name if isinstance(error, NameError) else None
                if unseen not in seen.keys() - names.reads - names.binds:
                    return self._failed(error, key, filename, outputs)
                self._space.clear()
                return self._run(key, source, lambda text: None, [*also, str(unseen)])
            run = Run(source, marks(seen, names.reads), {}, _hash(outputs.pieces))
            self._keep(key, run, names, seen)
        finally:
            self._space.clear()
        return {"state": "done", "outputs": outputs.pieces, "error": None}

    def _execute(self, steps: tuple[CodeType, CodeType], filename: str, outputs: Outputs) -> None:
        self.tell(codeBegins=True)
        try:
            with outputs.capturing(filename):
                exec(steps[0], self._space.namespace)
                if (value := eval(steps[1], self._space.namespace)) is not None:
                    outputs.display(value)
        finally:
            self.tell(codeEnds=True)

    def _failed(self, error: BaseException, key: str, filename: str, outputs: Outputs) -> Result:
        absent = self.chapter.why_absent(key)
        words = errors.describe(error, filename, self._space.namespace, absent)
        return {"state": "failed", "outputs": outputs.pieces, "error": words}

    def _originals(self, bindings: dict[str, Binding]) -> dict[str, Any]:
        """The values as they were left, without those that cannot travel. They never change."""
        files = {file for one in bindings.values() for file in (one.entry or {}).get("files", ())}
        if missing := files - self.files.keys():
            raise Wanted(*sorted(missing))
        values = {}
        for name, (key, _, entry, _) in bindings.items():
            if entry is None and name in (left := self._left_by(key)):
                values[name] = left[name]
            elif entry and "needs" not in entry:
                values[name] = self._from_the_book(key, name, entry)
        return values

    def _from_the_book(self, key: str, name: str, entry: Entry) -> Any:
        if (key, name) not in self._unpacked:
            try:
                value = unpack(entry, self.files.__getitem__, self._space.namespace, self._shared)
            except Exception as error:
                raise CannotRun(
                    f"{name} could not be loaded ({error!r}). Reload the page, "
                    "and if that does not help, open the chapter as a notebook."
                ) from error
            self._unpacked[key, name] = value
        return self._unpacked[key, name]

    def _left_by(self, key: str) -> dict[str, Any]:
        """A run's values. If they were lost with a worker, it is repeated, and may go otherwise."""
        if key not in self._left:
            lost = self.chapter.runs[key]
            error = self._run(key, lost.source, lambda text: None)["error"]
            if error or self.chapter.runs[key].shown != lost.shown:
                self.chapter.runs[key].shown = None
            if error:
                raise CannotRun(
                    "Python has started afresh, and a cell above that you ran now ends in "
                    f"{error['name']}. It is marked as out of date: run it again, or reset it."
                )
        return self._left[key]

    def _keep(self, key: str, run: Run, names: Names, seen: dict[str, Binding]) -> None:
        space = self._space
        changed = space.changed()
        # As in the build, the first cell to read a setting binds it.
        first = {name for name in names.reads - seen.keys() if name[0] == "%"}
        values = space.bound(names.binds | first, changed)
        if in_place := [seen[name] for name in changed & seen.keys() if name[0] != "%"]:
            others = {n: one for n, one in seen.items() if n not in {*names.reads, *values}}
            aliases = space.changed_aliases(self._originals(self._may_share(others, in_place)))
            values |= aliases
            run.reads |= marks(seen, aliases)
        for name, value in values.items():
            mark, run.looks_up[name] = space.packer.survey(value)
            run.binds[name] = mark or uuid4().hex
        run.binds |= dict.fromkeys(space.deleted())
        if self.chapter.is_the_books(key, run):
            # The last digits may differ from the build's, which makes nothing out of date.
            book = self.chapter.bound_by(key, in_book=True)
            run.binds = {name: book[name].mark for name in book.keys() & run.binds.keys()}
            run.keeps_the_rest = True
        self._left[key], self.chapter.runs[key] = space.to_keep(values, changed), run

    def _may_share(self, others: dict[str, Binding], changed: list[Binding]) -> dict[str, Binding]:
        """Those in memory, and those that the build found to have a part in common."""
        parts = {part for one in changed for part in (one.entry or {}).get("holds", ())}
        return {
            name: one
            for name, one in others.items()
            if name[0] != "%"
            and (
                (one.key, name) in self._unpacked or parts & {*one.entry.get("holds", ())}
                if one.entry
                else one.key in self._left
            )
        }


def _hash(*data: object) -> str:
    return hashlib.sha256(ascii(data).encode()).hexdigest()[:12]
