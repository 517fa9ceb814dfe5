"""Whole fits of the linear estimators, each beside the fastest peer that reaches the same loss.

.venv/bin/python benchmarks/fit.py [--rounds 5] [--only digits ...] [--verbose]

Prints the tables of docs/models.md. Everything runs on one thread, and is timed in CPU seconds.
A peer's own stopping rule is switched off, and it is given the fewest iterations that bring it to
our loss, found to within a tenth. The fastest peers then take turns with us, and the speed-up is
the median of the rounds' ratios. `--verbose` shows every trial on standard error.
"""

import argparse
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy.sparse
import statsmodels.api as sm
from scipy.signal import lfilter
from scipy.special import log_softmax
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.preprocessing import OneHotEncoder
from threadpoolctl import threadpool_limits

from simplexbook import label_to_continuous
from simplexbook.models import ILRClassifier, LogisticClassifier

# A peer may stop this far above our loss: a share of it, and an amount for a loss near 0.
SHARE, AMOUNT = 1e-7, 1e-4
NO_TOLERANCE = 1e-15

FIRST_FIT = """
import time, numpy as np
from simplexbook.models import LogisticClassifier
X = np.random.default_rng(0).normal(size=(1000, 5))
for _ in range(2):
    start = time.process_time()
    LogisticClassifier().fit(X, np.arange(1000) % 3)
    print(time.process_time() - start)
"""


def survey(name, binary):
    data = getattr(sm.datasets, name).load_pandas()
    y = data.endog.to_numpy()
    return data.exog.to_numpy(), (y > 0 if binary else y).astype(int)


def drawn(X, num_classes, rng, spread=2):
    """X, and labels from a softmax whose logits have this standard deviation."""
    z = X @ rng.normal(size=(X.shape[1], num_classes))
    z -= z.mean(axis=0)
    return X, (spread * z / z.std() + rng.gumbel(size=z.shape)).argmax(axis=1)


def gaussian(rows, columns, num_classes, dtype=np.float64):
    """Columns that are independent and scaled, on which plain iterative solvers do best."""
    rng = np.random.default_rng(0)
    return drawn(rng.standard_normal((rows, columns), dtype), num_classes, rng)


def correlated():
    """Each column has a correlation of 0.9 with the one before it."""
    rng = np.random.default_rng(0)
    return drawn(lfilter([0.19**0.5], [1, -0.9], rng.normal(size=(15_000, 250))), 2, rng)


def one_hot():
    """Ten categories of 3 to 100 levels, where the k-th level has a share in proportion to 1/k."""
    rng = np.random.default_rng(0)
    shares = [1 / np.arange(1, levels + 1) for levels in (3, 4, 5, 8, 10, 20, 30, 50, 70, 100)]
    codes = np.column_stack([rng.choice(len(p), 50_000, p=p / p.sum()) for p in shares])
    return drawn(OneHotEncoder().fit_transform(codes), 2, rng, spread=1)


def text():
    """Counts of 60 words a row, from a vocabulary of 100,000 that follows Zipf's law."""
    rng = np.random.default_rng(0)
    rows, length, shares = 10_000, 60, 1 / np.arange(10, 100_010)
    words = rng.choice(len(shares), rows * length, p=shares / shares.sum()).astype(np.int32)
    places = np.repeat(np.arange(rows, dtype=np.int32), length), words
    X = scipy.sparse.csr_array((np.ones(len(words)), places), shape=(rows, len(shares)))
    return drawn(X, 2, rng, spread=4)


PROBLEMS = {
    "anes96": partial(survey, "anes96", binary=False),
    "fair": partial(survey, "fair", binary=True),
    "randhie": partial(survey, "randhie", binary=True),
    "digits": partial(load_digits, return_X_y=True),
    "dense": partial(gaussian, 100_000, 50, 10),
    "classes": partial(gaussian, 10_000, 30, 50),
    "tall": partial(gaussian, 100_000, 50, 2),
    "columns": partial(gaussian, 15_000, 250, 2),
    "float32": partial(gaussian, 15_000, 250, 2, np.float32),
    "correlated": correlated,
    "square": partial(gaussian, 8_000, 800, 2),
    "wide": partial(gaussian, 300, 5_000, 2),
    "one-hot": one_hot,
    "text": text,
}


