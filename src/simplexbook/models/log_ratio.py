"""The log-ratio transforms as a step of a scikit-learn pipeline."""

from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags, assert_all_finite
from sklearn.utils.validation import check_is_fitted, validate_data

from simplexbook._numerics import checks, logratios
from simplexbook._numerics.arrays import Floats, refuse_masked
from simplexbook._numerics.names import in_order, names_of, row_names_of
from simplexbook.models._inputs import FLOATS


class LogRatioTransformer(TransformerMixin, BaseEstimator):
    """Rows of parts, such as counts or percentages, as log-ratios that any model can take.

    Each row is transformed on its own, so `fit` learns only the columns. Call
    `set_output(transform="pandas")` to get frames with named coordinates.

    Parameters
    ----------
    kind : {"ilr", "clr", "alr"}, default="ilr"
        `ilr` gives K − 1 coordinates that keep Aitchison distances. `clr` gives K that sum to
        zero, one for each part. `alr` gives the K − 1 log-ratios to the last part.
    basis : array or frame of shape (K − 1, K), default=None
        For "ilr" only: a basis, such as one from `balance_basis`. Helmert's if None. A frame's
        columns are matched to those of `X` by name, and its rows' names name the coordinates.
    delta : float, default=None
        The share δ of its row that `replace_zeros` gives to each zero. If None, a zero is refused.

    Attributes
    ----------
    basis_ : ndarray of shape (K − 1, K), or None
        The `basis` that was given, with its columns in the order of those of `X`.
    n_features_in_ : int
    feature_names_in_ : ndarray of shape (K,)
        Only if `X` had named columns.

    Examples
    --------
    >>> transformer = LogRatioTransformer("alr").fit([[1, 2, 5]])
    >>> transformer.get_feature_names_out(["sand", "silt", "clay"]).tolist()
    ['log(sand/clay)', 'log(silt/clay)']
    >>> transformer.inverse_transform(transformer.transform([[1, 2, 5]])).round(4).tolist()
    [[0.125, 0.25, 0.625]]
    """

    def __init__(
        self,
        kind: Literal["ilr", "clr", "alr"] = "ilr",
        *,
        basis: ArrayLike | None = None,
        delta: float | None = None,
    ) -> None:
        self.kind = kind
        self.basis = basis
        self.delta = delta

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Check the settings and the parts, and note the columns. `y` is ignored."""
        if self.kind not in ("ilr", "clr", "alr"):
            raise ValueError(f"kind is {self.kind!r}. Choose 'ilr', 'clr' or 'alr'.")
        if self.basis is not None and self.kind != "ilr":
            raise ValueError(f"kind is {self.kind!r}, which has no basis. Choose kind='ilr'.")
        num_parts = self._parts(X, reset=True).shape[1]
        self.basis_ = None
        if self.basis is not None:
            V = checks.basis(self.basis, num_parts)
            self.basis_ = in_order(V, names_of(self.basis), names_of(X), "basis", "X").copy()
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """The log-ratios of each row: K columns for "clr", and otherwise K − 1."""
        check_is_fitted(self, "basis_")
        parts = self._parts(X, reset=False)
        if self.kind == "ilr":
            return logratios.ilr(parts, self.basis_)
        return logratios.clr(parts) if self.kind == "clr" else logratios.alr(parts)

    def inverse_transform(self, X: ArrayLike) -> Floats:
        """The compositions with these coordinates. Rows sum to 1, and a replaced zero is δ."""
        names = list(self.get_feature_names_out())
        y = checks.coordinates(X, "X")
        if y.ndim != 2 or y.shape[1] != len(names):
            raise ValueError(f"X has shape {y.shape}. Pass rows of {len(names)} coordinates.")
        y = in_order(y, names_of(X), names, "X", "the transformer's output")
        if self.kind == "ilr":
            return logratios.ilr_inv(y, self.basis_)
        return logratios.clr_inv(y) if self.kind == "clr" else logratios.alr_inv(y)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        """The coordinates' names, such as `ilr0`, `clr(sand)` or `log(sand/clay)`."""
        check_is_fitted(self, "basis_")
        parts = OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        if self.kind == "clr":
            names = [f"clr({part})" for part in parts]
        elif self.kind == "alr":
            names = [f"log({part}/{parts[-1]})" for part in parts[:-1]]
        else:
            names = _row_names(self.basis) or [f"ilr{j}" for j in range(len(parts) - 1)]
        return np.array(names, dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _parts(self, X: ArrayLike, *, reset: bool) -> Floats:
        refuse_masked(X, "X")
        options = {"ensure_min_features": 1 + reset, "ensure_all_finite": False}
        x = validate_data(self, X, dtype=FLOATS, reset=reset, **options)
        if self.delta is None:
            if not 0 < x.min() <= x.max() < np.inf:
                self._refuse_bad_parts(x)
            return x
        try:
            return logratios.replace_zeros(x, self.delta)
        except ValueError as error:
            refusal = error
        self._refuse_bad_parts(x)  # so that the error names X, where X is its cause
        raise refusal

    def _refuse_bad_parts(self, x: Floats) -> None:
        assert_all_finite(x, estimator_name=type(self).__name__, input_name="X")
        # scikit-learn's checks look for these first words.
        negative = "Negative values in data cannot be parts: correct or drop the row."
        checks.refuse_entries(x < 0, x, "X", negative)
        checks.parts(x, "X", zeros=True)
        remedy = "A log-ratio needs positive parts: set delta, the share that replaces a zero."
        checks.refuse_entries(self.delta is None and x == 0, x, "X", remedy)


def _row_names(basis: object) -> list[str]:
    """The names of a frame's rows, if they are distinct words."""
    names = row_names_of(basis) or []
    words = [name for name in names if isinstance(name, str)]
    return words if len(set(words)) == len(names) else []
