"""The book's seven homework sets, against answers that are worked out here with numbers alone."""

import re
from collections import Counter
from functools import cache

import mpmath as mp
import numpy as np
import pytest
from books import REPOSITORY
from scipy.linalg import helmert
from scipy.optimize import brentq
from scipy.special import expit, softmax
from scipy.stats import dirichlet, entropy

from simplexbook.course.homework.source import homeworks_of
from simplexbook.course.homework.versions import VERSIONS
from simplexbook.exercises._kinds.credit import credit_for
from simplexbook.publish.book import Book
from simplexbook.publish.notebooks.files import read_notebook

# One worker loads the sets for all these tests.
pytestmark = pytest.mark.xdist_group("homework sets")
log, exp = np.log, np.exp


@cache
def homeworks():
    return homeworks_of(Book(REPOSITORY))


def question(name):
    week, number = map(int, name.split("."))
    return homeworks()[week - 1].questions[number - 1]


def source_of(week):
    return "\n".join(cell.source for cell in read_notebook(homeworks()[week - 1].path).cells)


def slope(f, x, h=1e-5):
    """Central differences in each entry of x. The axes of x come first."""
    steps = h * np.eye(np.size(x)).reshape(-1, *np.shape(x))
    slopes = np.array([(f(x + step) - f(x - step)) / (2 * h) for step in steps])
    return slopes.reshape(np.shape(x) + slopes.shape[1:])


def clr(x):
    return log(x) - log(x).mean()


def smoothed(K, gamma):
    return (1 - gamma) * np.eye(int(K)) + gamma / K


def chain_and_coins(first, if_on, if_off):
    joint = np.array([[1 - if_off, if_off], [1 - if_on, if_on]]) * [[1 - first], [first]]
    return joint[1, 0], joint[1].sum() * joint[:, 0].sum()


def after_a_step(*numbers):
    z = log(numbers[:3])
    return softmax(z + numbers[3] * slope(lambda z: log(softmax(z)[0]), z))[0]


def relu_slopes(x, *weights):
    U, W = np.reshape(weights, (2, 2))
    return slope(lambda U: log(expit(-np.maximum(0, x * U) @ W)), U)


def misread(_, w, gamma):
    V = helmert(2)
    return softmax(V.T @ V @ log(smoothed(2, gamma)) @ [w, 1 - w])[0]


def influence_shares(q, wrong):
    def share(loss):
        z = log([q, 1 - q])
        influences = np.linalg.norm(slope(lambda z: loss(softmax(z)), z), axis=0)
        return wrong * influences[1] / (influences @ [1 - wrong, wrong])

    return share(log), share(lambda q: (1 - q**0.7) / 0.7)


def first_author(*logs):
    weights = [prior * mp.exp(value) for prior, value in zip((0.5, 0.3, 0.2), logs, strict=True)]
    return float(weights[0] / sum(weights))


def gp_posterior(scale, noise, *targets):
    """Add the likelihood's precision to the prior's, at the inputs 0, -1 and 1."""
    x = np.array([0, -1, 1])
    prior = exp(-((x[:, None] - x) ** 2) / (2 * scale**2))
    covariance = np.linalg.inv(np.linalg.inv(prior) + np.diag([0, 1, 1]) / noise)
    return covariance[0, 1:] @ targets / noise, covariance[0, 0]


def brier_terms(share, low, right_if_low, high, right_if_high):
    """The falls in the score from recalibrating, and from telling the two groups apart."""
    u, y = np.array([share, 1 - share]), np.array([right_if_low, right_if_high])
    stated, calibrated, pooled = (
        u @ (y * (1 - x) ** 2 + (1 - y) * x**2) for x in (np.array([low, high]), y, u @ y)
    )
    return stated - calibrated, pooled - calibrated


def odds_ratio_interval(*counts):
    """The Wald interval of a logistic regression with an intercept and one indicator."""
    n, m = np.reshape(counts, (2, 2)).T
    X, q = np.array([[1, 1], [1, 0]]), m / n
    variance = np.linalg.inv(X.T @ np.diag(n * q * (1 - q)) @ X)[1, 1]
    fit = np.linalg.solve(X, log(q / (1 - q)))[1]
    return exp(fit + 1.96 * np.sqrt(variance) * np.array([-1, 1]))


