"""Call a kernel: make its input contiguous, allocate its output, and split both into chunks."""

import math
from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np

from simplexbook._numerics.kernels.threads import add_up

Kernel = Callable[..., float]
# Raises if an array holds an invalid value. Otherwise it returns an equivalent array that the
# kernel accepts: for example, logits (+inf, 3) become (0, -inf).
Check = Callable[[np.ndarray], np.ndarray]

CHUNK = 2**18  # entries that a thread takes at a time
LARGE = 2**18  # entries; from here on it pays to compile a kernel for one K
SHORT_ROW = 480  # bytes; a longer row gains little or nothing from the transposed layout


def width(array: np.ndarray, extra_columns: int = 0) -> tuple[int, ...]:
    """A tuple of K zeros for a large array of short rows, and otherwise (). See `simd.band`."""
    K = array.shape[-1] + extra_columns
    return (0,) * K if array.size >= LARGE and 2 <= K <= SHORT_ROW // array.itemsize else ()


def rows(array: np.ndarray) -> np.ndarray:
    """An (n, K) matrix of the rows along the last axis."""
    return array if array.ndim == 2 else array.reshape(math.prod(array.shape[:-1]), array.shape[-1])


def order_of(array: np.ndarray) -> Literal["C", "F"]:
    """The order in which to walk the entries. A pandas frame lies in Fortran's, by columns."""
    return "F" if array.ndim > 1 and array.flags.fnc else "C"


def run(
    kernel: Kernel,
    inputs: Sequence[np.ndarray],
    outputs: Sequence[np.ndarray],
    *arguments: Any,
    dtypes: Sequence[Any] = (None, None),
) -> float:
    """The sum of the kernel's results over chunks of rows. Inputs are cast to `dtypes`.

    A tuple among the arguments is the kernel's `width`.
    """
    first, out = inputs[0], outputs[0]
    if first.size <= CHUNK and out.size <= CHUNK:
        return kernel(*map(contiguous, inputs, dtypes), *outputs, *arguments)
    step = max(1, CHUNK * len(first) // max(first.size, out.size))
    short = any(isinstance(argument, tuple) and argument for argument in arguments)

    def work(start: int) -> float:
        chunk = slice(start, start + step)
        parts = map(_readable if short else contiguous, [array[chunk] for array in inputs], dtypes)
        return kernel(*parts, *[array[chunk] for array in outputs], *arguments)

    return add_up(work, range(0, len(first), step))


def map_entries(kernel: Kernel, array: np.ndarray, check: Check) -> np.ndarray:
    """Apply an elementwise kernel. If it returns NaN, `check` raises the error."""
    order = order_of(array)
    out = np.empty(array.shape, array.dtype, order)
    if math.isnan(run(kernel, [array.reshape(-1, order=order)], [out.ravel(order)])):
        check(array)
    return out[()]


def map_rows(
    kernel: Kernel, array: np.ndarray, check: Check, *arguments: Any, extra_columns: int = 0
) -> np.ndarray:
    """Apply a row-wise kernel. If it returns NaN, `check` raises or gives an input to retry."""
    shape = (*array.shape[:-1], array.shape[-1] + extra_columns) if extra_columns else array.shape
    out = np.empty(shape, array.dtype)
    if math.isnan(run(kernel, [rows(array)], [rows(out)], *arguments)):
        run(kernel, [rows(check(array))], [rows(out)], *arguments)
    return out


def contiguous(array: np.ndarray, dtype: Any = None) -> np.ndarray:
    """Contiguous, aligned and read-only, so that one compiled kernel serves every input."""
    array = np.ascontiguousarray(array, dtype)
    view = array.view() if array.flags.aligned else array.copy()
    view.setflags(write=False)
    return view


def _readable(chunk: np.ndarray, dtype: Any) -> np.ndarray:
    """Like `contiguous`, for short rows. Contiguous columns serve too, and are not copied."""
    by_columns = chunk.ndim == 2 and chunk.strides[0] == chunk.itemsize and chunk.flags.aligned
    if not by_columns or (dtype is not None and chunk.dtype != dtype):
        return contiguous(chunk, dtype)
    chunk.setflags(write=False)
    return chunk
