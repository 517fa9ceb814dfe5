"""Every method of the estimators, against scikit-learn's nearest estimator.

A frame comes with labels that are words. `summary` has no match there, so it meets statsmodels.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from statistics import geometric_mean

import numpy as np
import pandas as pd
import scipy.linalg
import statsmodels.api as sm
from fit import AMOUNT, SHARE, drawn, log_loss
from peers import numpy_softmax
from sklearn.base import clone
from sklearn.gaussian_process import GaussianProcessClassifier, GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import FunctionTransformer

from cases.report import print_table, print_worst, speed_up
from cases.trial import SMALL, TENFOLD, USUAL, Case, Trial, between
from simplexbook import models

TOLERANCES = 10 ** -np.arange(3, 10, 0.5)
LARGEST_HESSIAN = 400  # coefficients; beyond it Newton's method is not the fastest
CHEAP_SUMMARY = 3e9  # rows × coefficients², beyond which statsmodels takes many seconds
ROWS_A_FIT = 60_000  # that a network sees, over all its epochs


@dataclass(frozen=True)
class Setting:
    size: str
    rows: int
    columns: int
    classes: int
    form: str = ""  # "float32", "frame", or neither: an array of float64

    def __str__(self):
        return f"{self.rows:,} × {self.columns}, K = {self.classes} {self.form}".strip()


def settings(seed):
    rng = np.random.default_rng(seed)
    small, tall, wide = (
        Setting(size, between(rng, *rows), between(rng, *columns), between(rng, 3, 8))
        for size, rows, columns in [
            (SMALL, (150, 400), (3, 8)),
            (USUAL, (30_000, 60_000), (8, 40)),
            (USUAL, (8_000, 16_000), (120, 300)),
        ]
    )
    return [
        *(small, replace(small, form="frame"), replace(tall, classes=2), tall),
        *(replace(tall, form="float32"), replace(tall, form="frame")),
        *(replace(wide, classes=2), wide, replace(tall, size=TENFOLD, rows=10 * tall.rows)),
    ]


def close(ours, theirs, tolerance=1e-4):
    return np.allclose(ours, theirs, rtol=tolerance, atol=tolerance)


def winners(answer):
    """The classes that labels, logits or probabilities point to."""
    if answer.dtype.kind != "f":
        return answer
    return answer.argmax(axis=1) if answer.ndim == 2 else (answer > 0).astype(int)


def same_winners(ours, theirs):
    return np.mean(winners(ours) == winners(theirs)) > 0.99


class Contest:
    """One of our classifiers and its rivals on one table. A subclass gives `ours` and `rivals`.

    Unless it says otherwise they are different models, so ours must only be about as accurate.
    """

    def __init__(self, seed, setting):
        self.seed, self.setting = seed, setting

    @cached_property
    def arrays(self):
        rng, setting = np.random.default_rng(self.seed), self.setting
        X, labels = drawn(rng.normal(size=(setting.rows, setting.columns)), setting.classes, rng)
        labels[: setting.classes] = range(setting.classes)
        return X.astype("float32" if setting.form == "float32" else float), labels

    @cached_property
    def table(self):
        X, labels = self.arrays
        if self.setting.form != "frame":
            return X, labels
        return pd.DataFrame(X).add_prefix("x"), pd.Series(labels).map("class {}".format)

    @property
    def training(self):
        return self.table

    @property
    def asked(self):
        return self.table[0]

    @cached_property
    def fitted(self):
        """Our model, and the first rival."""
        pair = self.ours(), next(iter(self.rivals().values()))
        return [model.fit(*self.training) for model in pair]

    def agree(self, ours, theirs):
        truth = self.arrays[1] if ours.dtype.kind == "f" else np.asarray(self.table[1])
        own, other = (np.mean(winners(a) == truth[: len(a)]) for a in (ours, theirs))
        return own > other - 0.1

    def predict_alike(self, ours, theirs):
        return self.agree(ours.predict(self.asked), theirs.predict(self.asked))

    def fit(self):
        rivals = {name: partial(m.fit, *self.training) for name, m in self.rivals().items()}
        return Trial(lambda: self.ours().fit(*self.training), rivals, self.predict_alike)

    def method(self, name, rival=None, rival_method=None, agree=None):
        ours, first = self.fitted
        rival = first if rival is None else rival
        theirs = {type(rival).__name__: partial(getattr(rival, rival_method or name), self.asked)}
        return Trial(partial(getattr(ours, name), self.asked), theirs, agree or self.agree)

    def trial(self, name):
        return getattr(self, name)() if hasattr(self, name) else self.method(name)

    def applies(self, name):
        return True


class Logistic(Contest):
    """Each solver gets the loosest tolerance that brings it to our loss, as fit.py defines that."""

    NAME = "LogisticClassifier"
    METHODS = "fit summary decision_function predict predict_proba predict_log_proba"

    def ours(self):
        return models.LogisticClassifier()

    def loss_of(self, model):
        X, labels = self.arrays
        return log_loss(X, labels, 1, model.intercept_, model.coef_)

    def tuned(self, solver, target):
        for tolerance in TOLERANCES:
            model = LogisticRegression(solver=solver, tol=tolerance, max_iter=1000)
            if self.loss_of(model.fit(*self.arrays)) <= target:
                break
        return model

    @cached_property
    def solvers(self):
        target = self.loss_of(self.ours().fit(*self.arrays)) * (1 + SHARE) + AMOUNT
        size = self.setting.columns * (self.setting.classes - 1)
        names = ["lbfgs", "newton-cholesky"][: 1 + (size < LARGEST_HESSIAN)]
        return {name: self.tuned(name, target) for name in names}

    def rivals(self):
        return {name: clone(model) for name, model in self.solvers.items()}

    def agree(self, ours, theirs):
        return close(ours, theirs, 0.02) if ours.dtype.kind == "f" else same_winners(ours, theirs)

    def summary(self):
        """With its fit, since the errors are computed once and then kept."""

        def by_statsmodels():
            model = sm.Logit if self.setting.classes == 2 else sm.MNLogit
            return model(self.arrays[1], design, check_rank=False).fit(disp=0).bse

        design = sm.add_constant(self.table[0])
        return Trial(
            lambda: models.LogisticClassifier(alpha=0).fit(*self.table).summary(),
            {"statsmodels": by_statsmodels},
            lambda table, errors: close(table.std_err, np.asarray(errors).T.ravel()),
        )

    def applies(self, name):
        size = self.setting.columns * (self.setting.classes - 1)
        return name != "summary" or self.setting.rows * size**2 < CHEAP_SUMMARY


class LeastSquares(Contest):
    NAME, METHODS = "ILRClassifier", "fit decision_function predict predict_proba"

    def ours(self):
        return models.ILRClassifier()

    def rivals(self):
        solvers = ["cholesky", "lsqr", "sparse_cg"]
        return {solver: RidgeClassifier(alpha=1e-6, solver=solver) for solver in solvers}

    def agree(self, ours, theirs):
        return same_winners(ours, theirs)

    def predict_proba(self):
        """`RidgeClassifier` has none, so this meets the other linear classifier."""
        rival = LogisticRegression().fit(*self.training)
        return self.method("predict_proba", rival, agree=super().agree)


class Network(Contest):
    """The same layers, batches, steps and epochs. scikit-learn's penalty is for a whole batch."""

    NAME, METHODS = "NetworkClassifier", "fit staged_fit decision_function predict predict_proba"

    @property
    def epochs(self):
        return int(np.clip(ROWS_A_FIT // self.setting.rows, 1, 30))

    def ours(self):
        return models.NetworkClassifier(epochs=self.epochs, random_state=0)

    def rivals(self):
        same = {"alpha": 0.128, "batch_size": 128, "learning_rate_init": 0.003, "random_state": 0}
        stop = {"max_iter": self.epochs, "n_iter_no_change": self.epochs}
        return {"MLPClassifier": MLPClassifier((128,), **same, **stop)}

    def staged_fit(self):
        def ours():
            model = self.ours()
            list(model.staged_fit(*self.training))
            return model

        def theirs():
            (model,) = self.rivals().values()
            for _ in range(self.epochs):
                model.partial_fit(*self.training, classes=classes)
            return model

        classes = np.unique(self.training[1])
        return Trial(ours, {"partial_fit": theirs}, self.predict_alike)

    def decision_function(self):
        return self.method("decision_function", rival_method="predict_proba")

    def applies(self, name):
        return name != "staged_fit" or self.setting.size != TENFOLD


class GaussianProcess(Contest):
    """Its cost is cubic, so it learns from one row in 1,000 and is asked about one in 50."""

    NAME, METHODS = "ILRGaussianProcessClassifier", "fit predict predict_proba predict_latent"

    @cached_property
    def training(self):
        return [part[: max(40, self.setting.rows // 1000)] for part in self.table]

    @cached_property
    def asked(self):
        return self.table[0][: max(150, self.setting.rows // 50)]

    def ours(self):
        return models.ILRGaussianProcessClassifier()

    def rivals(self):
        kernel = 1.0 * RBF(np.sqrt(2 * self.setting.columns))
        return {"GaussianProcessClassifier": GaussianProcessClassifier(kernel)}

    def predict_latent(self):
        ours, X = self.fitted[0], self.training[0]
        targets = scipy.linalg.helmert(self.setting.classes).T[self.arrays[1][: len(X)]]
        rival = GaussianProcessRegressor(ours.kernel_, alpha=ours.noise_, optimizer=None)
        theirs = partial(rival.fit(X, targets).predict, self.asked, return_std=True)
        return Trial(
            partial(ours.predict_latent, self.asked),
            {"GaussianProcessRegressor": theirs},
            lambda own, other: close(own[0].ravel() / ours.scale_, other[0].ravel(), 1e-3),
        )

    def applies(self, name):
        """Forty rows teach nothing about hundreds of columns."""
        return self.setting.columns < 100


class LogRatios(Contest):
    NAME, METHODS = "LogRatioTransformer", "fit transform inverse_transform get_feature_names_out"

    @cached_property
    def table(self):
        return np.exp(super().table[0]), None

    def ours(self):
        return models.LogRatioTransformer()

    def rivals(self):
        V = scipy.linalg.helmert(self.setting.columns).astype(self.arrays[0].dtype)
        rival = FunctionTransformer(
            lambda x: np.log(x) @ V.T,
            lambda y: numpy_softmax(y @ V),
            validate=True,
            check_inverse=False,
            feature_names_out=lambda _, names: [f"ilr{j}" for j in range(len(names) - 1)],
        )
        return {"FunctionTransformer": rival}

    def agree(self, ours, theirs):
        return close(ours, theirs)

    def predict_alike(self, ours, theirs):
        return close(ours.transform(self.asked), theirs.transform(self.asked))

    def both(self, name, *arguments, agree=close):
        ours, theirs = (partial(getattr(model, name), *arguments) for model in self.fitted)
        return Trial(ours, {"FunctionTransformer": theirs}, agree)

    def inverse_transform(self):
        return self.both("inverse_transform", self.fitted[0].transform(self.asked))

    def get_feature_names_out(self):
        return self.both("get_feature_names_out", agree=np.array_equal)

    def applies(self, name):
        """It has no use for the classes, and its names do not depend on the rows."""
        is_needed = name != "get_feature_names_out" or self.setting.size == SMALL
        return is_needed and self.setting.classes > 2


def cases(seed):
    for setting in settings(seed):
        for kind in (Logistic, LeastSquares, Network, GaussianProcess, LogRatios):
            contest, owner = kind(seed, setting), f"models.{kind.NAME}"
            for name in filter(contest.applies, kind.METHODS.split()):
                trial, also = partial(contest.trial, name), (owner,) * (name == "fit")
                yield Case(f"{owner}.{name}", "", str(setting), setting.size, trial, also)


def gap(case, result):
    return 1 / result.speed_up


def report(results):
    print_table("Speed-up over scikit-learn:", results, gap, speed_up)
    for kind, is_fit in [("fits", True), ("other calls", False)]:
        if ratios := [r.speed_up for c, r in results.items() if c.name.endswith("fit") == is_fit]:
            print(
                f"\nOf {len(ratios)} {kind}, **{sum(ratio < 1 for ratio in ratios)}** lose. The "
                f"geometric mean is {geometric_mean(ratios):.2f}×."
            )
    print_worst(results, gap)