def logistic(X, y, alpha):
    model = LogisticClassifier(alpha).fit(X, y)
    return model.intercept_, model.coef_


def scikit_learn(solver, X, y, alpha, steps):
    # liblinear penalises the intercept, unless its column is made large.
    options = {"intercept_scaling": 100} if solver == "liblinear" else {}
    C = 1 / alpha if alpha else 1e12 if options else np.inf
    model = LogisticRegression(C=C, solver=solver, tol=NO_TOLERANCE, max_iter=steps, **options).fit(
        X, y
    )
    return model.intercept_, model.coef_


def statsmodels(X, y, alpha, steps):
    model = (sm.Logit if y.max() == 1 else sm.MNLogit)(y, X, check_rank=False)
    params = model.fit(disp=0, tol=NO_TOLERANCE, maxiter=steps, skip_hessian=True).params
    params = params[None] if params.ndim == 1 else np.vstack([np.zeros(len(params)), params.T])
    return params[:, 0], params[:, 1:]


def logistic_peers(X, y, alpha):
    """Those that can take the problem, without a Hessian too large to compete."""
    size = y.max() * X.shape[1]
    solvers = ["lbfgs", "newton-cg", "sag", "saga"]
    solvers += ["newton-cholesky"] * int(size < 5000) + ["liblinear"] * int(y.max() == 1)
    found = {solver: partial(scikit_learn, solver, X, y, alpha) for solver in solvers}
    if alpha == 0 and not scipy.sparse.issparse(X) and len(y) * size**2 < 1e10:
        found["statsmodels"] = partial(statsmodels, sm.add_constant(X), y, alpha)
    return found


def log_loss(X, y, alpha, intercept, coef):
    """The penalised loss, by SciPy for every contender."""
    coef = coef.astype(float)
    z = X @ coef.T + intercept
    z = np.column_stack([0 * z, z]) if z.shape[1] == 1 else z
    return alpha / 2 * np.sum(coef**2) - log_softmax(z, axis=1)[np.arange(len(y)), y].sum()


def least_squares(X, y):
    return ILRClassifier().fit(X, y).regressor_


def ridge(solver, X, y, steps):
    return RidgeClassifier(1e-8, solver=solver, tol=NO_TOLERANCE, max_iter=steps).fit(X, y)


def ridge_peers(X, y):
    """`cholesky` cannot fit an intercept to a sparse X."""
    solvers = ["lsqr", "sparse_cg"] + ["cholesky"] * (not scipy.sparse.issparse(X))
    return {solver: partial(ridge, solver, X, y) for solver in solvers}


def squared_error(X, y, model):
    """The sum of squared errors, as if the model's targets had a total sum of squares of n."""
    K = y.max() + 1
    if isinstance(model, RidgeClassifier):
        targets = 2 * np.eye(K)[y, int(K == 2) :] - 1
    else:
        targets = label_to_continuous(y, K)
    errors = X @ np.atleast_2d(model.coef_).T.astype(float) + model.intercept_ - targets
    return np.sum(errors**2) / targets.var(axis=0).sum()


def timed(fit):
    start = time.process_time()
    result = fit()
    return time.process_time() - start, result