def balance_variances(t12, t13, t23):
    """From the covariance of the ALR, which has to be a possible one."""
    shared = (t13 + t23 - t12) / 2
    factor = np.linalg.cholesky([[t13, shared], [shared, t23]])
    return ((helmert(3)[:, :2] @ factor) ** 2).sum(axis=1)


# Each takes the numbers in a version's sentence, in order.
NUMBERS = {
    "1.1": lambda ratio, q: brentq(lambda x: ratio**x / (1 + ratio**x) - q, 0, 50),
    "1.2": lambda *numbers: chain_and_coins(*numbers[1::2]),
    "2.1": after_a_step,
    "2.2": relu_slopes,
    "3.1": lambda K, gamma: entropy(smoothed(K, gamma)[0]),
    "3.2": lambda *y: softmax(np.linalg.lstsq(helmert(3), y, rcond=None)[0]),
    "4.1": misread,
    "4.2": influence_shares,
    "5.1": first_author,
    "5.2": gp_posterior,
    "6.1": brier_terms,
    "6.2": odds_ratio_interval,
    "7.1": lambda _, *dots: softmax(np.divide([*dots[:3], -np.inf], 4)) @ [4, 1, 2, 8],
    "7.2": balance_variances,
}


def formulas():
    """Yield a name, an answer that both Python and the checker read, its letters and its value."""
    rng = np.random.default_rng(0)
    X, G, R = rng.normal(size=(3, 4, 4))
    z, u, t, theta = rng.normal(size=(4, 4))
    p, w = rng.dirichlet(np.ones(4), 2)
    tall, U, W = rng.normal(size=(3, 4, 3))
    q, V, j = softmax(z), helmert(4), 1

    def root(f, low, high):
        return brentq(lambda x: slope(f, x), low, high)

    value = root(lambda q: 7 * log(1 / 4 + q / 2) + 13 * log(3 / 4 - q / 2), 0, 1)
    yield "1.4", "2*m/n - 1/2", {"m": 7, "n": 20}, value
    value = slope(lambda u: np.sum(log(expit(-X @ exp(u))) + p * (X @ exp(u))), u)
    letters = {"X": X, "p": p, "q": expit(X @ exp(u)), "theta": exp(u)}
    yield "1.5", "diag(theta) @ X.T @ (p - q)", letters, value
    value = slope(lambda z: log(1 - expit(-z).prod()), z)[j]
    yield "1.6", "q[j]/(1 - r) - q[j]", {"q": expit(z), "r": expit(-z).prod()}, value

    counts = np.arange(500)
    value = brentq(lambda z: counts @ softmax(counts * z) - 3, -5, -0.1)
    yield "2.4", "log(q/(1 + q))", {"q": 3}, value
    value = slope(lambda z: p @ log(softmax(z)) - 0.3 * log(exp(z).sum()) ** 2, z)[j]
    letters = {"p": p, "q": q, "alpha": 0.3, "S": exp(z).sum()}
    yield "2.5", "p[j] - q[j]*(1 + 2*alpha*log(S))", letters, value
    value = slope(lambda x: np.sum(U * (x + np.tanh(x @ W[:3]))), tall)
    letters = {"G": U, "H": np.tanh(tall @ W[:3]), "W": W[:3]}
    yield "2.6", "G + (G * (1 - H**2)) @ W.T", letters, value

    value = brentq(lambda gamma: smoothed(3, gamma)[0] @ [0.02, 0.5, 0.48] - 0.04, 0, 1)
    yield "3.4", "w/(1/K - w)", {"K": 3, "w": 0.02}, value
    value = slope(lambda x: clr(x) @ clr(x), exp(z))[j]
    yield "3.5", "2*z[j]/x[j]", {"x": exp(z), "z": clr(exp(z))}, value
    value = slope(lambda z: np.sum((p - softmax(z)) ** 2) / 2, z)
    yield "3.6", "diag(q) @ (q - p) - (q @ (q - p)) * q", {"p": p, "q": q}, value

    value = np.sum((2.5 * V @ q - 2.5 * V @ w) ** 2)
    yield "4.4", "L**2 * np.sum((q - w)**2)", {"L": 2.5, "q": q, "w": w}, value
    value = 0.1 * V.T @ slope(lambda y: p @ log(softmax(V.T @ y)) - 0.15 * y @ y, V @ z)
    letters = {"eta": 0.1, "alpha": 0.3, "p": p, "q": q, "z": z - z.mean()}
    yield "4.5", "eta*(p - q - alpha*z)", letters, value
    value = root(lambda mu: log(0.49 + (2 - mu) ** 2) + log(0.49 + (2 + mu) ** 2), 0.1, 2)
    yield "4.6", "sqrt(d**2 - kappa**2)", {"d": 2, "kappa": 0.7}, value

    value = root(lambda v: -30 / (2 * (v + 0.25)) - 4 * log(v + 0.25), 0, 20)
    yield "5.4", "S/n - s**2", {"S": 30, "n": 8, "s": 0.5}, value
    G = G @ G.T
    value = slope(lambda w: np.sum((t - G @ w) ** 2) / 2 + 0.15 * w @ G @ w, u)
    yield "5.5", "G @ (C @ w - t)", {"G": G, "C": G + 0.3 * np.eye(4), "w": u, "t": t}, value
    value = slope(lambda epsilon: log(softmax(z * (1 + epsilon * u))[j]), 0.1)
    letters = {"z": z, "u": u, "q": softmax(z * (1 + 0.1 * u))}
    yield "5.6", "z[j]*u[j] - np.sum(q*z*u)", letters, value

    value = root(lambda z: 0.8 * exp(-z) + 0.2 * exp(z), -5, 5)
    yield "6.4", "log(w/(1 - w))/2", {"w": 0.8}, value
    scores = slope(lambda theta: log(softmax(tall @ theta)), theta[:3])
    letters = {"X": tall, "q": softmax(tall @ theta[:3])}
    value = scores * letters["q"] @ scores.T
    yield "6.5", "X.T @ (diag(q) - q @ q.T) @ X", letters | {"q": letters["q"][:, None]}, value
    value = slope(lambda z: entropy(softmax(z), w), z)[j]
    yield "6.6", "q[j]*(log(q[j]/w[j]) - R)", {"q": q, "w": w, "R": entropy(q, w)}, value

    value = brentq(lambda x: exp(-exp(z - x)).prod() - 0.3, -5, 9)
    yield "7.4", "log(S/log(1/u))", {"S": exp(z).sum(), "u": 0.3}, value
    value, letters = theta @ dirichlet(5 * q).cov() @ theta, {"q": q, "theta": theta, "S": 5}
    yield "7.5", "(np.sum(q*theta**2) - np.sum(q*theta)**2)/(S + 1)", letters, value
    value = slope(lambda X: np.sum(R * (X @ U @ (X @ W).T)) / np.sqrt(3), X)
    letters = {"R": R, "Q": X @ U, "K": X @ W, "U": U, "W": W, "D": 3}
    yield "7.6", "(R @ K @ U.T + R.T @ Q @ W.T)/sqrt(D)", letters, value


