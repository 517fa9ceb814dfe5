"""A small neural network, with losses that tolerate wrong labels."""

import math
import sys
import warnings
from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from simplexbook import label_to_continuous, softmax
from simplexbook._numerics import checks
from simplexbook._numerics.arrays import Floats, Integers, as_floats
from simplexbook._numerics.labels import label_scale
from simplexbook.models import _losses
from simplexbook.models._blas import threads_for
from simplexbook.models._inputs import amount, feature_names, features_of, training_rows
from simplexbook.models._layers import Adam, Network, RunningMean
from simplexbook.models._readout import as_decision, logits_of, mean_to_probabilities
from simplexbook.models._solver.terms import row_blocks
from simplexbook.models._targets import Classifier
from simplexbook.models._weights import (
    passes_per_epoch,
    repeat_by_weight,
    row_weights,
    weighted_classes,
)

_ON_LOGITS = ("cross_entropy", "generalized_cross_entropy")
_LOSSES = (*_ON_LOGITS, "squared", "student", "shifted_gaussian")
_AVERAGE_DECAY = 0.99


class NetworkClassifier(Classifier, BaseEstimator):
    """One hidden layer of ReLU units, trained by θ ← θ + η Jᵀ(residuals), with Adam's step sizes.

    It learns best from centred features with a spread of about 1 or less. If a column is far from
    that, it standardises every column, and a warning says so.

    Parameters
    ----------
    loss : str, default="cross_entropy"
        `"cross_entropy"` or `"generalized_cross_entropy"` on K logits, or `"squared"`, `"student"`
        or `"shifted_gaussian"` on the K − 1 coordinates of `label_to_continuous`.
    epochs : int, default=100
        Passes over the rows. `staged_fit` lets you stop sooner.
    random_state : int, RandomState or None, default=None
        Sets the first weights and the order of the rows.
    hidden : int, default=128
        The number of hidden units. 0 gives a linear model.
    alpha : float, default=0.001
        The penalty α/2 ‖θ‖², beside the *mean* loss of the rows.
    step_size : float, default=0.003
    batch_size : int, default=128
    gamma : float, default=0.1
        The smoothing γ of the ILR targets.
    power : float, default=0.7
        For `"generalized_cross_entropy"`: the β of (1 − q_c^β) / β. The larger it is, the sooner
        a disbelieved label loses its pull.
    width : float, default=0.3
        For `"student"`: the distance κ at which a row pulls hardest, as a share of the distance
        between two targets.
    trust : float, default=0.97
        For `"shifted_gaussian"`: in epoch m a label has the weight trustᵐ, and the rest goes to
        the prediction of a moving average of the network. 1 never moves a label.
    stretch : bool, default=True
        For `"shifted_gaussian"`: whether to learn each row's spread. False leaves squared error
        on the moving labels.
    transition : array of shape (K, K) or None, default=None
        For `"cross_entropy"`: forward correction. Entry (k, c) is the probability that a row of
        true class k has the label c, in the order of `classes_`. Predictions are of the true class.
    verbose : bool, default=False
        Whether to show each epoch's loss on standard error.

    Attributes
    ----------
    classes_ : ndarray of shape (K,)
    loss_curve_ : list of float
        The mean loss of each epoch.
    doubt_ : ndarray of shape (n,)
        For each training row, how far the best other logit led its label's, averaged over the
        epochs. Above 0, the network mostly disagreed with the label. NaN for a row of weight 0.
    suspects_ : ndarray of shape (n,)
        The positions of the training rows, from the most doubted label to the least.

    Examples
    --------
    >>> X, y = np.linspace(-1, 1, 20)[:, None], 10 * ["low"] + 10 * ["high"]
    >>> y[2] = "high"
    >>> model = NetworkClassifier("student", random_state=0).fit(X, y)
    >>> int(model.suspects_[0]), model.predict(X[[2]]).tolist()
    (2, ['low'])
    """

    _units: tuple[Floats, Floats] | None = None  # each column's mean and spread, if standardised
    transition: ArrayLike | None = None  # for a pickle that does not hold it

    def __init__(
        self,
        loss: str = "cross_entropy",
        epochs: int = 100,
        random_state: int | np.random.RandomState | None = None,
        *,
        hidden: int = 128,
        alpha: float = 1e-3,
        step_size: float = 3e-3,
        batch_size: int = 128,
        gamma: float = 0.1,
        power: float = 0.7,
        width: float = _losses.STUDENT_WIDTH_IN_EDGES,
        trust: float = 0.97,
        stretch: bool = True,
        transition: ArrayLike | None = None,
        verbose: bool = False,
    ) -> None:
        self.loss = loss
        self.epochs = epochs
        self.random_state = random_state
        self.hidden = hidden
        self.alpha = alpha
        self.step_size = step_size
        self.batch_size = batch_size
        self.gamma = gamma
        self.power = power
        self.width = width
        self.trust = trust
        self.stretch = stretch
        self.transition = transition
        self.verbose = verbose

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Train for all the epochs. A row of weight 2 counts as two rows."""
        for _ in self.staged_fit(X, y, sample_weight):
            pass
        return self

    def staged_fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Iterator[int]:
        """Train, yielding each epoch's number as it ends. The model can predict in between."""
        self._check_settings()
        features, classes, labels = training_rows(self, X, y)
        weights = row_weights(1.0 if sample_weight is None else sample_weight, len(labels))
        assert weights is not None
        classes, labels = weighted_classes(classes, labels, weights)
        self._transition = _checked_transition(self.transition, len(classes))
        self.classes_ = classes
        features = features if weights.all() else features[weights > 0]
        self._units = _standardisation(features, weights[weights > 0], feature_names(self))
        features = self._standardised(features)
        row_indices, repeat_weights = repeat_by_weight(weights[weights > 0])
        passes = passes_per_epoch(weights, len(row_indices), self.batch_size)
        labels, repeat_weights = labels[row_indices], repeat_weights.astype(features.dtype)
        rng, num_classes = check_random_state(self.random_state), len(self.classes_)
        self._scale = None if self.loss in _ON_LOGITS else label_scale(num_classes, self.gamma)
        targets = label_to_continuous(labels, num_classes, self.gamma).astype(features.dtype)
        shifted = self.loss == "shifted_gaussian"
        vectors = 2 if shifted and self.stretch else 1
        outputs = num_classes if self._scale is None else (num_classes - 1) * vectors
        widths = [units for units in (features.shape[1], self.hidden, outputs) if units]

        network = Network.random(widths, features.dtype, rng)
        adam = Adam(network.theta, self.step_size)
        average = RunningMean(network.theta, _AVERAGE_DECAY)
        self._network = Network(widths, average.value) if shifted else network
        self.loss_curve_: list[float] = []
        self.doubt_ = np.where(weights > 0, 0.0, np.nan)

        for epoch in range(1, self.epochs + 1):
            epoch_outputs, total = np.empty((len(labels), outputs), features.dtype), 0.0
            with threads_for(min(self.batch_size, len(labels)) * network.theta.size):
                for rows in _batches(len(labels), self.batch_size, passes, rng):
                    inputs, batch_targets = features[row_indices[rows]], targets[rows]
                    if shifted:
                        own = self._network(inputs)[0][:, : num_classes - 1]
                        batch_targets = own + self.trust ** (epoch - 1) * (batch_targets - own)
                    epoch_outputs[rows], backpropagate = network(inputs)
                    losses, residuals = self._loss(epoch_outputs[rows], labels[rows], batch_targets)
                    gradient = backpropagate(repeat_weights[rows, None] / len(rows) * residuals)
                    gradient -= self.alpha * network.theta
                    adam.ascend(gradient)
                    if shifted:
                        average.add(network.theta)
                    total += float((repeat_weights[rows] * losses).sum())
            self._record(epoch, total / (passes * len(labels)), epoch_outputs, labels, row_indices)
            yield epoch

    def decision_function(self, X: ArrayLike) -> Floats:
        """The logits, of shape (n, K); for two classes their difference, of shape (n,)."""
        return as_decision(self._logits(self._outputs(X)))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class with the largest logit."""
        winners = self._logits(self._outputs(X)).argmax(axis=1)
        return self.classes_[winners]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The softmax of the logits, or for an ILR loss what `ILRClassifier` would give.

        The robust losses seek the likeliest label, not the mean, so they are overconfident.
        """
        logits = self._logits(self._outputs(X))
        return (
            softmax(logits) if self._scale is None else mean_to_probabilities(logits, self._scale)
        )

    def _loss(self, outputs: Floats, labels: Integers, targets: Floats) -> tuple[Floats, Floats]:
        if self._transition is not None:
            return _losses.forward_corrected(outputs, labels, self._transition)
        if self.loss == "cross_entropy":
            return _losses.cross_entropy(outputs, labels)
        if self._scale is None:
            return _losses.generalized_cross_entropy(outputs, labels, float(self.power))
        errors, r = targets - outputs[:, : targets.shape[1]], outputs[:, targets.shape[1] :]
        if self.loss == "student":
            edge = math.sqrt(2) * self._scale
            return _losses.student(errors, float(self.width) * edge)
        if self.loss == "squared" or not self.stretch:
            return _losses.squared(errors)
        return _losses.stretched_gaussian(errors, r)

    def _record(
        self, epoch: int, loss: float, outputs: Floats, labels: Integers, row_indices: Integers
    ) -> None:
        """Update `loss_curve_`, `doubt_` and `suspects_` from an epoch's outputs."""
        if not (math.isfinite(loss) and np.isfinite(self._network.theta).all()):
            raise ValueError(
                f"The loss overflowed in epoch {epoch}. Rescale X, or lower step_size."
            )
        self.loss_curve_.append(loss)
        logits, own = self._logits(outputs), (np.arange(len(labels)), labels)
        leads = logits - logits[own][:, None]
        leads[own] = -np.inf
        doubt = self.doubt_.copy()
        doubt[~np.isnan(doubt)] = np.bincount(row_indices, leads.max(axis=1)) / np.bincount(
            row_indices
        )
        self.doubt_ = self.doubt_ + (doubt - self.doubt_) / epoch
        self.suspects_ = np.argsort(-self.doubt_, kind="stable")
        if self.verbose:
            end = "\n" if epoch == self.epochs else ""
            print(f"\repoch {epoch}/{self.epochs}: loss {loss:.4f}", end=end, file=sys.stderr)

    def _outputs(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "suspects_")
        features, network = features_of(self, X), self._network
        blocks = row_blocks(len(features), 8 * max(network.widths))
        with threads_for(len(features[blocks[0]]) * network.theta.size):
            outputs = [network(self._standardised(features[rows]))[0] for rows in blocks]
        return np.concatenate(outputs, dtype=features.dtype)

    def _standardised(self, features: Floats) -> Floats:
        if self._units is None:
            return features
        mean, spread = self._units
        return ((features - mean) / spread).astype(features.dtype, copy=False)

    def _logits(self, outputs: Floats) -> Floats:
        return outputs if self._scale is None else logits_of(outputs[:, : len(self.classes_) - 1])

    def _check_settings(self) -> None:
        if self.loss not in _LOSSES:
            raise ValueError(f"loss is {self.loss!r}. Choose one of {', '.join(_LOSSES)}.")
        if self.transition is not None and self.loss != "cross_entropy":
            raise ValueError(f"loss is {self.loss!r}, but transition needs 'cross_entropy'.")
        if checks.integer(self.hidden, "hidden") < 0:
            raise ValueError(f"hidden is {self.hidden}. Pass 0 for a linear model, or more.")
        checks.count(self.epochs, "epochs")
        checks.count(self.batch_size, "batch_size")
        checks.fraction(self.gamma, "gamma", ends=False)
        checks.fraction(self.trust, "trust", ends=True)
        amount(self.alpha, "alpha")
        amount(self.step_size, "step_size")
        for name, value in [("power", self.power), ("width", self.width)]:
            if amount(value, name) == 0:
                raise ValueError(f"{name} is {value}. Choose a number above 0.")
        if not isinstance(self.stretch, bool | np.bool_):
            raise TypeError(f"stretch is {self.stretch!r}. Pass True or False.")


