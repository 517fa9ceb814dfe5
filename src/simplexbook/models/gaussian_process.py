"""Classification by exact Gaussian-process regression on ILR targets."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import pdist
from sklearn.base import BaseEstimator, clone
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Kernel
from sklearn.utils import gen_batches
from sklearn.utils.validation import check_is_fitted

from simplexbook import label_to_continuous
from simplexbook._numerics import checks
from simplexbook._numerics.arrays import Floats, Integers
from simplexbook._numerics.labels import label_scale
from simplexbook.models._blas import threads_for
from simplexbook.models._inputs import features_of, training_rows
from simplexbook.models._logistic_normal import mean_label_probability, mean_softmax
from simplexbook.models._posterior import Posterior, leave_one_out, maximise_evidence
from simplexbook.models._readout import logits_of, mean_to_probabilities
from simplexbook.models._targets import Classifier

# Above L = 30 the softmax is nearly a step function, and 512 draws cannot estimate its tails.
_SCALE_BOUNDS = (0.1, 30.0)
_ROWS_AT_ONCE = 1000
_MANY_COPIES = 10


class ILRGaussianProcessClassifier(Classifier, BaseEstimator):
    """K − 1 Gaussian processes with one kernel, fitted exactly to the targets L · V eₖ.

    The kernel and the noise maximise the marginal likelihood of the targets at L = 1. The
    posterior's mean and spread both scale with L, which is chosen afterwards. With the same kernel
    and noise, regression on one-hot targets gives the same probabilities.

    `predict_proba` mixes two readings of the posterior. The softmax reading is the mean of
    softmax(Vᵀ y). It suits classes that barely overlap, but where the true shares are w it tends
    to softmax(L · w). The linear reading, Vᵀ · mean / L + 1/K, tends to w itself. The weight of
    the linear reading minimises the leave-one-out log loss, so the mixture also tends to w as the
    rows grow in number, if the kernel can fit w. The default kernel can fit any continuous w.

    Parameters
    ----------
    kernel : scikit-learn kernel, default=None
        A constant times an RBF if None, which treats all features alike: scale them first. A
        setting whose bounds are `"fixed"` is kept. The noise is added for you.
    gamma : float, default=None
        If None, L minimises the leave-one-out log loss, between 0.1 and 30. A number is the
        smoothing γ, which sets L. The probabilities are then not tuned: they are the softmax
        reading, which keeps the doubt that γ puts into the labels.
    max_rows : int, default=5000
        More training rows are refused, since memory grows as n² and time as n³.

    Attributes
    ----------
    classes_ : ndarray of shape (K,)
    kernel_ : scikit-learn kernel
        The fitted kernel, at L = 1.
    noise_ : float
        The variance of the targets around the latent function, at L = 1.
    scale_ : float
        The scale L of the targets. A tuned value above 28 is the limit of the search.
    linear_weight_ : float
        The weight of the linear reading in `predict_proba`, from 0 to just under 1.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [5]], ["low", "low", "low", "high", "high", "high"]
    >>> model = ILRGaussianProcessClassifier().fit(X, y)
    >>> model.predict([[0.5], [4.5]]).tolist()
    ['low', 'high']
    >>> model.predict_proba([[1000]]).round(2).tolist()
    [[0.5, 0.5]]
    """

    def __init__(
        self, kernel: Kernel | None = None, *, gamma: float | None = None, max_rows: int = 5000
    ) -> None:
        self.kernel = kernel
        self.gamma = gamma
        self.max_rows = max_rows

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Choose the kernel, the noise, the scale and the mixture, then condition on every row."""
        if not isinstance(self.kernel, Kernel | None):
            raise TypeError(
                f"kernel is {self.kernel!r}. Pass a scikit-learn kernel, such as RBF()."
            )
        gamma = None if self.gamma is None else checks.fraction(self.gamma, "gamma", ends=False)
        features, classes, labels = training_rows(self, X, y)
        self._refuse_too_many(len(labels))
        features = np.array(features, dtype=np.float64)
        targets = label_to_continuous(labels, len(classes), 0.5) / label_scale(len(classes), 0.5)

        rows = _tuning_rows(features, labels)
        start = _default_kernel(features[rows]) if self.kernel is None else clone(self.kernel)
        with threads_for(len(labels) ** 3):
            kernel, noise = maximise_evidence(start, features[rows], targets[rows])
            if gamma is None:
                logits, spreads = _left_out(kernel, noise, features, targets, rows)
                self.scale_ = _best_scale(logits[rows], spreads[rows], labels[rows])
                self.linear_weight_ = _best_weight(logits, spreads, labels, self.scale_)
            else:
                self.scale_, self.linear_weight_ = label_scale(len(classes), gamma), 0.0
            self._posterior = Posterior(kernel, noise, features, targets)
        self.classes_, self.kernel_, self.noise_ = classes, kernel, noise
        return self

    def predict_latent(self, X: ArrayLike) -> tuple[Floats, Floats]:
        """The posterior's mean, of shape (n, K − 1), and the spread of each coordinate, (n,)."""
        features = self._features(X)
        both = self._scaled(self._posterior.mean_and_spread, features)
        return both[:, :-1].astype(features.dtype), both[:, -1].astype(features.dtype)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class whose target is nearest to the posterior's mean. It is the likeliest too."""
        features = self._features(X)
        return self.classes_[logits_of(self._scaled(self._posterior.mean, features)).argmax(axis=1)]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """a · (Vᵀ · mean / L + 1/K) + (1 − a) · E softmax(Vᵀ y), where a is `linear_weight_`.

        The first reading is moved to the nearest point of the simplex if it lies outside. The
        second is estimated from 512 fixed quasi-random draws. Both rank the classes as `predict`.
        """
        mean, spread = self.predict_latent(X)
        logits = logits_of(mean.astype(np.float64))
        linear, a = mean_to_probabilities(logits, self.scale_), self.linear_weight_
        return (a * linear + (1 - a) * mean_softmax(logits, spread)).astype(mean.dtype, copy=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Load a pickle. One without `linear_weight_` gets 0, which preserves its predictions."""
        super().__setstate__({"linear_weight_": 0.0, **state} if "kernel_" in state else state)

    def _features(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "kernel_")
        return features_of(self, X)

    def _scaled(self, part: Callable[[Floats], Floats], features: Floats) -> Floats:
        batches = gen_batches(len(features), _ROWS_AT_ONCE)
        with threads_for(min(len(features), _ROWS_AT_ONCE) * len(self._posterior) ** 2):
            parts = [part(features[rows].astype(np.float64, copy=False)) for rows in batches]
        return self.scale_ * np.concatenate(parts)

    def _refuse_too_many(self, num_rows: int) -> None:
        if num_rows > checks.count(self.max_rows, "max_rows"):
            matrices = 4 + 2 * (2 if self.kernel is None else self.kernel.n_dims)
            size = matrices * 8 * num_rows**2
            memory = f"{size / 1e9:,.0f} GB" if size > 5e9 else f"{size / 1e6:,.1f} MB"
            raise ValueError(
                f"X has {num_rows:,} rows, more than max_rows={self.max_rows:,}. An exact fit "
                f"would need about {memory} of memory. Raise max_rows, "
                "fit a sample, or use ILRClassifier with a regressor that scales."
            )


def _default_kernel(features: Floats) -> Kernel:
    distances = pdist(features[:: 1 + len(features) // 500])
    typical = float(np.median(distances[distances > 0])) if distances.any() else 1.0
    return ConstantKernel(0.3, (1e-4, 1e3)) * RBF(typical, (typical / 100, typical * 100))


def _tuning_rows(features: Floats, labels: Integers) -> Integers:
    """The rows to tune on, without duplicates, which would make the noise appear to be 0.

    Equal rows whose labels differ do measure the noise, and are all kept. Every row is kept if the
    inputs recur _MANY_COPIES times on average, as with a few categorical features.
    """
    _, firsts, group = np.unique(features, axis=0, return_index=True, return_inverse=True)
    if len(labels) >= _MANY_COPIES * len(firsts):
        return np.arange(len(labels))
    mixed = np.isin(group, group[labels != labels[firsts][group]])
    return np.union1d(firsts, np.flatnonzero(mixed))


def _left_out(
    kernel: Kernel, noise: float, features: Floats, targets: Floats, rows: Integers
) -> tuple[Floats, Floats]:
    """Each row's leave-one-out logits and standard deviation.

    The tuning `rows` are predicted without their duplicates, so they stand for new inputs. The
    duplicates are predicted from all other rows, and stand for inputs seen before.
    """
    means, spreads = leave_one_out(kernel, noise, features, targets)
    if len(rows) < len(features):
        means[rows], spreads[rows] = leave_one_out(kernel, noise, features[rows], targets[rows])
    return logits_of(means), spreads


def _best_scale(logits: Floats, spreads: Floats, labels: Integers) -> float:
    def log_loss(log_scale: float) -> float:
        scale = np.exp(log_scale)
        return -np.log(mean_label_probability(scale * logits, scale * spreads, labels)).mean()

    best = minimize_scalar(log_loss, bounds=np.log(_SCALE_BOUNDS), options={"xatol": 0.05})
    return float(np.exp(best.x))


def _best_weight(logits: Floats, spreads: Floats, labels: Integers, scale: float) -> float:
    """The a that minimises −Σ log(a · linear + (1 − a) · softmax), at the true labels.

    a is at most n / (n + 1), so that no class gets probability 0 even if `linear` gives it 0.
    """
    n = len(labels)
    linear = mean_to_probabilities(logits, 1.0)[np.arange(n), labels]
    softmax = mean_label_probability(scale * logits, scale * spreads, labels)

    def log_loss(a: float) -> float:
        return -np.log(a * linear + (1 - a) * softmax).mean()

    return float(minimize_scalar(log_loss, bounds=(0, n / (n + 1))).x)
