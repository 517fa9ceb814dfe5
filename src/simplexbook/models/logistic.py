"""Logistic, multilabel and softmax regression."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, assert_all_finite
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from simplexbook._numerics import checks
from simplexbook._numerics.arrays import Floats, Integers, as_numbers, refuse_masked
from simplexbook._numerics.links import log_sigmoid, log_softmax, sigmoid, softmax
from simplexbook.models._blas import threads_for
from simplexbook.models._inputs import FLOATS, amount, feature_names, features_of
from simplexbook.models._solver.design import design_of
from simplexbook.models._solver.fitting import FitFailure, fit
from simplexbook.models._solver.objective import Objective
from simplexbook.models._solver.terms import Matrix, row_blocks
from simplexbook.models._summary import (
    MOST_COEFFICIENTS,
    Estimate,
    Kind,
    Uncertainty,
    Weighting,
    table,
)
from simplexbook.models._targets import Classifier, as_targets, encode
from simplexbook.models._weights import as_counts, row_weights, weighted_classes, with_class_weights

# The (labels, weights) of each likelihood to fit. A key is its name in messages: "y" or "y[:, 2]".
Outcomes = dict[str, tuple[Integers, Floats | None]]

# The cause and the remedy of each failure. {} is the outcome's name.
_MESSAGES = {
    FitFailure.CONSTANT_LABEL: (
        "{} is the same in every row, so its intercept has no finite best value and "
        "its probability is all but 0 or 1.",
        "Drop the label, or add rows where it differs.",
    ),
    FitFailure.SEPARABLE: (
        "The classes of {} are separable, wholly or in part, so the likelihood has no "
        "maximum and the size of coef_ is arbitrary.",
        "Use alpha > 0.",
    ),
    FitFailure.MAYBE_SEPARABLE: (
        "The classes of {} may be separable: some fitted probabilities are all but 0, "
        "and X has too many columns to make sure. The size of coef_ may be arbitrary.",
        "Use alpha > 0.",
    ),
    FitFailure.NOT_CONVERGED: (
        "The fit to {} did not converge.",
        "Use a larger alpha, or rescale X.",
    ),
}


class LogisticClassifier(Classifier, BaseEstimator):
    """A linear model of the logits, z = X coefᵀ + intercept, that maximises loglik − α/2 ‖coef‖².

    `y` chooses the likelihood: Bernoulli for two classes, categorical for more, and independent
    Bernoullis for a matrix of zeros and ones with a column for each label. `X` may be sparse, and
    is never made dense.

    Parameters
    ----------
    alpha : float, default=1.0
        The penalty α, which is 1 / C in scikit-learn's `LogisticRegression`. The intercept is not
        penalised. 0 gives the maximum-likelihood fit, or a `ConvergenceWarning` if the classes
        are separable and there is none.
    class_weight : dict, "balanced" or None, default=None
        A factor on the weight of each class's rows. `"balanced"` gives every class the same total
        weight. With a multilabel `y` it applies to the 0s and 1s of each label.

    Attributes
    ----------
    classes_ : ndarray of shape (K,)
        The sorted classes, or the column numbers of a multilabel `y`.
    coef_ : ndarray of shape (1, n_features) for two classes, otherwise (K, n_features)
        In a multiclass model each column sums to zero.
    intercept_ : ndarray of shape (1,) or (K,)
    loglik_ : float
        The log-likelihood of the training rows, weighted, summed and without the penalty.

    Examples
    --------
    >>> X, y = [[0], [0], [0], [0], [1], [1], [1], [1]], [0, 0, 0, 1, 0, 1, 1, 1]
    >>> LogisticClassifier(alpha=0).fit(X, y).predict_proba([[0], [1]]).round(4).tolist()
    [[0.75, 0.25], [0.25, 0.75]]
    """

    def __init__(self, alpha: float = 1.0, *, class_weight: Mapping | str | None = None) -> None:
        self.alpha = alpha
        self.class_weight = class_weight

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to convergence, whatever the units of X. A row of weight 2 counts as two rows."""
        alpha = amount(self.alpha, "alpha")
        refuse_masked(X, "X")
        targets = as_targets(y)
        features = validate_data(self, X, accept_sparse="csr", dtype=FLOATS)
        check_consistent_length(features, targets)
        weights = row_weights(sample_weight, len(targets))
        counts = as_counts(weights)
        multilabel = targets.ndim == 2 and targets.shape[1] > 1
        read = _multilabel_outcomes if multilabel else _single_label_outcomes
        self.classes_, outcomes, weights = read(targets, weights, self.class_weight)
        self._indicator_type = targets.dtype if multilabel else None  # None: not multilabel
        if weights is not None and not weights.all():
            counts = None if counts is None else counts[weights > 0]
            features, weights = features[weights > 0], weights[weights > 0]
        for name, failure in self._maximise(features, outcomes, weights, counts, alpha).items():
            cause, remedy = _MESSAGES[failure]
            warnings.warn(f"{cause.format(name)} {remedy}", ConvergenceWarning, stacklevel=2)
        return self

    def summary(self, reference: Any = None, *, errors: str = "auto") -> Any:
        """A pandas frame of the coefficients, with standard errors, tests and 95% intervals.

        It is indexed by (class, term), with the intercept first, and its columns are `coef`,
        `std_err`, `z`, `p_value`, `low` and `high`. A coefficient is the change in the log-odds of
        its class against `reference`, which is the first class by default. Each label of a
        multilabel model is set against its own absence.

        With no weights, or whole numbers as `sample_weight`, a row of weight 2 is two observations
        and the errors come from the Fisher information. Other weights, and `class_weight`, give
        sandwich errors, which do not depend on the weights' scale. `errors="sandwich"` gives them
        for any fit, and takes each row as one observation: use it for survey weights that are whole
        numbers. `attrs["errors"]` is "information" or "sandwich", and a table of sandwich errors
        says so in its heading.

        The table needs `alpha=0`, classes that overlap and columns that are not collinear.
        Otherwise a `ValueError` says why it would mislead.

        >>> X, y = [[0], [0], [0], [0], [1], [1], [1], [1]], [0, 0, 0, 1, 0, 1, 1, 1]
        >>> table = LogisticClassifier(alpha=0).fit(X, y).summary()
        >>> table.loc[(1, "x0"), ["coef", "std_err"]].round(3).tolist()
        [2.197, 1.633]
        """
        check_is_fitted(self, "coef_")
        if errors not in ("auto", "sandwich"):
            raise ValueError(f"errors is {errors!r}. Choose 'auto' or 'sandwich'.")
        if isinstance(self._uncertainty, str):
            raise ValueError(f"There is no summary of this fit. {self._uncertainty}")
        estimates = [e for part in self._uncertainty if (e := part.estimate()) is not None]
        if len(estimates) < len(self._uncertainty):
            raise ValueError(
                "There is no summary of this fit. The classes are so nearly separable, or the "
                "columns so nearly collinear, that rounding decides the standard errors."
            )
        terms = ["intercept", *feature_names(self)]
        coef = np.vstack([e.coef for e in estimates])
        std_err, kind = _chosen_errors(estimates, errors)
        if self._indicator_type is not None:
            if reference is not None:
                raise ValueError(
                    f"reference is {reference!r}, but each label of a multilabel model is set "
                    "against its own absence. Leave it out."
                )
            return table(self.classes_.tolist(), terms, coef, std_err[:, 1, 0], kind)
        classes = self.classes_.tolist()
        if reference is not None and reference not in classes:
            raise ValueError(f"reference is {reference!r}. Choose one of the classes, {classes}.")
        base = 0 if reference is None else classes.index(reference)
        coef = np.vstack([0 * coef, coef]) if len(classes) == 2 else coef
        rest = np.arange(len(classes)) != base
        names = self.classes_[rest].tolist()
        return table(names, terms, coef[rest] - coef[base], std_err[0, rest, base], kind)

    def decision_function(self, X: ArrayLike) -> Floats:
        """The logits: shape (n,) for two classes, where they favour `classes_[1]`, else (n, K)."""
        check_is_fitted(self, "coef_")
        features = features_of(self, X, accept_sparse="csr", ensure_all_finite=False)
        with threads_for(features.shape[0] * self.coef_.size), np.errstate(invalid="ignore"):
            z = _logits(features, self.coef_, self.intercept_)
        # A NaN or an infinity shows in the logits unless its coefficient is 0, which saves a pass.
        if not (self.coef_[0].all() and np.isfinite(z[:, 0]).all()):
            assert_all_finite(features, estimator_name=type(self).__name__, input_name="X")
        return z[:, 0] if z.shape[1] == 1 else z

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The likeliest class of each row, or for a multilabel model each label with q > ½."""
        z = self.decision_function(X)
        if self._indicator_type is not None:
            return (z > 0).astype(self._indicator_type)
        return self.classes_.take(z > 0 if z.ndim == 1 else z.argmax(axis=1))

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The probabilities q, of shape (n, K). Rows sum to 1 unless the model is multilabel."""
        z = self.decision_function(X)
        return softmax(z) if self._is_categorical() else sigmoid(_with_both_classes(z))

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        """log q, finite even where q rounds to 0."""
        z = self.decision_function(X)
        return log_softmax(z) if self._is_categorical() else log_sigmoid(_with_both_classes(z))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        tags.input_tags.sparse = True
        return tags

    def _is_categorical(self) -> bool:
        return self._indicator_type is None and len(self.classes_) > 2

    def _maximise(
        self,
        X: Matrix,
        outcomes: Outcomes,
        weights: Floats | None,
        counts: Floats | None,
        alpha: float,
    ) -> dict[str, FitFailure]:
        """Set the fitted attributes, and return the failures by the name of their outcome."""
        mean_weight = 1.0 if weights is None else float(weights.mean())
        num_classes = len(self.classes_) if self._indicator_type is None else 2
        relative_weights = None if weights is None else weights / mean_weight
        num_logits = len(outcomes) * (num_classes - 1)
        with threads_for(X.size * min(X.shape)), np.errstate(all="ignore"):
            design = design_of(X, relative_weights, alpha / mean_weight, num_logits)
        objectives = {
            name: Objective(
                design,
                labels,
                num_classes,
                None if label_weights is None else label_weights / mean_weight,
            )
            for name, (labels, label_weights) in outcomes.items()
        }
        fits = [fit(objective, X, alpha) for objective in objectives.values()]
        model = np.vstack([each.theta for each in fits]) @ design.to_model
        self.intercept_, self.coef_ = model[:, 0], model[:, 1:]
        self.loglik_ = mean_weight * sum(each.loglik for each in fits)
        failures = {name: f.failure for name, f in zip(outcomes, fits, strict=True) if f.failure}
        weighting = Weighting(mean_weight, counts, _kind_of_errors(outcomes, counts))
        refusal = self._why_no_summary(alpha, design.redundant, failures, num_classes)
        self._uncertainty = refusal or [
            # The copies leave behind what the fit cached, such as the terms in float32.
            Uncertainty(replace(objective, design=replace(design)), each.theta, weighting)
            for objective, each in zip(objectives.values(), fits, strict=True)
        ]
        return failures

    def _why_no_summary(
        self, alpha: float, redundant: np.ndarray, failures: dict[str, FitFailure], num_classes: int
    ) -> str | None:
        """Why a table of standard errors would mislead, or cannot be had."""
        if alpha > 0:
            return (
                f"The penalty alpha={alpha:g} pulls the coefficients toward 0, so the intervals "
                "and p-values would mislead. Fit with alpha=0."
            )
        if failures:
            name, failure = next(iter(failures.items()))
            cause = _MESSAGES[failure][0].format(name)
            return f"{cause} The table would mislead: drop or merge the columns or classes."
        if redundant.any():
            names = feature_names(self)[redundant].tolist()
            listed = ", ".join(names[:12]) + (", …" if len(names) > 12 else "")
            return (
                f"These columns are constant or collinear: {listed}. Other coefficients would fit "
                "as well, so the table would mislead. Drop a column from each collinear set, as "
                "OneHotEncoder(drop='first') does. The model has its own intercept."
            )
        if (size := (num_classes - 1) * (len(redundant) + 1)) > MOST_COEFFICIENTS:
            return f"It has {size:,} coefficients, and the limit is {MOST_COEFFICIENTS:,}."
        return None


