"""A band: some rows of an array, as a list of SIMD vectors. It has two layouts.

    one long row                         sixteen short rows
    band[0] = z₀ z₁ … z₁₅                band[0] = z₀ of each row
    band[1] = z₁₆ z₁₇ … z₃₁              band[1] = z₁ of each row
    and so on, then padding              and so on, to band[K − 1]

The second layout wastes no lanes, but needs K at compile time. A kernel's `width` gives it, as a
tuple of K zeros, since a tuple's length is part of its type. An empty tuple chooses the first.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.core.cgutils import (
    alloca_once,
    bool_t,
    create_struct_proxy,
    for_range,
    intp_t,
    raw_memcpy,
)
from numba.extending import models, register_model

from simplexbook._numerics.kernels.simd import memory
from simplexbook._numerics.kernels.simd.extend import (
    LANES,
    Emit,
    LanesType,
    as_vector,
    compiles_to,
    shuffle,
)

Width = tuple[int, ...]

# How many entries ahead of the arithmetic `prefetch` reaches.
PREFETCH_DISTANCE = 1024


class Band(list):
    """The pure-Python band, used when the JIT is off."""

    def __init__(self, rows: np.ndarray, width: Width, padding: float, skip: int) -> None:
        self.rows, self.dtype, self.short, self.skip = rows, rows.dtype, bool(width), skip
        shape = (LANES, len(width)) if width else (1, -(-(rows.shape[1] + skip) // LANES) * LANES)
        padded = np.full(shape, padding, rows.dtype)
        padded[: len(rows), skip : skip + rows.shape[1]], padded[len(rows) :] = rows, 1
        super().__init__(padded.T.copy() if width else padded.reshape(-1, LANES))


class _BandType(types.Type):
    """Numba's type for a band. A `direct` band is a long row, accessed in the array itself.

    Any other band keeps a copy of its vectors in `slots`.
    """

    def __init__(self, dtype: Any, width: int, skip: int, direct: bool) -> None:
        self.dtype, self.width, self.skip, self.direct = dtype, width, skip, direct
        super().__init__(f"Band({dtype}, {width}, {skip}, {direct})")


@register_model(_BandType)
class _BandModel(models.StructModel):
    def __init__(self, manager: Any, kind: _BandType) -> None:
        lanes = LanesType(kind.dtype)
        own = [("slots", types.CPointer(lanes)), ("owner", types.MemInfoPointer(types.byte))]
        source = [("data", types.CPointer(kind.dtype)), ("padding", lanes)]
        sizes = [("size", types.intp), ("room", types.intp)]  # entries left: in row, in array
        super().__init__(manager, kind, own + source + sizes)


def _empty_band(context: Any, builder: Any, kind: _BandType) -> Any:
    """Short rows go on the stack, from where LLVM can move them into registers."""
    band = create_struct_proxy(kind)(context, builder)
    if kind.width:
        band.slots = alloca_once(builder, band.padding.type, kind.width)
    return band


def _scratch(context: Any, builder: Any, signature: Any, K: Any, *_: Any) -> Any:
    kind = signature.return_type
    band = _empty_band(context, builder, kind)
    band.size = K
    if not kind.width:
        each = context.get_abi_sizeof(band.padding.type)
        total = builder.mul(_length(builder, kind, band), intp_t(each))
        band.owner = context.nrt.meminfo_alloc_aligned(builder, total, each)
        band.slots = builder.bitcast(context.nrt.meminfo_data(builder, band.owner), band.slots.type)
    return band._getvalue()


@compiles_to(_scratch, lambda _, dtype, width: _BandType(dtype.dtype, len(width), 0, False))
def scratch(K: int, dtype: Any, width: Width) -> Band:
    """Working space for rows of K entries."""
    return Band(np.zeros((1, K), dtype), width, 0, 0)


def _type_of_window(array: Any, _: Any, width: Any, __: Any = None, skip: Any = None) -> _BandType:
    return _BandType(array.dtype, len(width), skip.literal_value if skip else 0, len(width) == 0)


def _window(context: Any, builder: Any, signature: Any, array: Any, i: Any, *rest: Any) -> Any:
    kind, array_type = signature.return_type, signature.args[0]
    array = context.make_array(array_type)(context, builder, array)
    band = _empty_band(context, builder, kind)
    K = builder.extract_value(array.shape, array_type.ndim - 1)
    before = builder.mul(i, K)
    # An unused output is empty, and `prefetch` is slow far outside an array.
    before = builder.select(builder.icmp_signed("<", before, array.nitems), before, array.nitems)
    band.data, band.size = builder.gep(array.data, [before]), K
    band.room = builder.sub(array.nitems, before)
    if rest[1:]:
        band.padding = as_vector(context, builder, rest[1], signature.args[3], kind.dtype)
    if kind.width and not array_type.mutable:
        if kind.skip:
            builder.store(band.padding, band.slots)
        if array_type.layout == "C":
            _read_short_rows(builder, kind, band)
        else:
            _read_columns(builder, kind, band, array, i)
    return band._getvalue()


def _read_columns(builder: Any, kind: _BandType, band: Any, array: Any, i: Any) -> None:
    """Read short rows from an array whose columns are contiguous, and so need no transposing."""
    n, itemsize = builder.extract_value(array.shape, 0), kind.dtype.bitwidth // 8
    stride = builder.sdiv(builder.extract_value(array.strides, 1), intp_t(itemsize))
    whole = builder.icmp_signed("<=", builder.add(i, intp_t(LANES)), n)
    with for_range(builder, intp_t(kind.width - kind.skip)) as loop:
        column = builder.gep(array.data, [builder.mul(loop.index, stride)])
        memory.prefetch(builder, column, builder.add(i, intp_t(4 * LANES)), itemsize)
        x = memory.load(builder, column, i, n, band.padding.type([1] * LANES), whole)
        builder.store(x, builder.gep(band.slots, [builder.add(loop.index, intp_t(kind.skip))]))


def _read_short_rows(builder: Any, kind: _BandType, band: Any) -> None:
    rows, spare, is_partial = _sixteen_rows(builder, kind, band)
    with builder.if_then(is_partial, likely=False):
        with for_range(builder, intp_t(LANES * (kind.width - kind.skip))) as loop:
            builder.store(spare.type.pointee(1), builder.gep(spare, [loop.index]))
        raw_memcpy(builder, spare, band.data, band.room, kind.dtype.bitwidth // 8)
    columns = builder.gep(band.slots, [intp_t(kind.skip)])
    memory.rows_to_columns(builder, rows, columns, kind.width - kind.skip)


def _sixteen_rows(builder: Any, kind: _BandType, band: Any) -> tuple[Any, Any, Any]:
    """(address of sixteen rows, spare buffer, whether fewer than sixteen rows are left).

    If fewer are left, the address is that of the spare buffer.
    """
    entries = intp_t(LANES * (kind.width - kind.skip))
    spare = alloca_once(builder, band.data.type.pointee, entries)
    is_partial = builder.icmp_signed("<", band.room, entries)
    return builder.select(is_partial, spare, band.data), spare, is_partial


@compiles_to(_window, _type_of_window)
def window(array: np.ndarray, i: int, width: Width, padding: float = 0, skip: int = 0) -> Band:
    """The band of a contiguous array that starts at row i. A flat array is one long row.

    Short rows can also be read from an array whose columns are contiguous.

    With `skip=1` the entries start at index 1, which aligns K − 1 coordinates with K parts. Short
    rows past the end of the array are filled with ones.

    Read only from a read-only array. Write rows, and their vectors, in increasing order, because a
    write may overwrite the start of the next. The band holds no reference to the array, so pass one
    of the kernel's arguments.
    """
    return Band(np.atleast_2d(array)[i : i + (LANES if width else 1)], width, padding, skip)


def _for_bands(emit: Emit, returns: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """`compiles_to` for `emit(builder, the band's type, the band, *values)`."""

    def unpack(context: Any, builder: Any, signature: Any, band: Any, *values: Any) -> Any:
        kind = signature.args[0]
        return emit(builder, kind, create_struct_proxy(kind)(context, builder, band), *values)

    return compiles_to(unpack, lambda kind, *_: returns(kind) if type(kind) is _BandType else None)


def _start(builder: Any, kind: _BandType, m: Any) -> Any:
    return builder.sub(builder.mul(m, intp_t(LANES), flags=["nsw"]), intp_t(kind.skip))


def _is_inner(builder: Any, kind: _BandType, band: Any, m: Any) -> Any:
    """Whether band[m] needs no padding, in a form that lets LLVM drop the test from a loop."""
    inner = builder.icmp_signed("!=", m, builder.sub(_length(builder, kind, band), intp_t(1)))
    return builder.and_(inner, builder.icmp_signed("!=", m, intp_t(0))) if kind.skip else inner


def _get(builder: Any, kind: _BandType, band: Any, m: Any) -> Any:
    if not kind.direct:
        return builder.load(builder.gep(band.slots, [m]))
    start, inner = _start(builder, kind, m), _is_inner(builder, kind, band, m)
    return memory.load(builder, band.data, start, band.size, band.padding, inner)


def _set(builder: Any, kind: _BandType, band: Any, m: Any, x: Any) -> None:
    """Store band[m]. It may spill into the next row, since masked stores can be slow."""
    if not kind.direct:
        builder.store(x, builder.gep(band.slots, [m]))
        return
    start = _start(builder, kind, m)
    if kind.skip:
        is_first = builder.icmp_signed("==", m, intp_t(0))
        x = builder.select(is_first, shuffle(builder, x, x, np.arange(LANES) + kind.skip), x)
        start = builder.select(is_first, intp_t(0), start)
    fits = builder.icmp_signed("<=", builder.add(start, intp_t(LANES)), band.room)
    all_inside = builder.or_(_is_inner(builder, kind, band, m), fits)
    memory.store(builder, band.data, start, band.room, x, all_inside)


def _length(builder: Any, kind: _BandType, band: Any) -> Any:
    rounded_up = builder.add(band.size, intp_t(kind.skip + LANES - 1))
    return intp_t(kind.width) if kind.width else builder.udiv(rounded_up, intp_t(LANES))


_for_bands(_get, lambda kind: LanesType(kind.dtype))(operator.getitem)
_for_bands(_set, lambda _: types.none)(operator.setitem)
_for_bands(_length, lambda _: types.intp)(len)


def _address(builder: Any, kind: _BandType, band: Any, k: Any) -> Any:
    return builder.gep(
        band.data if kind.direct else builder.bitcast(band.slots, band.data.type), [k]
    )


@_for_bands(
    lambda builder, *where: builder.load(_address(builder, *where)), lambda kind: kind.dtype
)
def entry(band: Band, k: int) -> float:
    """Lane k mod 16 of band[k // 16]. The band must have `skip=0`."""
    return band[k // LANES][k % LANES]


def _set_entry(builder: Any, kind: _BandType, band: Any, k: Any, x: Any) -> None:
    builder.store(x, _address(builder, kind, band, k))


@_for_bands(_set_entry, lambda _: types.none)
def set_entry(band: Band, k: int, x: float) -> None:
    band[k // LANES][k % LANES] = x


def _save(builder: Any, kind: _BandType, band: Any) -> None:
    if kind.width:
        rows, spare, is_partial = _sixteen_rows(builder, kind, band)
        columns = builder.gep(band.slots, [intp_t(kind.skip)])
        memory.columns_to_rows(builder, columns, rows, kind.width - kind.skip)
        with builder.if_then(is_partial, likely=False):
            raw_memcpy(builder, band.data, spare, band.room, kind.dtype.bitwidth // 8)


@_for_bands(_save, lambda _: types.none)
def save(band: Band) -> None:
    """Write a window back to its array. Call it after the last assignment to the window."""
    padded = np.array(band).T if band.short else np.reshape(band, (1, -1))
    band.rows[:] = padded[: len(band.rows), band.skip : band.skip + band.rows.shape[1]]


def _prefetch(builder: Any, kind: _BandType, band: Any, m: Any) -> None:
    start = builder.add(
        _start(builder, kind, m), intp_t(max(PREFETCH_DISTANCE, LANES * kind.width))
    )
    memory.prefetch(builder, band.data, start, kind.dtype.bitwidth // 8)


@_for_bands(_prefetch, lambda _: types.none)
def prefetch(band: Band, m: int) -> None:
    """Ask the processor to start loading the memory PREFETCH_DISTANCE entries past band[m]."""


@_for_bands(lambda _, kind, __: bool_t(kind.width > 0), lambda _: types.boolean)
def is_short(band: Band) -> bool:
    return band.short
