"""Turning a notebook's values into the entries that `values.py` describes."""

import ast
import base64
import functools
import hashlib
import io
import linecache
import pickle
import sys
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from importlib import import_module
from itertools import count
from pathlib import Path
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np

from . import settings, values
from .libraries import needs_of
from .names import Names, names_in, names_inside
from .values import Entry

LARGEST_ARRAY = 12_000_000
TOO_LARGE = "more data than a page downloads"
NOT_DATA = "a value that only a running notebook holds"

_OWN_FILE, _IN_THE_INDEX = 50_000, 400
_PROTOCOL = 4
_FIXED = (int, float, complex, str, bytes, tuple, frozenset, range, slice, type(None), np.generic)
_OF_A_FUNCTION = ("__name__", "__qualname__", "__defaults__", "__kwdefaults__", "__dict__")


@dataclass
class _Found:
    """What was met in one value."""

    needs: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    files: dict[str, bytes] = field(default_factory=dict)
    holds: dict[str, Any] = field(default_factory=dict)
    opened: list[int] = field(default_factory=list)

    def uses(self, modules: Iterable[str]) -> None:
        self.needs |= needs_of(modules := list(modules))
        self.reads |= settings.used_by(modules)


class Packer:
    """Packs the values of `namespace`. `keep(file, content)` is given each file, uncompressed.

    `sources` are the cells that have run, in which a class's statement is looked for.
    """

    def __init__(self, namespace: dict[str, Any], keep: Callable[[str, bytes], None]) -> None:
        self.namespace, self.keep = namespace, keep
        self.sources: list[str] = []
        self._serials: dict[int, tuple[int, Any]] = {}
        self._count = count()

    def pack(self, value: Any) -> Entry:
        found = _Found()
        try:
            data = _Pickler(self, found).dumps(value)
        except Exception:  # An object's own `__reduce__` may raise anything.
            return {"needs": sorted(found.needs) or [NOT_DATA]}
        if found.needs:
            return {"needs": sorted(found.needs)}
        if len(data) > _IN_THE_INDEX:
            entry: Entry = {"file": _file(data, found)}
        else:
            entry = {"data": base64.b64encode(data).decode()}
        for file, content in found.files.items():
            self.keep(file, content)
        lists = {"files": found.files, "reads": found.reads, "holds": found.holds}
        return entry | {name: sorted(items) for name, items in lists.items() if items}

    def pack_import(self, statement: str, name: str) -> Entry:
        found = _Found()
        found.uses(names_in(statement).modules)
        if found.needs:
            return {"needs": sorted(found.needs)}
        entry = self.pack(_Call(values.imported, (statement, name)))
        return entry | ({"reads": sorted(found.reads)} if found.reads else {})

    def fingerprint(self, value: Any) -> str | None:
        """A hash that changes when `value` is changed in place, or None if it is not data."""
        return self.survey(value)[0]

    def survey(self, value: Any) -> tuple[str | None, list[str]]:
        """The fingerprint, and the globals and settings that `value` looks up when it is used."""
        try:
            data = _Fingerprinter(self, found := _Found()).dumps(value)
        except Exception:
            return None, []
        return hashlib.sha256(data).hexdigest()[:12], sorted(found.reads)

    def needs_in(self, names: Names) -> set[str]:
        """What code needs for its imports, and for the parts of modules that it names."""
        pairs = (path.partition(".") for path in names.paths)
        modules = ((self.namespace.get(name), rest) for name, _, rest in pairs)
        parts = [f"{m.__name__}.{rest}" for m, rest in modules if isinstance(m, ModuleType)]
        return needs_of([*names.modules, *parts])

    def serial(self, value: Any) -> int:
        if id(value) not in self._serials:
            self._serials[id(value)] = next(self._count), value
        return self._serials[id(value)][0]

    def is_known(self, value: Any) -> bool:
        return id(value) in self._serials

    def forget_all_but(self, entries: Iterable[Entry]) -> None:
        """Let go of the objects that none of `entries` holds, and note those that have a name."""
        held = {token.partition("-")[0] for entry in entries for token in entry.get("holds", ())}
        self._serials = {key: pair for key, pair in self._serials.items() if str(pair[0]) in held}
        sympy = sys.modules.get("sympy")
        fixed = (*_FIXED, ModuleType, *([sympy.Basic] if sympy else []))
        for name, value in self.namespace.items():
            is_code = isinstance(value, type | FunctionType) and value.__module__ != "__main__"
            if not (name.startswith("_") or isinstance(value, fixed) or is_code):
                self.serial(value)