def _single_label_outcomes(
    y: np.ndarray, weights: Floats | None, class_weight: Any
) -> tuple[np.ndarray, Outcomes, Floats | None]:
    """Return (classes, `Outcomes` without the rows of weight 0, the weights of all rows)."""
    classes, labels = encode(y)
    weights = with_class_weights(weights, class_weight, classes, labels)
    if weights is None:
        return classes, {"y": (labels, None)}, None
    classes, labels = weighted_classes(classes, labels, weights)
    return classes, {"y": (labels, weights[weights > 0])}, weights


def _multilabel_outcomes(
    y: np.ndarray, weights: Floats | None, class_weight: Any
) -> tuple[np.ndarray, Outcomes, Floats | None]:
    """(column numbers, a binary outcome for each column of y, the weights of all rows)."""
    indicators = as_numbers(y, "y")
    remedy = "A y with several columns is multilabel: mark each label with 0 or 1."
    checks.refuse_entries((indicators != 0) & (indicators != 1), indicators, "y", remedy)
    indicators, kept = (
        (indicators, None) if weights is None else (indicators[weights > 0], weights[weights > 0])
    )
    outcomes = {}
    for k, labels in enumerate(indicators.T.astype(np.int64, order="C")):
        label_weights = with_class_weights(kept, class_weight, np.arange(2), labels)
        if label_weights is not None and not label_weights.all():
            raise ValueError(f"class_weight is {class_weight!r}. Give both 0 and 1 some weight.")
        outcomes[f"y[:, {k}]"] = labels, label_weights
    return np.arange(len(outcomes)), outcomes, weights


