"""Classification as regression on the ILR coordinates of smoothed labels."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.linear_model import LinearRegression
from sklearn.multioutput import MultiOutputRegressor
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import check_is_fitted, has_fit_parameter

from simplexbook._numerics import checks
from simplexbook._numerics.arrays import Floats, refuse_masked
from simplexbook._numerics.labels import continuous_to_label, label_scale, label_to_continuous
from simplexbook.models._least_squares import least_squares
from simplexbook.models._readout import decision_of, logits_of, mean_to_probabilities
from simplexbook.models._targets import Classifier, as_targets, encode
from simplexbook.models._weights import row_weights, weighted_classes


class ILRClassifier(Classifier, BaseEstimator):
    """Any regressor as a classifier: it learns the targets L · V eₖ of `label_to_continuous`.

    A row gets the class whose target is nearest to the regressor's prediction m. `X` goes to the
    regressor untouched, so whatever that accepts (frames, text, sparse or missing values) will do.

    Parameters
    ----------
    regressor : scikit-learn regressor, default=None
        Least squares if None. One that has a single output is fitted once for each coordinate.
    gamma : float, default=0.3
        The smoothing γ, strictly between 0 and 1. It only sets the targets' scale,
        L = log(1 + K (1 − γ) / γ), so least squares predicts the same for every γ.

    Attributes
    ----------
    classes_ : ndarray of shape (K,)
    regressor_ : scikit-learn regressor
        The fitted copy, inside a `MultiOutputRegressor` if it needed one.

    Examples
    --------
    >>> model = ILRClassifier().fit([[0], [1], [2], [3]], ["low", "low", "high", "high"])
    >>> model.predict([[0.5], [2.5]]).tolist()
    ['low', 'high']
    """

    def __init__(self, regressor: BaseEstimator | None = None, gamma: float = 0.3) -> None:
        self.regressor = regressor
        self.gamma = gamma

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit a copy of the regressor to the K − 1 coordinates of each row's class.

        The weights go to the regressor. For least squares, a row of weight 2 counts as two rows.
        """
        gamma = checks.fraction(self.gamma, "gamma", ends=False)
        refuse_masked(X, "X")
        classes, labels = encode(as_targets(y))
        if (weights := row_weights(sample_weight, len(labels))) is not None:
            classes, kept = weighted_classes(classes, labels, weights)
            labels = np.zeros_like(labels)
            labels[weights > 0] = kept
        targets = label_to_continuous(labels, len(classes), gamma)
        if self.regressor is None:
            self.regressor_ = least_squares(X, targets, weights)
        else:
            self.regressor_ = _fit(_copy(self.regressor), X, targets, weights)
        self.classes_ = classes
        self._scale = label_scale(len(classes), gamma)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class whose target is nearest to each prediction m."""
        labels = continuous_to_label(self._coordinates(X), len(self.classes_))
        return self.classes_[labels]

    def decision_function(self, X: ArrayLike) -> Floats:
        """The logits z = Vᵀ m, of shape (n, K); for two classes z₁ − z₀, of shape (n,)."""
        return decision_of(self._coordinates(X))

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The probabilities p = Vᵀ m / L + 1 / K, or the nearest point of the simplex to them.

        If m is the mean of the targets, L · V p, this is exactly p; softmax(Vᵀ m) is not. A fitted
        mean can leave the simplex, and then some classes get probability 0. For log loss,
        calibrate `decision_function` with `CalibratedClassifierCV`.
        """
        return mean_to_probabilities(logits_of(self._coordinates(X)), self._scale)

    @property
    def n_features_in_(self) -> int:
        """The number of features that the regressor saw."""
        return self.regressor_.n_features_in_

    @property
    def feature_names_in_(self) -> np.ndarray:
        """The names of the features that the regressor saw, if they had names."""
        return self.regressor_.feature_names_in_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        regressor = LinearRegression() if self.regressor is None else self.regressor
        if hasattr(regressor, "__sklearn_tags__") and not isinstance(regressor, type):
            tags.input_tags = get_tags(regressor).input_tags
        return tags

    def _coordinates(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "regressor_")
        refuse_masked(X, "X")
        m = np.asarray(self.regressor_.predict(X)).reshape(-1, len(self.classes_) - 1)
        return checks.coordinates(m, "regressor_.predict(X)")


def _fit(
    regressor: BaseEstimator, X: ArrayLike, targets: Floats, weights: Floats | None
) -> BaseEstimator:
    if weights is not None and not has_fit_parameter(regressor, "sample_weight"):
        raise TypeError(
            f"{type(regressor).__name__}.fit takes no sample_weight. Choose a regressor that does, "
            "and put any transformers before the ILRClassifier."
        )
    outputs = get_tags(regressor).target_tags
    if targets.shape[1] == 1 and outputs.single_output:
        targets = targets[:, 0]
    elif not outputs.multi_output:
        regressor = MultiOutputRegressor(regressor)
    regressor.fit(X, targets, **({} if weights is None else {"sample_weight": weights}))
    return regressor


def _copy(regressor: BaseEstimator) -> BaseEstimator:
    usable = hasattr(regressor, "predict") and hasattr(regressor, "__sklearn_tags__")
    if not usable or isinstance(regressor, type) or is_classifier(regressor):
        raise TypeError(
            f"regressor is {regressor!r}. Pass an instance of a scikit-learn regressor, "
            "such as Ridge(), or None for least squares."
        )
    return clone(regressor)
