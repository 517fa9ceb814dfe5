"""The namespace in which a cell runs, on copies of its values, and what the cell did to it."""

import ast
import builtins
import linecache
from collections.abc import Callable, Iterable
from types import CodeType
from typing import Any

from . import settings
from .copies import Copier
from .errors import no_input
from .packing import Packer


def compiled(source: str, filename: str) -> tuple[CodeType, CodeType]:
    """A cell's statements, and the expression to show: its last, unless a semicolon follows."""
    linecache.cache[filename] = len(source), None, [f"{x}\n" for x in source.split("\n")], filename
    tree, shown = ast.parse(source, filename), ast.parse("None", mode="eval")
    if tree.body and isinstance(last := tree.body[-1], ast.Expr):
        line = linecache.getline(filename, last.end_lineno or 0).encode()
        if not line[last.end_col_offset :].lstrip().startswith(b";"):
            shown.body, tree.body = last.value, tree.body[:-1]
    return compile(tree, filename, "exec"), compile(shown, filename, "eval")


class Workspace:
    """Every function has `namespace` as its globals, so it sees the names of the calling cell."""

    def __init__(self) -> None:
        self.namespace: dict[str, Any] = {}
        self.packer = Packer(self.namespace, lambda file, content: None)
        # A function keeps the dictionary of built-ins that it was made with.
        self._builtins = vars(builtins) | {"input": no_input, "dir": self._dir}
        self._defaults: dict[str, Any] = {}
        self.clear()

    def clear(self) -> None:
        self.namespace.clear()
        self.namespace.update(__name__="__main__", __builtins__=self._builtins)
        self._copier = self._new_copier([], copies_arrays=True)
        self._given: dict[str, tuple[Any, Any, str | None]] = {}
        self._known: Iterable[str] = ()

    def _new_copier(self, known: list[tuple[Any, Any]], *, copies_arrays: bool) -> Copier:
        return Copier([(self.namespace, self.namespace), *known], copies_arrays=copies_arrays)

    def _dir(self, *value: object) -> list[str]:
        names = {*self._known, *self.namespace}
        return dir(*value) if value else sorted(name for name in names if name[0] not in "%_")

    def enter(
        self,
        originals: dict[str, Any],
        reads: Iterable[str],
        known: Iterable[str],
        display: Callable[..., None],
    ) -> None:
        """Give a cell copies of `originals`, and the settings among its `reads`."""
        self._known, self._builtins["display"] = known, display
        for name in filter(_is_setting, reads):
            default = self._defaults.setdefault(name, settings.get(name))
            originals = {name: default} | originals
        for name, original in originals.items():
            if _is_setting(name):
                settings.put(name, original)
            else:
                self.namespace[name] = self._copier.copy(original)
            value = settings.get(name) if _is_setting(name) else self.namespace[name]
            self._given[name] = original, value, self.packer.fingerprint(value)

    def changed(self) -> set[str]:
        """The given names whose values have been changed in place."""
        return {
            name
            for name, (_, value, fingerprint) in self._given.items()
            if fingerprint
            != self.packer.fingerprint(settings.get(name) if _is_setting(name) else value)
        }

    def changed_aliases(self, originals: dict[str, Any]) -> dict[str, Any]:
        """The new values of those `originals` that share a part with what the cell changed."""
        copies = {name: self._copier.copy(original) for name, original in originals.items()}
        mark = self.packer.fingerprint
        return {name: copy for name, copy in copies.items() if mark(copy) != mark(originals[name])}

    def bound(self, assigned: set[str], changed: set[str]) -> dict[str, Any]:
        now = {name: settings.get(name) for name in filter(_is_setting, assigned | changed)}
        return now | {
            name: value
            for name, value in self.namespace.items()
            if not name.startswith("__")
            and (
                name in assigned | changed
                or name not in self._given
                or self._given[name][1] is not value
            )
        }

    def deleted(self) -> set[str]:
        return {
            name for name in self._given if name not in self.namespace and not _is_setting(name)
        }

    def to_keep(self, values: dict[str, Any], changed: set[str]) -> dict[str, Any]:
        """`values`, holding the original of each unchanged copy, so that they stay its aliases."""
        pairs = [(copy, old) for name, (old, copy, _) in self._given.items() if name not in changed]
        copier = self._new_copier(pairs, copies_arrays=False)
        return {name: copier.copy(value) for name, value in values.items()}


def _is_setting(name: str) -> bool:
    return name.startswith("%")
