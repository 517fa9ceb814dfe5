"""Runs in a chapter's kernel, and notes after each cell what it read, bound and needed.

Each cell adds a line of JSON to `LOG`, and its values go into files beside it. The work is done
between cells and prints nothing, so no output or timing changes.
"""

import gzip
import io
import json
import os
import re
import sys
import time
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from simplexbook._cells import settings
from simplexbook._cells.libraries import needs_of
from simplexbook._cells.names import Names, names_in

from .privacy import CONNECTIONS, PRIVATE, own_modules, takes_private_data

LOG = "cells.jsonl"
UNRECORDED = "a notebook, since the build could not record it"

_MOST_BYTES = 400_000_000
_OF_CODE = (".py", ".pyc", ".nbi", ".nbc")
_OF_IPYTHON = {"get_ipython", "In", "Out"}


class _Bound(NamedTuple):
    value: Any
    fingerprint: str | None
    entry: dict[str, Any]


def starter(folder: Path) -> str:
    """Code that starts a recorder in a kernel, and leaves no name behind."""
    module = f"__import__('importlib').import_module({__name__!r})"
    return f"{module}.Recorder(get_ipython(), {str(folder)!r}) and None"


class Recorder:
    def __init__(self, shell: Any, folder: str) -> None:
        self.shell, self.folder, self.home = shell, Path(folder), Path.cwd()
        self.namespace: dict[str, Any] = shell.user_ns
        self.bound: dict[str, _Bound] = {}
        self.packer: Any = None
        self.opened: list[tuple[str, int]] = []
        self.modules: set[str] = set()
        self.own_code = ""
        self.depth, self.start, self.is_private = 0, 0.0, False
        shell.events.register("pre_run_cell", self._before)
        shell.events.register("post_run_cell", self._after)
        sys.addaudithook(self._audit)

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and self.depth and isinstance(args[0], str | os.PathLike):
            self.opened.append((str(args[0]), args[2]))
        self.is_private |= event in CONNECTIONS

    def _before(self, _: Any) -> None:
        # A magic such as %%capture runs a cell within the cell.
        self.depth += 1
        if self.depth == 1:
            self.opened, self.modules, self.start = [], set(sys.modules), time.process_time()
            self.is_private = False

    def _after(self, result: Any) -> None:
        self.depth = max(self.depth - 1, 0)
        if self.depth or result is None:
            return
        source, seconds = result.info.raw_cell, time.process_time() - self.start
        record = {"needs": [UNRECORDED], "reads": [], "binds": {}}
        with suppress(Exception), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            record = self._record(source)
        with suppress(OSError), (self.folder / LOG).open("a", encoding="ascii") as log:
            run = {"source": source, "seconds": seconds, "succeeded": result.success}
            print(json.dumps(run | record), file=log)

    def _record(self, source: str) -> dict[str, Any]:
        # NumPy is not imported before the first cell, which may set its environment.
        from simplexbook._cells.packing import Packer

        self.packer = self.packer or Packer(self.namespace, self._keep)
        python = self.shell.transform_cell(source)
        self.packer.sources.append(python)
        names = names_in(python, lambda name: self._entry(name).get("reads", ()))
        reads = sorted(names.reads & self.bound.keys())
        needs = self.packer.needs_in(names) | self._needs_from_outside(python)
        # A module may be imported by its name in quotes, as `importlib.resources.files` does.
        quoted = re.findall(r"""\(\s*["']([\w.]+)["']""", python)
        needs |= needs_of(sys.modules.keys() - self.modules & set(quoted))
        # The page has a `display` of its own.
        needs.update(*(self._entry(name).get("needs", ()) for name in reads if name != "display"))
        needs |= {"IPython"} if names.reads & _OF_IPYTHON - self.bound.keys() else set()
        self.is_private = PRIVATE in needs
        used = [self.bound[name].value for name in reads]
        binds = self._bind(names)
        used += [self.bound[name].value for name in binds if name in self.bound]
        arrays = {id(a): a.nbytes for a in used if type(a) is sys.modules["numpy"].ndarray}
        if not needs and sum(arrays.values()) > _MOST_BYTES:
            needs.add("more memory than a page has")
        return {"needs": sorted(needs), "reads": reads, "binds": binds}

    def _entry(self, name: str) -> dict[str, Any]:
        return self.bound[name].entry if name in self.bound else {}

    def _bind(self, names: Names) -> dict[str, Any]:
        """Pack each name that the cell bound, or whose value it changed."""
        hidden = self.shell.user_ns_hidden
        now = {
            name: value
            for name, value in self.namespace.items()
            if not (name in hidden and (hidden[name] is value or name.startswith("_")))
            and (not name.startswith("_") or name in names.binds or name in self.bound)
        }
        now |= {name: settings.get(name) for name in names.reads if name.startswith("%")}
        changed = {name for name in now if self._is_new(name, now[name], names)}
        if any(map(self._was_changed, names.reads & self.bound.keys())):
            changed |= set(filter(self._was_changed, self.bound.keys() & now.keys()))
        gone = [name for name in self.bound if name not in now and not name.startswith("%")]
        for name in (*gone, *changed):
            self.bound.pop(name, None)
        self.packer.forget_all_but(bound.entry for bound in self.bound.values())
        for name in sorted(changed):
            self.bound[name] = self._packed(name, now[name], names)
        entries = {name: self.bound[name].entry for name in sorted(changed)}
        return entries | {name: {"deleted": True} for name in gone}

    def _is_new(self, name: str, value: Any, names: Names) -> bool:
        if name not in self.bound:
            return True
        old = self.bound[name]
        if name.startswith("%"):
            return self.packer.fingerprint(value) != old.fingerprint
        # The change of a DataFrame or an estimator cannot be seen, so the code's look decides.
        is_opaque = old.fingerprint is None and not isinstance(value, ModuleType)
        return (
            value is not old.value or name in names.binds or (is_opaque and name in names.changes)
        )

    def _was_changed(self, name: str) -> bool:
        value, fingerprint, _ = self.bound[name]
        return bool(fingerprint) and self.packer.fingerprint(value) != fingerprint

    def _packed(self, name: str, value: Any, names: Names) -> _Bound:
        fingerprint = self.packer.fingerprint(value)
        mark = {"mark": fingerprint} if fingerprint else {}
        if name in names.imports and not (self.is_private and needs_of(names.modules)):
            return _Bound(value, "", self.packer.pack_import(names.imports[name], name) | mark)
        if self.is_private and not name.startswith("%"):
            return _Bound(value, fingerprint, {"needs": [PRIVATE]})
        return _Bound(value, fingerprint, self.packer.pack(value) | mark)

    def _keep(self, file: str, content: bytes) -> None:
        if not (self.folder / file).exists():
            (self.folder / file).write_bytes(gzip.compress(content, compresslevel=3, mtime=0))

    def _needs_from_outside(self, python: str) -> set[str]:
        """Private data, or the files in the chapter's folder or named by it. Not a library's."""
        modules = own_modules(sys.modules.keys() - self.modules)
        self.is_private |= not all(path.is_relative_to(self.home) for path in modules)
        self.own_code += "".join(path.read_text("utf-8", "replace") for path in modules)
        written, read, sources = set(), [], "\n".join([*self.packer.sources, self.own_code])
        python += self.own_code * bool(modules)
        for name, flags in self.opened:
            if flags & (os.O_WRONLY | os.O_RDWR):
                written.add(self.home / name)
            elif self.home / name not in written and not name.endswith(_OF_CODE):
                read.append(name)
        if self.is_private or takes_private_data(python, read, self.home, sources):
            return {PRIVATE}
        named = [path for name in read if (path := self.home / name).name in sources]
        return {f"the file {path.name}" for path in named if path.suffix and path.is_file()}
