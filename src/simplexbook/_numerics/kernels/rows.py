"""Reductions and indexing along the rows of a band, which work in both of its layouts.

A result with one number for each row, such as the maximum, is a single vector. For short rows, lane
r holds the result of row r. For a long row, every lane holds the same result. Either way it can be
combined directly with `band[m]`.
"""

import numpy as np

from simplexbook._numerics.kernels.compiler import inlined
from simplexbook._numerics.kernels.simd.band import (
    Band,
    Width,
    entry,
    is_short,
    save,
    set_entry,
    window,
)
from simplexbook._numerics.kernels.simd.extend import LANES
from simplexbook._numerics.kernels.simd.lanes import (
    Lanes,
    broadcast,
    convert,
    lane_numbers,
    max_of_lanes,
    maximum,
    multiply_add,
    running_sum_of_lanes,
    sum_of_lanes,
    where,
    widen,
)

# Long sums are taken in blocks of this many terms, which limits their rounding error.
BLOCK = 128
# Adding −0 changes no number, not even −0, so the compiler leaves that addition out.
NEGATIVE_ZERO = -0.0
# Up to this K, a select on each column is faster than indexing each of the sixteen rows.
MAX_SELECT_WIDTH = 4


@inlined
def height(width: Width) -> int:
    """The number of rows in a band."""
    return LANES if len(width) else 1


@inlined
def block(band: Band) -> int:
    """The number of vectors in one block of a sum: fewer for short rows, which use one lane."""
    return LANES if is_short(band) else BLOCK


@inlined
def column_index(band: Band, m: int) -> Lanes:
    """The index k, within its row, of each entry of band[m]."""
    return broadcast(m, lane_numbers()) if is_short(band) else lane_numbers() + LANES * m


@inlined
def gather(band: Band, k: Lanes) -> Lanes:
    """row[k] for each row of the band, where k holds one index for each row."""
    if not is_short(band):
        return broadcast(entry(band, k[0]), band)
    gathered = band[0]
    if len(band) <= MAX_SELECT_WIDTH:
        for m in range(1, len(band)):
            gathered = where(k == m, band[m], gathered)
    else:
        for r in range(LANES):
            gathered = where(
                lane_numbers() == r, broadcast(entry(band, k[r] * LANES + r), band), gathered
            )
    return gathered


@inlined
def scatter(band: Band, k: Lanes, x: Lanes) -> None:
    """Set row[k] = x for each row of the band, where k and x hold one value for each row."""
    if not is_short(band):
        set_entry(band, k[0], x[0])
    elif len(band) <= MAX_SELECT_WIDTH:
        for m in range(len(band)):
            band[m] = where(k == m, x, band[m])
    else:
        for r in range(LANES):
            set_entry(band, k[r] * LANES + r, x[r])


@inlined
def pad(band: Band, K: int, padding: float) -> None:
    """Set the lanes past the end of a long row of K entries."""
    if not is_short(band):
        last = len(band) - 1
        band[last] = where(convert(K - column_index(band, last), band) > 0, band[last], padding)


@inlined
def drop_column(band: Band, k: int) -> None:
    """Overwrite column k by moving the columns before it one place on. Column 0 is then unused."""
    step = LANES if is_short(band) else 1
    for place in range(k * step - 1, -1, -1):
        set_entry(band, place + step, entry(band, place))


@inlined
def insert_zeros(band: Band, k: int) -> None:
    """The reverse of `drop_column`, which leaves zeros in column k."""
    step = LANES if is_short(band) else 1
    for place in range(k * step):
        set_entry(band, place, entry(band, place + step))
    for place in range(k * step, (k + 1) * step):
        set_entry(band, place, broadcast(0, band)[0])


@inlined
def multiply(matrix: np.ndarray, source: Band, target: Band) -> None:
    """target = matrix · source for each row. Both bands hold short rows."""
    for j in range(len(target)):
        total = broadcast(NEGATIVE_ZERO, source)
        for k in range(len(source)):
            total = multiply_add(source[k], matrix[j, k], total)
        target[j] = total


@inlined
def active_lanes(i: int, n: int, width: Width) -> Lanes:
    """A mask of the lanes that belong to the band at row i, if row r uses lane r mod 16."""
    return lane_numbers() < n - i if len(width) else lane_numbers() == i % LANES


@inlined
def get_each(values: np.ndarray, i: int, width: Width) -> Lanes:
    """From an array with one value for each row, read the values of the band at row i."""
    return window(values, 0, ())[i // LANES] if len(width) else broadcast(values[i], values)


@inlined
def set_sixteen(values: np.ndarray, i: int, x: Lanes) -> None:
    """values[i : i + 16] = x, cut off at the end of the array. i is a multiple of 16."""
    band = window(values, 0, ())
    band[i // LANES] = x
    save(band)


@inlined
def set_each(values: np.ndarray, i: int, width: Width, x: Lanes) -> None:
    """The reverse of `get_each`: write one value for each row of the band at row i."""
    if len(width):
        set_sixteen(values, i, x)
    else:
        values[i] = x[0]


@inlined
def row_max(band: Band) -> Lanes:
    """Each row's maximum. It is arbitrary for a row with a NaN."""
    top = band[len(band) - 1]
    for m in range(len(band) - 1):
        top = maximum(top, band[m])
    return top if is_short(band) else max_of_lanes(top)


@inlined
def row_argmax(band: Band) -> tuple[Lanes, Lanes]:
    """Each row's (first index of the maximum, maximum), for a band of float64."""
    top, place = band[0], column_index(band, 0)
    for m in range(1, len(band)):
        top, place = maximum(band[m], top), where(band[m] > top, column_index(band, m), place)
    if is_short(band):
        return place, top
    highest = max_of_lanes(top)
    return -max_of_lanes(where(top == highest, -place, -np.inf)), highest


@inlined
def sum_across(parts: Lanes, band: Band) -> Lanes:
    """Finish each row's sum, given the lane-wise sum `parts` of the band's vectors."""
    return parts if is_short(band) else sum_of_lanes(parts)


@inlined
def row_sum(band: Band) -> Lanes:
    """Each row's sum, in float64."""
    total = widen(broadcast(NEGATIVE_ZERO, band))
    for start in range(0, len(band), block(band)):
        part = broadcast(NEGATIVE_ZERO, band)
        for m in range(start, min(start + block(band), len(band))):
            part = part + band[m]
        total = total + widen(part)
    return sum_across(total, band)


@inlined
def running_sums(terms: Band, sums: Band) -> Lanes:
    """sumsₖ = terms₀ + … + termsₖ, in float64. Returns the last."""
    earlier = broadcast(NEGATIVE_ZERO, sums)
    for start in range(0, len(terms), block(terms)):
        head = broadcast(NEGATIVE_ZERO, sums)
        for m in range(start, min(start + block(terms), len(terms))):
            own = widen(terms[m]) if is_short(terms) else running_sum_of_lanes(widen(terms[m]))
            sums[m] = earlier + (head + own)
            head = head + (own if is_short(terms) else broadcast(own[LANES - 1], own))
        earlier = earlier + head
    return earlier
