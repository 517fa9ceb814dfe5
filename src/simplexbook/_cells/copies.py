"""Copies of a notebook's values, so that a run cannot change what an earlier run left.

`copy.deepcopy` would simplify SymPy's expressions, and part a view from its array.
"""

import io
import pickle
import sys
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

_PICKLE_KNOWS = {type(None), bool, int, float, str, bytes, tuple, list, dict, set, frozenset}


class Copier(pickle.Pickler):
    """What is shared among the values that one copier copies is shared among their copies.

    `known` has pairs of an object and what stands for it. What cannot be copied, such as a function
    or a generator, stands for itself. So does an array, unless `copies_arrays`.
    """

    def __init__(self, known: list[tuple[Any, Any]], *, copies_arrays: bool) -> None:
        self._buffer, self._copies_arrays = io.BytesIO(), copies_arrays
        self._known = {id(pair[0]): pair for pair in known}
        self._reader = _Reader(self._buffer, self._known)
        super().__init__(self._buffer)

    def copy(self, value: Any) -> Any:
        start = self._buffer.seek(0, io.SEEK_END)
        try:
            self.dump(value)
            self._buffer.seek(start)
            return self._reader.load()
        except Exception:  # An object's own `__reduce__` or `__setstate__` may raise anything.
            self.memo, self._reader = {}, _Reader(self._buffer, self._known)
            return value

    def persistent_id(self, value: Any) -> int | None:
        if id(value) not in self._known:
            if type(value) is np.ndarray and not value.dtype.hasobject:
                self._known[id(value)] = value, self._array(value)
            elif type(value) not in _PICKLE_KNOWS and _stands_for_itself(value):
                self._known[id(value)] = value, value
        return id(value) if id(value) in self._known else None

    def _array(self, value: np.ndarray) -> np.ndarray:
        base = value.base
        if type(base) is np.ndarray and base.flags.forc and value.size and self.persistent_id(base):
            memory, offset = (
                self._known[id(base)][1].ravel("K"),
                value.ctypes.data - base.ctypes.data,
            )
            made = np.ndarray(value.shape, value.dtype, memory, offset, value.strides)
        else:
            made = value.copy("K") if self._copies_arrays else value
        if not value.flags.writeable:
            made.flags.writeable = False
        return made


class _Reader(pickle.Unpickler):
    def __init__(self, buffer: io.BytesIO, known: dict[int, tuple[Any, Any]]) -> None:
        super().__init__(buffer)
        self._known = known

    def persistent_load(self, key: int) -> Any:
        return self._known[key][1]


def _stands_for_itself(value: Any) -> bool:
    expression = getattr(sys.modules.get("sympy"), "Basic", ())
    if isinstance(value, (ModuleType, FunctionType, type, expression)):
        return True
    try:
        return isinstance(value.__reduce_ex__(pickle.DEFAULT_PROTOCOL), str)
    except Exception:
        return True
