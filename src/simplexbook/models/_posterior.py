"""Gaussian-process regression of several outputs that share a kernel and its Cholesky factor."""

import numpy as np
from scipy.linalg import LinAlgError, cho_solve, cholesky, solve_triangular
from scipy.linalg.lapack import dpotri
from scipy.optimize import minimize
from sklearn.gaussian_process.kernels import Kernel

from simplexbook._numerics.arrays import Floats

_FIRST_NOISE, _NOISE_BOUNDS = 0.05, (1e-6, 10.0)
# Optimise log(noise + offset). In log(noise), convergence is slow when the best noise is 0.
_OFFSET = 1e-3


class Posterior:
    """The posterior given targets T, whose covariance is C = k(X, X) + noise · I."""

    def __init__(self, kernel: Kernel, noise: float, features: Floats, targets: Floats) -> None:
        self._kernel, self._features = kernel, features
        self._factor = _factor(kernel(features), noise)
        self._weights = cho_solve((self._factor, True), targets)

    def __len__(self) -> int:
        """The number of training rows."""
        return len(self._features)

    def mean(self, new: Floats) -> Floats:
        """k(new, X) C⁻¹ T."""
        return self._kernel(new, self._features) @ self._weights

    def mean_and_spread(self, new: Floats) -> Floats:
        """The columns of `mean`, then their spread √(k(new, new) − k(new, X) C⁻¹ k(X, new))."""
        cross = np.asarray_chkfinite(self._kernel(new, self._features))
        mean = cross @ self._weights
        explained = solve_triangular(
            self._factor, cross.T, lower=True, overwrite_b=True, check_finite=False
        )
        variances = self._kernel.diag(new) - np.einsum("ij,ij->j", explained, explained)
        return np.column_stack([mean, np.sqrt(np.maximum(variances, 0))])


def leave_one_out(
    kernel: Kernel, noise: float, features: Floats, targets: Floats
) -> tuple[Floats, Floats]:
    """Each row's mean tᵢ − (C⁻¹T)ᵢ / (C⁻¹)ᵢᵢ and spread √(1 / (C⁻¹)ᵢᵢ − noise), given the rest."""
    inverse = _inverse(_factor(kernel(features), noise))
    variances = 1 / np.diag(inverse)
    return targets - variances[:, None] * (inverse @ targets), np.sqrt((variances - noise).clip(0))


def evidence(
    kernel: Kernel, noise: float, features: Floats, targets: Floats
) -> tuple[float, Floats]:
    """The log marginal likelihood, and its gradient in `kernel.theta` and the noise.

    For m outputs it is −½ tr(TᵀC⁻¹T) − m/2 · log det 2πC, and its gradient in C is
    ½ (C⁻¹T TᵀC⁻¹ − m C⁻¹).
    """
    gram, gram_gradients = kernel(features, eval_gradient=True)
    factor = _factor(gram, noise)
    weights, outputs = cho_solve((factor, True), targets), targets.shape[1]
    log_determinant = 2 * np.log(np.diag(factor)).sum() + len(targets) * np.log(2 * np.pi)
    by_covariance = (weights / 2) @ weights.T - outputs / 2 * _inverse(factor)
    gradient = np.append(np.tensordot(by_covariance, gram_gradients, 2), np.trace(by_covariance))
    return -(np.vdot(targets, weights) + outputs * log_determinant) / 2, gradient


def maximise_evidence(kernel: Kernel, features: Floats, targets: Floats) -> tuple[Kernel, float]:
    """The kernel, within its bounds, and the noise that maximise the evidence."""

    def settings(logs: Floats) -> tuple[Kernel, float]:
        return kernel.clone_with_theta(logs[:-1]), float(np.exp(logs[-1]) - _OFFSET)

    def loss(logs: Floats) -> tuple[float, Floats]:
        try:
            value, gradient = evidence(*settings(logs), features, targets)
        except LinAlgError:
            return np.inf, np.zeros_like(logs)
        gradient[-1] *= np.exp(logs[-1])
        return -value / targets.size, -gradient / targets.size

    bounds = [*kernel.bounds, np.log(np.add(_NOISE_BOUNDS, _OFFSET))]
    start = np.append(kernel.theta, np.log(_FIRST_NOISE + _OFFSET))
    return settings(minimize(loss, start, jac=True, bounds=bounds, options={"ftol": 1e-7}).x)


def _factor(gram: Floats, noise: float) -> Floats:
    gram[np.diag_indices_from(gram)] += noise
    return cholesky(gram.T, lower=True, overwrite_a=True)


def _inverse(factor: Floats) -> Floats:
    lower = dpotri(factor, lower=True)[0]
    inverse = lower + lower.T
    np.fill_diagonal(inverse, lower.diagonal())
    return inverse
