"""Small products use one BLAS thread, and the user's setting comes back."""

import threading
from functools import partial

import numpy as np
import pytest
from threadpoolctl import ThreadpoolController

from simplexbook.models import (
    ILRClassifier,
    ILRGaussianProcessClassifier,
    LogisticClassifier,
    NetworkClassifier,
    _layers,
    _least_squares,
    _posterior,
    logistic,
)
from simplexbook.models._blas import SMALL, threads_for
from simplexbook.models._solver import objective as _objective

BLAS = ThreadpoolController().select(user_api="blas")
# Apple's Accelerate has no such setting, and then there is nothing to count.
ONE, TWO = ([n] * len(BLAS.info()) for n in (1, 2))
X = np.random.default_rng(0).normal(size=(30, 2))
Y = np.arange(len(X)) % 3


def threads():
    return [library["num_threads"] for library in BLAS.info()]


@pytest.fixture(autouse=True)
def two_threads():
    with BLAS.limit(limits=2):
        assert threads() == TWO
        yield


@pytest.mark.parametrize(
    ("estimator", "rows", "owner", "product"),
    [
        (partial(NetworkClassifier, epochs=2), 30, _layers.Network, "__call__"),
        (LogisticClassifier, 30, logistic, "design_of"),
        (LogisticClassifier, 30, _objective.Objective, "at"),
        (ILRClassifier, 30, _least_squares, "gram"),
        (ILRGaussianProcessClassifier, 30, _posterior, "cholesky"),
        (ILRGaussianProcessClassifier, 30, _posterior, "solve_triangular"),
    ],
)
def test_small_products_run_on_one_thread(estimator, rows, owner, product, monkeypatch):
    seen, original = [], getattr(owner, product)

    def watched(*arguments, **options):
        seen.append(threads())
        return original(*arguments, **options)

    monkeypatch.setattr(owner, product, watched)
    estimator().fit(X[:rows], Y[:rows]).predict_proba(X[:5])
    assert seen and seen == [ONE] * len(seen)
    assert threads() == TWO


def test_the_setting_is_the_users_between_epochs():
    stages = NetworkClassifier(epochs=3).staged_fit(X[:30], Y[:30])
    assert [threads() for _ in stages] == [TWO] * 3


def test_the_setting_comes_back_after_an_interruption():
    with pytest.raises(KeyboardInterrupt), threads_for(1):
        raise KeyboardInterrupt
    assert threads() == TWO


def test_large_products_keep_their_threads():
    with threads_for(SMALL):
        assert threads() == TWO


def test_overlapping_fits_leave_the_users_setting():
    entered, leave = threading.Event(), threading.Event()

    def second_fit():
        with threads_for(1):
            entered.set()
            leave.wait(60)

    second = threading.Thread(target=second_fit)
    with threads_for(1):
        second.start()
        assert entered.wait(60)
    leave.set()
    second.join()
    assert threads() == TWO
