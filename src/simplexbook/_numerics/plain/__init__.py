"""The formulas in NumPy alone. Each computes in float64, and rounds its answer once."""

from simplexbook._numerics.plain.labels import nearest_vertex, smooth_labels, vertices
from simplexbook._numerics.plain.likelihoods import (
    bernoulli_loglik,
    bernoulli_loglik_and_grad,
    categorical_loglik,
    categorical_loglik_and_grad,
)
from simplexbook._numerics.plain.links import log_sigmoid, log_softmax, logit, sigmoid, softmax
from simplexbook._numerics.plain.logratios import (
    aitchison_distance,
    alr,
    alr_inv,
    closure,
    clr,
    ilr,
    ilr_inv,
    logits_of,
    replace_zeros,
)

__all__ = [
    "aitchison_distance",
    "alr",
    "alr_inv",
    "bernoulli_loglik",
    "bernoulli_loglik_and_grad",
    "categorical_loglik",
    "categorical_loglik_and_grad",
    "closure",
    "clr",
    "ilr",
    "ilr_inv",
    "log_sigmoid",
    "log_softmax",
    "logit",
    "logits_of",
    "nearest_vertex",
    "replace_zeros",
    "sigmoid",
    "smooth_labels",
    "softmax",
    "vertices",
]
