"""The class probabilities that a normal distribution in ILR coordinates implies."""

from functools import lru_cache

import numpy as np
from scipy.special import ndtri
from scipy.stats import qmc
from sklearn.utils import gen_batches

from simplexbook._numerics.arrays import Floats, Integers

_DRAWS = 512
_ENTRIES_AT_ONCE = 2**17
_MAX_EXPONENT = 70  # exp(±70) is well within float32


def mean_softmax(logits: Floats, spreads: Floats) -> Floats:
    """E softmax(z + s·ε) for standard normal ε: the mean of an isotropic logistic-normal.

    It is a quasi-Monte Carlo estimate. The draws are fixed, and are assigned to the classes in
    order of their logits. So it is repeatable, does not depend on the classes' order, and ranks the
    classes as z does.
    """
    order = logits.argsort(axis=1, kind="stable")
    ranked, draws = np.take_along_axis(logits, order, axis=1), _draws(logits.shape[1])
    means = np.empty_like(logits)
    for rows in gen_batches(len(logits), max(1, _ENTRIES_AT_ONCE // draws.size)):
        z = _drawn_logits(ranked[rows], spreads[rows], draws)
        z -= z.max(axis=1, keepdims=True)
        weights = np.exp(z, out=z)
        means[rows] = (weights @ (1 / _DRAWS / weights.sum(axis=1))[:, :, None])[:, :, 0]
    np.put_along_axis(ranked, order, np.sort(means, axis=1), axis=1)
    return ranked


def mean_label_probability(logits: Floats, spreads: Floats, labels: Integers) -> Floats:
    """E 1 / Σₖ exp(zₖ − z_c + s·(εₖ − ε_c)), the probability of the label c only.

    It uses the draws of `mean_softmax`, in float32 and without the final sort, to be fast.
    """
    order = logits.argsort(axis=1, kind="stable")
    ranked = np.take_along_axis(logits, order, axis=1).astype(np.float32)
    ranks = (order == labels[:, None]).argmax(axis=1)
    draws = _draws(logits.shape[1]).astype(np.float32)
    probabilities = np.empty(len(logits))
    for rows in gen_batches(len(logits), max(1, _ENTRIES_AT_ONCE // draws.size)):
        differences = _drawn_logits(ranked[rows], spreads[rows], draws)
        differences -= differences[np.arange(len(differences)), ranks[rows], None]
        weights = np.exp(
            differences.clip(-_MAX_EXPONENT, _MAX_EXPONENT, out=differences), out=differences
        )
        probabilities[rows] = (1 / weights.sum(axis=1)).mean(axis=1)
    return probabilities


def _drawn_logits(logits: Floats, spreads: Floats, draws: Floats) -> Floats:
    """z + s·ε, of shape (n, K, draws), in the type of the draws."""
    drawn = spreads[:, None, None].astype(draws.dtype) * draws
    drawn += logits[:, :, None]
    return drawn


@lru_cache(maxsize=4)
def _draws(num_classes: int) -> Floats:
    """Standard normal draws from a Sobol sequence, in antithetic pairs ±ε: a row for each class."""
    half = ndtri(qmc.Sobol(num_classes, rng=0).random(_DRAWS // 2).clip(1e-12))
    return np.vstack([half, -half]).T.copy()