@dataclass
class Search:
    """For one peer, the most iterations known to be too few and the fewest known to be enough."""

    name: str
    fit: Callable
    too_few: int = 0
    enough: int | None = None
    at_least: float = 0.0
    seconds: float = np.inf

    def next_steps(self):
        if self.enough is None:
            return max(1, 2 * self.too_few) if self.too_few < 10_000 else None
        return (self.too_few + self.enough) // 2 if self.enough > 1.1 * self.too_few + 1 else None

    def advance(self, excess):
        steps = self.next_steps()
        try:
            seconds, result = timed(partial(self.fit, steps))
        except np.linalg.LinAlgError:
            self.at_least = np.inf
            return "a singular Hessian"
        if seconds < 0.05:
            seconds = min(seconds, timed(partial(self.fit, steps))[0])
        above = excess(result)
        if above <= 0:
            self.enough, self.seconds = steps, seconds
        else:
            self.too_few, self.at_least = steps, seconds
        return f"{steps} iterations, {seconds:.4f} s, {above:+.1e} above"


def fastest_peers(ours, peers, loss, verbose):
    """A race: the peer that may yet be quickest goes next, until none can beat the best."""
    target = loss(ours()) * (1 + SHARE) + AMOUNT
    searches = [Search(name, fit) for name, fit in peers.items()]
    best = np.inf
    while hopeful := [s for s in searches if s.at_least < best and s.next_steps()]:
        search = min(hopeful, key=lambda s: s.at_least)
        outcome = search.advance(lambda model: loss(model) - target)
        best = min(best, search.seconds)
        if verbose:
            print(f"  {search.name}: {outcome}", file=sys.stderr)
    return [search for search in searches if search.seconds < 1.3 * best]


def contest(ours, peers, loss, rounds, verbose):
    """Our time, the fastest peer, its time, and the speed-up."""
    rivals = fastest_peers(ours, peers, loss, verbose)
    fits = [ours, *(partial(s.fit, s.enough) for s in rivals)]
    rounds *= 5 if rivals[0].seconds < 0.05 else 1
    times = np.array([[timed(fit)[0] for fit in fits] for _ in range(rounds)])
    ratios, seconds = np.median(times[:, 1:] / times[:, :1], axis=0), np.median(times, axis=0)
    best = ratios.argmin()
    return seconds[0], rivals[best].name, seconds[1 + best], ratios[best]


def milliseconds(seconds):
    return f"{1000 * seconds:,.{1 if seconds < 0.01 else 0}f}"


def logistic_contests(X, y):
    """For each row of the table: its α, then our fit, the peers' fits, and the loss."""
    for alpha in (0, 1):

        def loss(model, alpha=alpha):
            return log_loss(X, y, alpha, *model)

        yield alpha, partial(logistic, X, y, alpha), logistic_peers(X, y, alpha), loss


def ilr_contests(X, y):
    yield 0, partial(least_squares, X, y), ridge_peers(X, y), partial(squared_error, X, y)


def print_table(contests, options):
    print("| Data | Rows × columns, classes | α | Ours, ms | Fastest peer | Its ms | Speed-up |")
    print(f"|{'---|' * 7}")
    ratios = []
    for name in options.only:
        X, y = PROBLEMS[name]()
        for alpha, *contenders in contests(X, y):
            own, peer, theirs, ratio = contest(*contenders, options.rounds, options.verbose)
            ratios.append(ratio)
            problem = f"{name} | {X.shape[0]:,} × {X.shape[1]:,}, {y.max() + 1} | {alpha}"
            times = f"{milliseconds(own)} | {peer} | {milliseconds(theirs)}"
            print(f"| {problem} | {times} | {ratio:.1f}× |", flush=True)
    print(f"\nThe geometric mean is **{np.exp(np.mean(np.log(ratios))):.1f}×**.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", nargs="+", choices=PROBLEMS, default=list(PROBLEMS))
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for title, contests in [
        ("LogisticClassifier", logistic_contests),
        ("ILRClassifier", ilr_contests),
    ]:
        print(f"\n{title}\n")
        print_table(contests, options)
    fresh = subprocess.check_output([sys.executable, "-c", FIRST_FIT], text=True)
    first, second = (milliseconds(float(line)) for line in fresh.split())
    print(f"\nIn a new process a small logistic fit takes {first} ms, and the next {second} ms.")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