def _kind_of_errors(outcomes: Outcomes, counts: Floats | None) -> Kind:
    """Use the Fisher information if every weight counts observations, and else the sandwich."""
    observed = 1 if counts is None else counts
    counted = all(
        label_weights is None or (label_weights == observed).all()
        for _, label_weights in outcomes.values()
    )
    return "information" if counted else "sandwich"


def _chosen_errors(estimates: list[Estimate], errors: str) -> tuple[Floats, Kind]:
    if errors == "auto":
        return np.array([e.errors for e in estimates]), estimates[0].kind
    if estimates[0].sandwich is None:
        raise ValueError("This model was saved without its sandwich errors. Fit it again.")
    return np.array([e.sandwich for e in estimates]), "sandwich"


def _logits(X: Matrix, coef: Floats, intercept: Floats) -> Floats:
    """X coefᵀ + intercept, computed in float64 and returned in the type of X."""
    if X.dtype == np.float64 or scipy.sparse.issparse(X):
        z = X @ coef.T
        z += intercept
        return z.astype(X.dtype, copy=False)
    z = np.empty((len(X), len(coef)), X.dtype)
    for rows in row_blocks(len(X), 16 * X.shape[1], at_least=16 * len(coef)):
        z[rows] = _logits(X[rows].astype(np.float64), coef, intercept)
    return z


def _with_both_classes(z: Floats) -> Floats:
    """A binary model's logit z as the pair (−z, z), whose sigmoids are (1 − σ(z), σ(z))."""
    return np.column_stack([-z, z]) if z.ndim == 1 else z
