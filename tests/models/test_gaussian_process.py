"""The ILR Gaussian process against scikit-learn's regressor, real refits and quadrature."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import integrate, special, stats
from sklearn.datasets import load_iris
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, DotProduct, Matern, WhiteKernel
from sklearn.metrics import log_loss

import simplexbook as sb
from simplexbook import datasets
from simplexbook.models import ILRGaussianProcessClassifier
from simplexbook.models._logistic_normal import mean_label_probability, mean_softmax
from simplexbook.models._posterior import Posterior, evidence, leave_one_out

X, Y = load_iris(return_X_y=True)
TRAIN, TEST = (X[::2], Y[::2]), (X[1::2], Y[1::2])
TARGETS = sb.one_hot(TRAIN[1], 3) @ sb.helmert_basis(3).T
KERNEL = ConstantKernel(0.5) * RBF([1.0, 2.0, 1.5, 0.7])


def softmax_reading(model, new):
    mean, spread = model.predict_latent(new)
    return mean_softmax(mean @ sb.helmert_basis(len(model.classes_)), spread)


def clusters(*shares, size, jitter=0.1):
    """Clusters at 0, 3, 6, …, whose classes have exactly these shares."""
    counts = np.rint(size * np.array(shares)).astype(int)
    cluster, labels = (index.ravel().repeat(counts.ravel()) for index in np.indices(counts.shape))
    return (3 * cluster + np.random.default_rng(0).normal(0, jitter, len(labels)))[:, None], labels


@pytest.mark.parametrize(
    "kernel", [None, KERNEL, Matern(nu=1.5), DotProduct(), RBF(2.0, length_scale_bounds="fixed")]
)
def test_the_latent_posterior_is_scikit_learns(kernel):
    model = ILRGaussianProcessClassifier(kernel).fit(*TRAIN)
    peer = GaussianProcessRegressor(model.kernel_, alpha=model.noise_, optimizer=None)
    mean, spread = peer.fit(TRAIN[0], TARGETS).predict(TEST[0], return_std=True)
    ours = model.predict_latent(TEST[0])
    assert_allclose(ours[0], model.scale_ * mean, atol=1e-7)
    assert_allclose(ours[1], model.scale_ * spread[:, 0], atol=1e-7)


def test_the_evidence_and_its_gradient_are_scikit_learns():
    noisy = KERNEL + WhiteKernel(0.1)
    peer = GaussianProcessRegressor(noisy, alpha=0, optimizer=None).fit(TRAIN[0], TARGETS)
    expected = peer.log_marginal_likelihood(noisy.theta, eval_gradient=True)
    ours = np.hstack(evidence(KERNEL, 0.1, TRAIN[0], TARGETS))
    ours[-1] *= 0.1  # scikit-learn's slope is in the log of the noise
    assert_allclose(ours, np.hstack(expected))


def test_the_settings_reach_scikit_learns_maximum():
    model = ILRGaussianProcessClassifier().fit(*TRAIN)
    peer = GaussianProcessRegressor(1.0 * RBF() + WhiteKernel(0.1)).fit(TRAIN[0], TARGETS)
    ours = evidence(model.kernel_, model.noise_, TRAIN[0], TARGETS)[0]
    assert ours == pytest.approx(peer.log_marginal_likelihood(), abs=0.01)


def test_leaving_out_in_closed_form_equals_refitting():
    means, spreads = leave_one_out(KERNEL, 0.1, TRAIN[0], TARGETS)
    for row in (0, 40, 74):
        rest = Posterior(KERNEL, 0.1, np.delete(TRAIN[0], row, 0), np.delete(TARGETS, row, 0))
        assert_allclose(means[[row]], rest.mean(TRAIN[0][[row]]))
        assert_allclose(spreads[[row]], rest.mean_and_spread(TRAIN[0][[row]])[:, -1])


@pytest.mark.parametrize(("lead", "spread"), [(0.0, 1.0), (2.0, 0.0), (2.0, 1.0), (-3.0, 4.0)])
def test_the_mean_of_two_classes_agrees_with_quadrature(lead, spread):
    def integrand(noise):
        return special.expit(lead + np.sqrt(2) * spread * noise) * stats.norm.pdf(noise)

    found = mean_softmax(np.array([[lead, 0.0]]), np.array([spread]))[0, 0]
    assert found == pytest.approx(integrate.quad(integrand, -9, 9)[0], abs=0.005)


@pytest.mark.parametrize("scale", [0.1, 3, 30])
def test_the_search_for_the_scale_scores_the_probabilities_that_are_predicted(scale):
    rng = np.random.default_rng(0)
    logits = scale * rng.permuted(np.tile(np.linspace(-1, 1, 10), (60, 1)), axis=1)
    spreads = scale * rng.uniform(0, 0.3, 60)
    chances = np.column_stack(
        [mean_label_probability(logits, spreads, np.full(60, k)) for k in range(10)]
    )
    assert_allclose(np.sort(chances), np.sort(mean_softmax(logits, spreads)), rtol=1e-4)
    assert_array_equal(chances.argmax(axis=1), logits.argmax(axis=1))


def test_a_hopeless_label_keeps_a_finite_log_loss():
    assert 0 < mean_label_probability(np.array([[1e4, 0.0]]), np.ones(1), np.array([1]))[0] < 1e-30


def test_at_a_fixed_gamma_probabilities_are_the_mean_of_the_logistic_normal():
    model = ILRGaussianProcessClassifier(gamma=0.01).fit(*TRAIN)
    mean, spread = model.predict_latent(TEST[0])
    draws = mean + spread[:, None] * np.random.default_rng(0).normal(size=(20_000, 1, 2))
    expected = special.softmax(draws @ sb.helmert_basis(3), axis=-1).mean(axis=0)
    assert_allclose(model.predict_proba(TEST[0]), expected, atol=0.01)


def test_the_digits_are_calibrated_unless_gamma_is_fixed():
    pixels, digits = datasets.digits()
    train, test = np.split(np.random.default_rng(0).permutation(len(digits)), [500])
    tuned, fixed = (
        ILRGaussianProcessClassifier(gamma=gamma).fit(pixels[train], digits[train])
        for gamma in (None, 0.3)
    )
    chances = tuned.predict_proba(pixels[test])
    confidence, right = chances.max(axis=1), chances.argmax(axis=1) == digits[test]
    gaps = np.bincount(np.minimum(10 * confidence, 9).astype(int), weights=confidence - right)
    assert log_loss(digits[test], chances) <= 0.08
    assert log_loss(digits[test], chances) <= 1e-3 + log_loss(
        digits[test], softmax_reading(tuned, pixels[test])
    )
    assert np.abs(gaps).sum() / len(test) <= 0.03
    assert log_loss(digits[test], fixed.predict_proba(pixels[test])) > 0.4
    assert_array_equal(tuned.predict(pixels[test]), fixed.predict(pixels[test]))


def test_copies_of_the_rows_do_not_pass_for_noiseless_data():
    once = ILRGaussianProcessClassifier().fit(*TRAIN)
    thrice = ILRGaussianProcessClassifier().fit(np.tile(TRAIN[0], (3, 1)), np.tile(TRAIN[1], 3))
    assert (thrice.noise_, thrice.scale_) == pytest.approx((once.noise_, once.scale_))
    assert thrice.score(*TEST) > 0.9


def test_equal_rows_with_different_labels_give_their_frequencies():
    features, labels = np.repeat([[0], [1]], 40, axis=0), np.tile([0, 0, 0, 1], 20)
    labels[40:] = 1 - labels[40:]
    chances = ILRGaussianProcessClassifier().fit(features, labels).predict_proba([[0], [1]])
    assert_allclose(chances[:, 1], [0.25, 0.75], atol=0.05)
    same = ILRGaussianProcessClassifier().fit(np.ones((4, 2)), [0, 1, 0, 1])
    assert_allclose(same.predict_proba([[1, 1]]), [[0.5, 0.5]], atol=0.01)


@pytest.mark.parametrize(
    "shares",
    [
        [[0, 1, 0], [0.7, 0.2, 0.1], [0, 0, 1]],
        [[0, 1], [0.65, 0.35], [1, 0], [0.1, 0.9]],
        [[1, 0, 0, 0, 0], [0.05, 0.3, 0.45, 0.15, 0.05], [0, 0, 0, 0, 1]],
    ],
    ids=["three classes", "two", "five"],
)
def test_mixed_clusters_among_pure_ones_get_their_shares(shares):
    model = ILRGaussianProcessClassifier().fit(*clusters(*shares, size=200))
    centres = 3.0 * np.arange(len(shares))[:, None]
    assert_allclose(model.predict_proba(centres), shares, atol=0.02)
    assert np.abs(softmax_reading(model, centres) - shares).max() > 0.05


def test_smooth_probabilities_are_approached_as_the_rows_grow():
    places = np.linspace(-3, 3, 12)[:, None]
    truth = special.softmax(np.hstack([2 * np.sin(places), places / 2, 0 * places]), axis=1)
    errors = []
    for size in (10, 80):
        features, labels = clusters(*truth, size=size, jitter=0.5)
        model = ILRGaussianProcessClassifier().fit(features, labels)
        errors.append(np.abs(model.predict_proba(3.0 * np.arange(12)[:, None]) - truth).mean())
    assert errors[1] < min(0.015, errors[0])


@pytest.mark.parametrize(("classes", "size"), [([0, 1], 8), ([0, 1, 0, 1, 0, 1], 50)])
def test_a_few_categories_that_settle_the_label_are_learned(classes, size):
    shares = np.eye(2)[classes]
    model = ILRGaussianProcessClassifier().fit(*clusters(*shares, size=size, jitter=0))
    assert_allclose(model.predict_proba(3.0 * np.arange(len(shares))[:, None]), shares, atol=0.05)


def test_the_mixture_rules_no_class_out_and_agrees_with_predict():
    model = ILRGaussianProcessClassifier().fit(
        *clusters([0, 1, 0], [0.7, 0.2, 0.1], [0, 0, 1], size=50)
    )
    grid = np.linspace(-2, 8, 500)[:, None]
    chances = model.predict_proba(grid)
    assert model.linear_weight_ > 0.9
    assert chances.min() > 0
    assert_allclose(chances.sum(axis=1), 1)
    assert_array_equal(chances.argmax(axis=1), model.predict(grid))
    assert_allclose(model.predict_proba([[1e3]]), 1 / 3, atol=1e-3)


def test_a_model_saved_without_a_weight_keeps_its_probabilities():
    model = ILRGaussianProcessClassifier().fit(*clusters([0, 1], [0.7, 0.3], size=50))
    del model.linear_weight_
    restored = pickle.loads(pickle.dumps(model))
    assert_allclose(restored.predict_proba([[3]]), softmax_reading(model, [[3]]))


def test_a_class_with_one_member_is_found_where_it_was_seen():
    loner = [[9.0, 1.0, 1.0, 4.0]]
    model = ILRGaussianProcessClassifier().fit(np.vstack([TRAIN[0], loner]), [*TRAIN[1], 7])
    assert model.predict(loner).tolist() == [7]
    assert model.score(*TEST) > 0.9


@pytest.mark.parametrize("unit", [1e-8, 1e8])
def test_the_units_of_x_do_not_matter(unit):
    expected = ILRGaussianProcessClassifier().fit(*TRAIN).predict_proba(TEST[0])
    model = ILRGaussianProcessClassifier().fit(unit * TRAIN[0], TRAIN[1])
    assert_allclose(model.predict_proba(unit * TEST[0]), expected, atol=1e-3)


def test_too_many_rows_are_refused_with_the_memory_they_would_need():
    with pytest.raises(ValueError, match=r"100,000 rows.*max_rows=5,000.*about 640 GB"):
        ILRGaussianProcessClassifier().fit(np.zeros((100_000, 1)), np.arange(100_000) % 2)
    with pytest.raises(ValueError, match="max_rows=74"):
        ILRGaussianProcessClassifier(max_rows=74).fit(*TRAIN)
    ILRGaussianProcessClassifier(max_rows=75).fit(*TRAIN)


@pytest.mark.parametrize(("name", "value"), [("kernel", "rbf"), ("gamma", 1), ("max_rows", 0)])
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(
        TypeError if name == "kernel" else ValueError, match=f"^{name} is {value!r}"
    ):
        ILRGaussianProcessClassifier(**{name: value}).fit(*TRAIN)