def lines_as_numbers():
    """The value of each line of each set's question 3, at one point."""
    a, b, z, x = 0.3, 1.1, np.array([0.2, -1.0, 0.7]), np.array([0.5, 0.3, 0.2])
    q, both, soft, theta = softmax(z), exp(a + b), log(1 + exp(-b)), z - z.mean()
    yield (
        expit(a) * expit(b),
        exp(a) / (1 + exp(a)) * exp(b) / (1 + exp(b)),
        both / ((1 + exp(a)) * (1 + exp(b))),
        both / (1 + both),
    )
    yield (
        slope(lambda z: softmax(z) @ softmax(z), z)[0],
        2 * q @ slope(softmax, z)[0],
        2 * q @ ([1, 0, 0] - q) * q[0],
        2 * q[0] * (q[0] - q @ q),
        2 * q[0] * (q[0] - q.sum() ** 2),
    )
    yield clr(b * x)[0], log(b * x[0] / (b * x.prod()) ** (1 / 3))
    yield (
        slope(lambda a: b**2 / (2 * exp(a) ** 2) + log(exp(a)), a),
        slope(lambda a: b**2 / 2 * exp(-2 * a) + a, a),
        1 - b**2 / 2 * exp(-2 * a),
    )
    yield (
        log(slope(expit, b)),
        log(expit(b)) + log(expit(-b)),
        -soft - log(1 + exp(b)),
        -soft - log(exp(b) * (1 + exp(-b))),
        -soft - (b + soft),
        -b,
    )
    votes = np.array([0, 0, 0, 1])
    yield np.var(3 * (votes - 0.25)), np.var(3 * votes - 0.75), np.var(3 * votes), 3 * votes.var()
    yield (
        theta @ (log(q * x / (q @ x)) - log(x)),
        theta @ (log(q) - log(q @ x)),
        theta @ log(q) - log(q @ x) * theta.sum(),
        theta @ log(q),
        theta.sum() * log(q).sum(),
    )


