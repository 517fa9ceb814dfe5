"""A chapter's values as bytes that load in the browser, whatever Python and NumPy made them.

The site has an index for each chapter, `_static/cells/<docname>.json`::

    {"cells": [CELL, ...],          one for each code cell, in order
     "folder": "03.values/"}        where the files lie, from the index's address

    CELL = {"key": "267a3e44", "number": 5, "source": "...",
            "private": false,       true for an answer, a solution, or an exercise (with no source)
            "needs": ["SciPy"],     empty if it runs
            "reads": [NAME, ...],   from the cells above, also through the functions that it calls
            "binds": {NAME: ENTRY}} also what it changed in place, and every alias of that

    ENTRY = {"data": BASE64} or {"file": FILE}, a pickle for `unpack`, with any of
                "files": [FILE],    all that `unpack` will read: fetch these first
                "reads": [NAME],    the globals and settings that it looks up when it is used
                "mark": HASH,       the same for an equal value, also in the browser
                "holds": [TOKEN]    its mutable parts. Entries with a token in common are aliases
            or {"needs": ["scikit-learn"]}, if it cannot travel, to follow "`model` needs"
            or {"deleted": true}

A NAME that starts with `%` is one of the `settings`. A FILE is gzip, and is named by its content.
Arrays travel in NumPy's own format, imported names as imports, and the chapter's functions and
classes as their source. `packing.py` writes what this module reads.
"""

import ast
import base64
import gzip
import io
import linecache
import pickle
import zlib
from collections import namedtuple
from collections.abc import Callable
from types import CellType, CodeType, FunctionType
from typing import Any

import numpy as np

Entry = dict[str, Any]


def unpack(
    entry: Entry, read: Callable[[str], bytes], namespace: dict[str, Any], shared: dict[str, Any]
) -> Any:
    """A new copy of a value. `read(file)` gives a file's bytes as they were fetched.

    Its functions take `namespace` as their globals. Values that are unpacked with one `shared`,
    which starts empty, are aliases and views of each other as they were in the notebook.
    """

    def content(part: bytes | str) -> bytes:
        return part if isinstance(part, bytes) else gzip.decompress(read(part))

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, reference: Any) -> Any:
            if reference == "namespace":
                return namespace
            kind, token, part = reference
            if token not in shared:
                shared[token] = (array if kind == "array" else load)(content(part))
            return shared[token]

    def load(data: bytes) -> Any:
        return Unpickler(io.BytesIO(data)).load()

    return load(content(entry.get("file") or base64.b64decode(entry["data"])))


def array(data: bytes) -> np.ndarray:
    """Whole numbers take this NumPy's default type if they fit, as `np.bincount` requires."""
    loaded = np.load(io.BytesIO(data))
    if loaded.dtype == np.int64 and np.array_equal(narrow := loaded.astype(int), loaded):
        return narrow
    return loaded


def scalar(data: bytes) -> Any:
    return array(data)[()]


def view(base: np.ndarray, shape: tuple[int, ...], offset: int, strides: list[int]) -> np.ndarray:
    """`offset` and `strides` count items, whose size may have changed."""
    size = base.itemsize
    return np.ndarray(
        shape, base.dtype, base.ravel("K"), offset * size, [s * size for s in strides]
    )


def generator(state: dict[str, Any], seed: dict[str, Any]) -> np.random.Generator:
    bits = getattr(np.random, state["bit_generator"])(np.random.SeedSequence(**seed))
    bits.state = state
    return np.random.Generator(bits)


def imported(statement: str, name: str) -> Any:
    exec(statement, found := dict[str, Any]())
    return found[name]


def expression(kind: type, args: tuple[Any, ...], state: dict[str, Any]) -> Any:
    """A SymPy expression as it was written, which its constructor would simplify."""
    from sympy import Basic

    made = Basic.__new__(kind, *args)
    for name, value in state.items():
        setattr(made, name, value)
    return made


def long_float(parts: tuple[int, ...]) -> Any:
    """An mpmath number. One from a context of its own has a class that pickle cannot find."""
    return imported("from mpmath import mp", "mp").make_mpf(parts)


def named_tuple(name: str, fields: dict[str, Any]) -> Any:
    return namedtuple(name, fields)(**fields)


def function(namespace: dict[str, Any], source: str, place: int, free: list[str]) -> FunctionType:
    """The function that is `definitions(source)[place]`, with empty cells for its `free` names."""
    node: Any = definitions(source)[place]
    node.decorator_list, node.args.defaults = [], []
    node.args.kw_defaults = [None] * len(node.args.kwonlyargs)
    name = getattr(node, "name", "<lambda>")
    own = "pass" if name in (*free, "<lambda>") else f"global {name}"
    outer: Any = ast.parse(f"def _({', '.join(free)}): {own}")
    outer.body[0].body.append(ast.Expr(node) if isinstance(node, ast.Lambda) else node)
    code = _compiled(ast.fix_missing_locations(outer), source)
    for wanted in ("_", name):
        code = next(c for c in code.co_consts if isinstance(c, CodeType) and c.co_name == wanted)
    return FunctionType(code, namespace, closure=tuple(CellType() for _ in code.co_freevars))


def fill_function(made: FunctionType, state: tuple[dict[str, Any], dict[str, Any]]) -> None:
    attributes, closure = state
    for name, value in attributes.items():
        setattr(made, name, value)
    for name, cell in zip(made.__code__.co_freevars, made.__closure__ or (), strict=True):
        cell.cell_contents = closure[name]


def class_(namespace: dict[str, Any], source: str, place: int, used: dict[str, Any]) -> type:
    """The class that is `definitions(source)[place]`. Its statement needs the values `used`."""
    node: Any = definitions(source)[place]
    before = dict(namespace)
    try:
        namespace.update(used, __name__="__main__")
        exec(_compiled(ast.Module([node], []), source), namespace)
        return namespace[node.name]
    finally:
        namespace.clear()
        namespace.update(before)


def definitions(source: str) -> list[Any]:
    kinds = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda
    found = [node for node in ast.walk(ast.parse(source)) if isinstance(node, kinds)]
    return sorted(found, key=lambda node: (node.lineno, node.col_offset))


def _compiled(module: ast.Module, source: str) -> CodeType:
    file = f"<book {zlib.crc32(source.encode()):08x}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    return compile(module, file, "exec")
