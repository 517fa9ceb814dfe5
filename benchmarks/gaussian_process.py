"""The ILR Gaussian process beside other classifiers with an RBF kernel, on 500 digits.

OMP_NUM_THREADS=1 .venv/bin/python benchmarks/gaussian_process.py
"""

import time
from functools import partial

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process.kernels import RBF, ConstantKernel
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold

import simplexbook as sb
from simplexbook import datasets
from simplexbook.models import ILRGaussianProcessClassifier
from simplexbook.models._posterior import Posterior, evidence, leave_one_out

SEEDS = range(5)
SMALL_COUNTS = (1e-2, 1e-4, 1e-6, 1e-8, 1e-12)
LENGTHS, INVERSE_PENALTIES = (1, 1.25, 1.5, 2, 3), np.logspace(2, 7, 6)
PIXELS, DIGITS = datasets.digits()
DRAWS = np.random.default_rng(0).normal(size=(512, 1, 10))


class DirichletGP:
    """The method of Milios et al. (2018), with one kernel chosen by marginal likelihood."""

    def __init__(self, small_count):
        self.small_count = small_count

    def fit(self, X, y):
        counts = sb.one_hot(y, 10).T + self.small_count
        noises = np.log1p(1 / counts)
        targets = np.log(counts) - noises / 2
        targets -= targets.mean()
        tasks = [(noise, X, target[:, None]) for noise, target in zip(noises, targets, strict=True)]
        start = ConstantKernel(targets.var()) * RBF(3)

        def loss(logs):
            kernel = start.clone_with_theta(logs)
            values, slopes = zip(*(evidence(kernel, *task) for task in tasks), strict=True)
            return -sum(values) / targets.size, -sum(slopes)[:-1] / targets.size

        best = minimize(loss, start.theta, jac=True, method="L-BFGS-B", options={"ftol": 1e-7})
        kernel = start.clone_with_theta(best.x)
        self.posteriors = [Posterior(kernel, *task) for task in tasks]
        left_out = averaged([leave_one_out(kernel, *task) for task in tasks])
        self.left_out_loss = log_loss(y, left_out)
        return self

    def predict_proba(self, X):
        latents = [each.mean_and_spread(X) for each in self.posteriors]
        return averaged([(both[:, :-1], both[:, -1]) for both in latents])


class KernelSoftmax:
    """Kernel logistic regression, with its length scale and penalty chosen by cross-validation.

    It is softmax regression on features F whose products F Fᵀ are the kernel's matrix.
    """

    def fit(self, X, y):
        factors = {length: np.linalg.cholesky(RBF(length)(X)) for length in LENGTHS}
        losses = {length: validation_losses(factor, y) for length, factor in factors.items()}
        self.length = min(losses, key=lambda length: losses[length].min())
        self.rows, self.factor = X, factors[self.length]
        self.model = softmax_regression(INVERSE_PENALTIES[losses[self.length].argmin()])
        self.model.fit(self.factor, y)
        return self

    def predict_proba(self, X):
        features = np.linalg.solve(self.factor, RBF(self.length)(self.rows, X)).T
        return self.model.predict_proba(features)


def softmax_regression(inverse_penalty=1.0):
    return LogisticRegression(C=inverse_penalty, tol=1e-8, max_iter=2000, warm_start=True)


def validation_losses(features, y):
    """The log loss at each of INVERSE_PENALTIES, summed over five folds."""
    losses = np.zeros(len(INVERSE_PENALTIES))
    for seen, unseen in StratifiedKFold(5).split(features, y):
        model = softmax_regression()
        for place, inverse_penalty in enumerate(INVERSE_PENALTIES):
            model.set_params(C=inverse_penalty).fit(features[seen], y[seen])
            losses[place] += log_loss(y[unseen], model.predict_proba(features[unseen]))
    return losses


def averaged(normals):
    """The mean softmax, given each class's means and standard deviations."""
    means, deviations = (np.column_stack(part) for part in zip(*normals, strict=True))
    return sb.softmax(means + deviations * DRAWS).mean(axis=0)


def fitted(model, rows):
    """The fitted model, and the processor's seconds that it took."""
    start = time.process_time()
    model.fit(PIXELS[rows], DIGITS[rows])
    return model, time.process_time() - start


def with_temperature(chances, rows):
    logs = np.log(chances)
    best = minimize_scalar(
        lambda T: -sb.categorical_loglik(logs[rows] / T, DIGITS[rows]).sum(), bounds=(0.05, 5)
    )
    return sb.softmax(logs / best.x)


def scores(chances, rows):
    """Accuracy, log loss and the expected calibration error over ten bins."""
    chances, truth = chances[rows], DIGITS[rows]
    confidence, right = chances.max(axis=1), chances.argmax(axis=1) == truth
    gaps = np.bincount(np.minimum(10 * confidence, 9).astype(int), weights=confidence - right)
    return right.mean(), log_loss(truth, chances), np.abs(gaps).sum() / len(rows)


def measure(seed):
    order = np.random.default_rng(seed).permutation(len(DIGITS))
    train, extra, test = np.split(order, [500, 800])
    fit = partial(fitted, rows=train)
    dirichlets, seconds = zip(*(fit(DirichletGP(count)) for count in SMALL_COUNTS), strict=True)
    tuned = min(dirichlets, key=lambda model: model.left_out_loss)
    fits = {
        "ILR, tuned L": fit(ILRGaussianProcessClassifier()),
        "Kernel softmax, tuned": fit(KernelSoftmax()),
        "Dirichlet, tuned ε": (tuned, sum(seconds)),
        "Dirichlet, ε = 0.01": (dirichlets[0], seconds[0]),
        "Laplace": fit(GaussianProcessClassifier(ConstantKernel(100, (1, 1e7)) * RBF(3))),
    }
    chances = {name: model.predict_proba(PIXELS) for name, (model, _) in fits.items()}
    chances["Laplace, with T"] = with_temperature(chances["Laplace"], extra)
    fits["Laplace, with T"] = fits["Laplace"]
    rows = {name: (*scores(chances[name], test), fits[name][1]) for name in fits}
    losses = ", ".join(f"{row[1]:.3f}" for row in rows.values())
    ours = fits["ILR, tuned L"][0]
    settings = f"L = {ours.scale_:.0f}, a = {ours.linear_weight_:.3f}"
    rival = fits["Kernel softmax, tuned"][0]
    settings += f", λ = {rival.length}, C = {rival.model.C:g}"
    print(f"seed {seed}: {settings}, ε = {tuned.small_count:g}, log losses {losses}")
    return rows


if __name__ == "__main__":
    ILRGaussianProcessClassifier().fit(PIXELS[:50], DIGITS[:50]).predict_proba(PIXELS)
    runs = [measure(seed) for seed in SEEDS]
    print("| | Accuracy | Log loss (worst) | ECE (worst) | Fit, CPU s |\n|---|---|---|---|---|")
    for name in runs[0]:
        table = np.array([run[name] for run in runs])
        mean, worst = table.mean(axis=0), table.max(axis=0)
        losses = f"{mean[1]:.3f} ({worst[1]:.3f}) | {mean[2]:.3f} ({worst[2]:.3f})"
        print(f"| {name} | {mean[0]:.1%} | {losses} | {mean[3]:.1f} |")