FORMULAS = {name: rest for name, *rest in formulas()}


@pytest.mark.parametrize("week", range(1, 8))
def test_a_set_has_every_kind_and_three_questions_on_each_of_its_chapters(week):
    homework = homeworks()[week - 1]
    assert (len(homeworks()), homework.name, homework.possible) == (7, f"hw-{week}", 20)
    kinds = Counter(q.exercise.data["kind"] for q in homework.questions)
    assert kinds == {"number": 2, "algebra": 2, "solve": 1, "wrong line": 1}
    chapters = Counter(map(int, re.findall(r"\*\*Solution \(chapter (\d+)\)", source_of(week))))
    assert chapters == {2 * week - 1: 3, 2 * week: 3}
    assert all(f"{week}.{n}" in NUMBERS | FORMULAS for n in (1, 2, 4, 5, 6))


@pytest.mark.parametrize("name", NUMBERS)
def test_every_version_has_the_right_answer_and_one_of_its_own(name):
    asked = question(name)
    for version in asked.rounds:
        found = re.findall(r"(?<![\d_^])-?\d+(?:\.\d+)?", version["question"])
        expected = NUMBERS[name](*map(float, found))
        np.testing.assert_allclose(version["expected"], expected, rtol=1e-4, atol=1e-9)
    typed = [", ".join(f"{x:.3g}" for x in version["expected"]) for version in asked.rounds]
    assert len(set(typed)) == VERSIONS
    assert [text for text in typed if len(set(text.split(", "))) <= text.count(",")] == []
    assert [credit_for(asked.exercise, text).verdict for text in typed[:2]] == ["right", "wrong"]


@pytest.mark.parametrize("name", FORMULAS)
def test_a_formula_is_right_and_earns_full_marks_and_the_question_earns_none(name):
    answer, letters, value = FORMULAS[name]
    functions = {"np": np, "log": log, "sqrt": np.sqrt, "diag": np.diagflat, "j": 1}
    np.testing.assert_allclose(eval(answer, functions | letters), value, rtol=1e-6, atol=1e-8)
    asked = question(name)
    for text in (answer, asked.right_answer(0)):
        assert credit_for(asked.exercise, text).verdict == "right"
    problem = re.search(rf'\(\s*"{asked.name}",\s*"(.*?)"', source_of(int(name[0])))[1]
    pasted = credit_for(asked.exercise, problem)
    assert (pasted.verdict, pasted.is_partly_right) == ("unfinished", False)


@pytest.mark.parametrize(("week", "values"), list(enumerate(lines_as_numbers(), start=1)))
def test_the_wrong_line_is_the_first_whose_value_changes(week, values):
    asked = question(f"{week}.3")
    assert np.isclose(values, values[0]).tolist() == [True] * (len(values) - 1) + [False]
    lines = range(1, len(asked.exercise.data["lines"]) + 1)
    assert [n for n in lines if credit_for(asked.exercise, str(n)).verdict == "right"] == [
        len(values)
    ]
