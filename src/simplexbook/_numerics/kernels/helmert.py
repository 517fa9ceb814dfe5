"""Products with the Helmert basis V as running sums, in O(K) a row and always in float64.

Row j of V, counting from 1, is (1, …, 1, −j, 0, …, 0) / √(j (j + 1)), with j ones. Parts count
from 0, and coordinate j is stored at index j of its band, so index 0 is unused.
"""

import numpy as np

from simplexbook._numerics.kernels.compiler import inlined, kernel
from simplexbook._numerics.kernels.elementary import HEADROOM, to_integer
from simplexbook._numerics.kernels.rows import (
    column_index,
    height,
    pad,
    row_argmax,
    row_sum,
    running_sums,
    set_each,
)
from simplexbook._numerics.kernels.simd.band import (
    Band,
    Width,
    prefetch,
    save,
    scratch,
    window,
)
from simplexbook._numerics.kernels.simd.lanes import (
    Lanes,
    convert,
    every,
    multiply_add,
    where,
    widen,
)


@inlined
def set_scales(scales: Band, factor: float) -> None:
    """Set scalesⱼ = factor / √(j (j + 1)), and scales₀ = 0."""
    for m in range(len(scales)):
        j = column_index(scales, m)
        scales[m] = where(j > 0, factor / np.sqrt(j * (j + 1)), 0)


@inlined
def to_coordinates(z: Band, y: Band, scales: Band, sums: Band) -> None:
    """y = V z: yⱼ = (z₀ + … + zⱼ − (j + 1) zⱼ) / √(j (j + 1))."""
    running_sums(z, sums)
    for m in range(len(z)):
        y[m] = convert(multiply_add(-1 - column_index(z, m), widen(z[m]), sums[m]) * scales[m], y)


@inlined
def to_logits(y: Band, z: Band, scales: Band, steps: Band, K: int, padding: float) -> Lanes:
    """z = Vᵀ y minus its first entry, a shift that the softmax ignores.

    With the steps sⱼ = −yⱼ / √(j (j + 1)), that is zⱼ = s₁ + … + sⱼ + j sⱼ.
    Returns the sum of the steps, which is finite only if y is.
    """
    for m in range(len(z)):
        prefetch(y, m)
        steps[m] = widen(y[m]) * -scales[m]
    total = running_sums(steps, z)
    for m in range(len(z)):
        z[m] = multiply_add(column_index(z, m), steps[m], z[m])
    pad(z, K, padding)
    return total


@kernel
def logits(coordinates: np.ndarray, out: np.ndarray, width: Width) -> float:
    """Vᵀ y, whose entries sum to zero."""
    n, K = out.shape
    z, steps = scratch(K, np.float64, width), scratch(K, np.float64, width)
    scales = scratch(K, np.float64, width)
    set_scales(scales, 1.0)
    for i in range(0, n, height(width)):
        to_logits(window(coordinates, i, width, 0, 1), z, scales, steps, K, 0.0)
        centred, mean = window(out, i, width), row_sum(z) / K
        for m in range(len(z)):
            centred[m] = convert(z[m] - mean, out)
        save(centred)
    return 0.0


@kernel
def nearest_vertex(coordinates: np.ndarray, labels: np.ndarray, width: Width) -> float:
    """argmax Vᵀ y for each row. The softmax keeps the order, so it is not needed."""
    n, K = len(labels), coordinates.shape[1] + 1
    z, steps = scratch(K, np.float64, width), scratch(K, np.float64, width)
    scales = scratch(K, np.float64, width)
    # Scaling by 2⁶⁴ leaves the argmax unchanged, and keeps subnormal coordinates from underflowing.
    set_scales(scales, 2.0**HEADROOM)
    for i in range(0, n, height(width)):
        y = window(coordinates, i, width, 0, 1)
        step_sum = to_logits(y, z, scales, steps, K, -np.inf)
        place, top = row_argmax(z)
        # 0 · ∞ is NaN, so that one comparison checks both.
        if not every(multiply_add(step_sum, 0, top) < np.inf):
            return np.nan
        set_each(labels, i, width, to_integer(place))
    return 0.0


@kernel
def nearest_vertex_binary(coordinates: np.ndarray, labels: np.ndarray) -> float:
    """`nearest_vertex` for two classes, whose vertices are ±1 / √2, so that the sign decides."""
    finite = True
    for i in range(len(labels)):
        labels[i] = coordinates[i] < 0
        finite &= abs(coordinates[i]) < np.inf
    return 0.0 if finite else np.nan