@dataclass
class _Call:
    function: Callable[..., Any]
    args: tuple[Any, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.args


class _Pickler(pickle.Pickler):
    def __init__(self, packer: Packer, found: _Found) -> None:
        self.buffer, self.packer, self.found = io.BytesIO(), packer, found
        super().__init__(self.buffer, _PROTOCOL)

    def dumps(self, value: Any) -> bytes:
        self.dump(value)
        return self.buffer.getvalue()

    def persistent_id(self, value: Any) -> Any:
        """An array or a named object gets a token, by which its holders share it again."""
        if value is self.packer.namespace:
            return "namespace"
        if _is_plain_array(value):
            if self._is_view(value):
                return None
            if value.nbytes > LARGEST_ARRAY:
                self.found.needs.add(TOO_LARGE)
                return "nothing"
            return self._part("array", value, data := _saved(value), f"{zlib.crc32(data):x}")
        if not self.packer.is_known(value) or id(value) in self.found.opened:
            return None
        self.found.opened.append(id(value))
        data = _Pickler(self.packer, self.found).dumps(value)
        self.found.opened.pop()
        return self._part("object", value, data, self.packer.fingerprint(value))

    def _part(self, kind: str, value: Any, data: bytes, version: str | None) -> tuple[Any, ...]:
        token = f"{self.packer.serial(value)}-{version}"
        self.found.holds[token] = value
        return kind, token, _file(data, self.found) if len(data) > _OWN_FILE else data

    def _is_view(self, value: np.ndarray) -> bool:
        base: Any = value.base
        if not (_is_plain_array(base) and self.packer.is_known(base) and value.size):
            return False
        return base.dtype == value.dtype and base.flags.forc and base.nbytes <= LARGEST_ARRAY

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            self.found.uses([value.__name__])
            return import_module, (value.__name__,)
        if isinstance(value, FunctionType) and value.__globals__ is self.packer.namespace:
            return self._function(value)
        if isinstance(value, type) and value.__module__ == "__main__":
            return self._class(value)
        is_code = isinstance(value, type | FunctionType | BuiltinFunctionType)
        module = (value if is_code else type(value)).__module__ or "builtins"
        if isinstance(value, np.ufunc) and getattr(np, value.__name__, None) is not value:
            module = "scipy"
        if module != "__main__" and needs_of([module]):
            if (
                isinstance(value, tuple)
                and hasattr(value, "_asdict")
                and not hasattr(value, "__dict__")
            ):
                return values.named_tuple, (type(value).__name__, value._asdict())
            self.found.uses([module])
            return self._foreign()
        self.found.reads |= settings.used_by([module])
        return self._data(value)

    def _foreign(self) -> Any:
        return str, ()

    def _data(self, value: Any) -> Any:
        if _is_plain_array(value):
            start = value.ctypes.data - value.base.ctypes.data
            offset, *strides = (step // value.itemsize for step in (start, *value.strides))
            return values.view, (value.base, value.shape, offset, strides)
        if isinstance(value, np.generic):
            return values.scalar, (_saved(value),)
        if isinstance(value, np.finfo):
            return np.finfo, (value.dtype.name,)
        # To name `np.random` would import it, which takes a browser a tenth of a second.
        if "numpy.random" in sys.modules and isinstance(value, np.random.Generator):
            bits: Any = value.bit_generator
            return values.generator, (bits.state, bits.seed_seq.state)
        if isinstance(value, functools._lru_cache_wrapper):
            return functools.cache, (value.__wrapped__,)
        if isinstance(value, Path):
            self.found.needs.add(f"the file {value.name}")
            return self._foreign()
        if type(value).__module__ == "itertools":
            raise pickle.PicklingError("Python 3.14 no longer loads these")
        if type(value).__name__ == "mpf":
            return values.long_float, (tuple(map(int, value._mpf_)),)
        if _would_simplify(value):
            slots = [name for name in ("is_commutative", "_argset") if _is_slot(value, name)]
            state = getattr(value, "__dict__", {}) | {name: getattr(value, name) for name in slots}
            return values.expression, (type(value), value._args, state)
        return NotImplemented

    def _function(self, value: FunctionType) -> Any:
        code = value.__code__
        source = "".join(linecache.getlines(code.co_filename))
        place, node = _definition_of(value, source)
        cells = zip(code.co_freevars, value.__closure__ or (), strict=True)
        closure = {name: cell.cell_contents for name, cell in cells}
        self._looks_up(names_inside(node), closure)
        state = {name: getattr(value, name) for name in _OF_A_FUNCTION}, closure
        args = self.packer.namespace, source, place, list(closure)
        return values.function, args, state, None, None, values.fill_function

    def _class(self, value: type) -> Any:
        source, place, node = next(
            (source, place, node)
            for source in reversed(self.packer.sources)
            for place, node in enumerate(values.definitions(source))
            if isinstance(node, ast.ClassDef) and node.name == value.__qualname__
        )
        self._looks_up(names_inside(node), ())
        for method in ast.walk(node):
            if isinstance(method, ast.FunctionDef):
                method.body = [ast.Pass()]
        namespace = self.packer.namespace
        wanted = (names_in(ast.unparse(node)).reads & namespace.keys()) - {node.name}
        return values.class_, (namespace, source, place, {n: namespace[n] for n in sorted(wanted)})

    def _looks_up(self, names: Names, own: Iterable[str]) -> None:
        self.found.reads |= names.reads - set(own)
        self.found.needs |= self.packer.needs_in(Names(modules=names.modules))


class _Fingerprinter(_Pickler):
    """Leaves out what differs between two packings of an unchanged value, also in a browser."""

    def persistent_id(self, value: Any) -> Any:
        if _is_plain_array(value):
            value = value.astype(np.int64) if value.dtype == np.int32 else value
            content = np.ascontiguousarray(value).reshape(-1).view(np.uint8)
            return f"{value.dtype} {value.shape} {zlib.crc32(content.data)}"
        if isinstance(value, getattr(sys.modules.get("sympy"), "Basic", ())):
            return _written(value)
        return "namespace" if value is self.packer.namespace else None

    def _function(self, value: FunctionType) -> Any:
        """Its own code counts, and not the rest of its cell."""
        make, (_, source, place, _), *rest = super()._function(value)
        return make, (ast.unparse(values.definitions(source)[place]),), *rest

    def _foreign(self) -> Any:
        raise pickle.PicklingError


def _written(expr: Any) -> str:
    """A SymPy object as text. Its hash would not do: that of x - 1 is that of x - 2."""
    if not (args := getattr(expr, "args", ())):
        assumed = getattr(expr, "_assumptions_orig", "")
        return f"{type(expr).__name__} {getattr(expr, 'name', expr)} {assumed}"
    return f"{type(expr).__name__}({', '.join(map(_written, args))})"


def _file(content: bytes, found: _Found) -> str:
    name = f"{hashlib.sha256(content).hexdigest()[:20]}.bin"
    found.files[name] = content
    return name


def _is_plain_array(value: Any) -> bool:
    return type(value) is np.ndarray and not value.dtype.hasobject


def _saved(value: Any) -> bytes:
    np.save(buffer := io.BytesIO(), value, allow_pickle=False)
    return buffer.getvalue()


def _would_simplify(value: Any) -> bool:
    if not (sp := sys.modules.get("sympy")):
        return False
    kinds = (sp.Add, sp.Mul, sp.Pow, sp.core.function.Application, sp.Rel, sp.Derivative)
    return isinstance(value, (*kinds, sp.Sum, sp.Product, sp.Integral))


def _is_slot(value: Any, name: str) -> bool:
    return type(getattr(type(value), name, None)).__name__ == "member_descriptor" and hasattr(
        value, name
    )


def _definition_of(function: FunctionType, source: str) -> tuple[int, Any]:
    """The function's place among the definitions in `source`, and its node."""
    code = function.__code__
    spans = [(a, c, b, d) for a, b, c, d in code.co_positions() if a and (c or d)]
    return [
        (place, node)
        for place, node in enumerate(values.definitions(source))
        if getattr(node, "name", "<lambda>") == code.co_name
        and min(n.lineno for n in (node, *getattr(node, "decorator_list", ())))
        == code.co_firstlineno
        and (not isinstance(node, ast.Lambda) or _is_at(node.body, spans))
    ][-1]


def _is_at(body: ast.expr, spans: list[tuple[Any, ...]]) -> bool:
    """Whether some instructions lie in a lambda's `body`, and none but a return lies outside."""
    start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    inside = [start <= span[:2] and span[2:] <= end for span in spans]
    return any(inside) and all(inside[:-1])