def _checked_transition(values: ArrayLike | None, num_classes: int) -> Floats | None:
    if values is None:
        return None
    T = as_floats(values, "transition")
    if T.shape != (num_classes, num_classes):
        raise ValueError(
            f"transition has shape {T.shape}, but y has {num_classes} classes. "
            "Give it a row for each true class, and a column for each label."
        )
    checks.refuse_entries(~((T >= 0) & (T <= 1)), T, "transition", "Pass probabilities.")
    checks.refuse_rows(
        np.abs(T.sum(axis=1) - 1) > checks.TOLERANCE,
        "transition",
        "does not sum to 1. Row k holds the probabilities of the labels of true class k.",
    )
    if not (possible := T.any(axis=0)).all():
        raise ValueError(
            f"column {possible.argmin()} of transition is all zeros, but y has that label. "
            "Give the label some probability."
        )
    return T


def _batches(
    num_rows: int, batch_size: int, passes: int, rng: np.random.RandomState
) -> Iterator[Integers]:
    for _ in range(passes):
        order = rng.permutation(num_rows)
        for start in range(0, num_rows, batch_size):
            yield order[start : start + batch_size]


def _standardisation(
    features: Floats, weights: Floats, names: np.ndarray
) -> tuple[Floats, Floats] | None:
    """Each column's mean and standard deviation, or None if X needs no standardising."""
    if (fault := _scale_problem(features, names)) is None:
        return None
    scaler = StandardScaler().fit(features, sample_weight=weights / weights.mean())
    if not (scaler.var_ <= np.finfo(features.dtype).max).all():
        raise ValueError(f"The variance of X overflows {features.dtype}. Rescale X.")
    warnings.warn(
        f"{fault} for the network to learn from as it is, so every column was standardised, as "
        "StandardScaler does. Scale X yourself to choose other units.",
        stacklevel=4,
    )
    return scaler.mean_, scaler.scale_


def _scale_problem(features: Floats, names: np.ndarray) -> str | None:
    """Describe a badly scaled column, if there is one. Adam's fixed step size cannot suit it."""
    ranges, means = np.ptp(features, axis=0), np.abs(features.mean(axis=0, dtype=np.float64))
    faults = {
        "is too large": np.abs(features).mean(axis=0, dtype=np.float64) > 100,
        "varies too little": (ranges > 0) & (ranges < 0.05),
        "is too far from 0": (ranges > 0) & (means > 4 * ranges),
    }
    for fault, columns in faults.items():
        if columns.any():
            column = features[:, columns.argmax()]
            return (
                f"The column {names[columns.argmax()]} of X, which runs from {column.min():.6g} to "
                f"{column.max():.6g}, {fault}"
            )
    return None
