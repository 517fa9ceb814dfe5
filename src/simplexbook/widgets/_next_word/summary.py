"""Rows of logits over a whole vocabulary, cut down to what a page needs in order to draw them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from simplexbook._numerics import checks

NAMED = 9
_SINGLE_RANKS, _GROUPS = 128, 100
# JSON has no −inf, so logits are clipped here, where exp(z / T) is negligible for every T allowed.
_LOWEST = -500


def summarise(
    logits: ArrayLike, labels: ArrayLike | None, vocabulary: Sequence[str], prompt: str
) -> dict[str, Any]:
    """Each row's z − max(z), from the largest down, with the low ranks in groups."""
    z, own = _checked(logits, labels, vocabulary)
    edges = _group_edges(z.shape[1])
    sizes = np.diff(edges)
    rows = []
    for row, label in zip(z, own, strict=True):
        gaps = np.maximum(row.astype(np.float64) - row.max(), _LOWEST)
        order = np.argsort(-gaps, kind="stable")
        rows.append(
            {
                "word": str(vocabulary[label]),
                "rank": int(np.flatnonzero(order == label)[0]) + 1,
                "gap": round(float(gaps[label]), 4),
                "names": [str(vocabulary[token]) for token in order[:NAMED]],
                "levels": [_level(group) for group in np.split(gaps[order], edges[1:-1])],
            }
        )
    return {"prompt": str(prompt), "sizes": sizes.tolist(), "rows": rows}


def _level(group: np.ndarray) -> float | list[float]:
    """The group's one logit, or else [high, low, share of high].

    Those two points have the group's first three moments (Gaussian quadrature). The mean alone
    would understate Σ exp(z / T), and so move the cut.
    """
    mean = group.mean()
    if np.ptp(group) < 1e-6:
        return round(float(mean), 6)
    variance, third = (np.mean((group - mean) ** power) for power in (2, 3))
    middle = third / (2 * variance)
    reach = np.sqrt(middle**2 + variance)
    points = [mean + middle + reach, mean + middle - reach, (reach - middle) / (2 * reach)]
    return [round(float(value), 6) for value in points]


def _group_edges(count: int) -> np.ndarray:
    singles = min(count, _SINGLE_RANKS)
    growing = np.geomspace(singles, count, _GROUPS).round().astype(int)
    # The last ranks are spread far apart, so the groups shrink again there.
    last = count - 4 ** np.arange(1, 6)
    return np.union1d(np.arange(singles), [*growing, *last[last > singles]])


def _checked(
    logits: ArrayLike, labels: ArrayLike | None, vocabulary: Sequence[str]
) -> tuple[np.ndarray, np.ndarray]:
    z = checks.float_rows(logits, "logits")
    if z.ndim != 2 or len(z) == 0 or z.shape[1] != len(vocabulary):
        raise ValueError(
            f"logits has shape {z.shape}, but must have at least one row, and a column for each "
            f"of the vocabulary's {len(vocabulary):,} tokens"
        )
    checks.refuse_rows(
        ~np.isfinite(z.max(axis=1)), "logits", "holds NaN or +inf, or has no finite logit."
    )
    if labels is None or np.shape(labels) != (len(z),):
        raise ValueError(f"labels must hold the token that came next, for each of {len(z)} rows")
    return z, checks.labels(labels, z.shape[1], "labels")
