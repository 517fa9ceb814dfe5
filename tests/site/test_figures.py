"""Drag every live figure on the built site, and check its numbers against the kernels."""

import ast
import json

import numpy as np
import pytest
from books import BOOK, PAGES
from figure_on_page import FigureOnPage
from gestures import drag, middle, track_values
from numpy.testing import assert_allclose
from progress_page import NO_MATHJAX

import simplexbook as sb
from simplexbook import datasets, widgets
from simplexbook.widgets._base import FIGURE_MIME_TYPE

BARS = ".sbf-bars"


def log_odds(figure):
    (z, q), (loglik, slope) = figure.numbers("Log-odds"), figure.numbers("One row's log-likelihood")
    assert_allclose([q, loglik, slope], [sb.sigmoid(z), sb.log_sigmoid(z), 1 - q], atol=0.01)


def decision_boundary(figure):
    loglik, wrong, rows = figure.numbers("The boundary, where q = ½")
    assert rows in (219, 274)
    assert loglik < wrong * np.log(0.5)
    figure.root.get_by_role("button", name="Take a step").click()
    assert figure.numbers("The boundary, where q = ½")[0] > loglik


def cube_and_triangle(figure):
    z = track_values(figure, "Logits")
    assert_allclose(figure.numbers("Three sigmoids", BARS), sb.sigmoid(z), atol=0.02)
    assert_allclose(figure.numbers("Softmax", BARS), sb.softmax(z), atol=0.02)


def softmax_point(figure):
    assert_allclose(figure.numbers("Simplex"), sb.softmax(figure.numbers("Logits")[-3:]), atol=0.01)


def gradient_field(figure):
    numbers = figure.root.locator(".sbf-readout .sbf-number").all_inner_texts()
    p, q, loglik = (np.array(ast.literal_eval(text.replace("−", "-"))) for text in numbers[:3])
    assert loglik == pytest.approx(p @ np.log(q), abs=0.06)


def divergences(figure):
    divergence, *points = figure.numbers("KL divergence")
    w, q = np.reshape(points, (2, 3))
    assert divergence == pytest.approx(w @ np.log(w / q), abs=0.01)


def newton_and_gradient(figure):
    assert "The top: ℓ = −25.26" in figure.root.inner_text()
    assert figure.numbers("Contours of ℓ")[0] > -2


def tetrahedron(figure):
    squares = np.square(figure.numbers("Probabilities", BARS))
    q = (squares.mean() - squares) / 2 + 1 / 4
    assert_allclose(np.sum((q - np.eye(4)) ** 2, axis=1), squares, atol=0.03)


def label_smoothing(figure):
    p, (edge,) = figure.numbers("The label of class 1"), figure.numbers("Smoothed labels")
    assert_allclose(p, sb.smooth_labels(0, 3, 1 - edge / np.sqrt(2)), atol=0.002)


def log_ratio_planes(figure):
    x = figure.numbers("Simplex")
    assert_allclose(sb.alr_inv(figure.numbers("ALR plane")), x, atol=0.005)
    assert_allclose(sb.ilr_inv(figure.numbers("ILR plane")), x, atol=0.005)


def logistic_normal(figure):
    mean = figure.numbers("ILR plane")[:2]
    assert_allclose(figure.numbers("Simplex")[:3], sb.ilr_inv(mean), atol=0.01)


def masking(figure):
    assert figure.numbers("Least squares", BARS)[1] < 0.9 < figure.numbers("Softmax", BARS)[1]


def label_flips(figure):
    figure.root.get_by_role("button", name="Reset").click()
    assert "Student-t: 24 of 24" in figure.root.inner_text()
    figure.root.get_by_role("button", name="Clear flips").click()
    assert "Squared error: 24 of 24" in figure.root.inner_text()


def gaussian_process_posterior(figure):
    *mean, spread = figure.numbers("Posterior at the probe")
    draws = mean + spread * np.random.default_rng(0).normal(size=(20_000, 2))
    shown = figure.numbers("Posterior at the probe", BARS)
    assert_allclose(shown, sb.ilr_inv(draws).mean(axis=0), atol=0.02)


def overflow(figure):
    (offset,) = figure.numbers("Where the naive softmax works")
    z = np.add([2, 1, -1], offset)
    cells = figure.root.get_by_role("cell").all_inner_texts()
    single, double = cells[::2], [float(text) for text in cells[1::2]]
    assert single[:5] == 4 * ["∞"] + ["fails: ∞ / ∞"]
    assert_allclose(double[:4], [*np.exp(z), np.exp(z).sum()], rtol=0.006)
    assert_allclose([float(single[5]), *double[4:]], sb.softmax(z)[0], atol=1e-5)


def refits(figure):
    intercept, slope, *errors = figure.numbers("400 fits")
    features = np.column_stack([np.ones(944), datasets.anes96().place])
    q = sb.sigmoid(features @ [intercept, slope])
    information = 60 * (features.T * q * (1 - q)) @ features / 944
    assert_allclose(errors, np.sqrt(np.diag(np.linalg.inv(information))), atol=0.005)


def balance_tree(figure):
    oxides = datasets.forensic_glass()[["Si", "Al", "Na", "K", "Mg", "Ca"]]
    total = sb.ilr(oxides[(oxides > 0).all(axis=1)]).var(axis=0).sum()
    assert_allclose(figure.numbers("Balances, and shares of variance"), total, atol=0.001)


def next_word(figure):
    top_p = float(figure.root.get_by_role("slider", name="Top-p").input_value())
    totals = np.sort(sb.softmax(datasets.gpt2_logits().teacher[-2].astype(float)))[::-1].cumsum()
    kept = figure.panel("Running total").locator(".sbf-number").inner_text().replace(",", "")
    assert top_p > 0.9
    assert int(kept.split()[-3]) == pytest.approx(np.sum(totals[:-1] < top_p) + 1, rel=0.01)


def figures_on(page):
    path = BOOK.root / page.replace(".html", ".ipynb")
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"] if path.exists() else []
    bundles = (output.get("data", {}) for cell in cells for output in cell.get("outputs", []))
    return [bundle[FIGURE_MIME_TYPE]["name"] for bundle in bundles if FIGURE_MIME_TYPE in bundle]


FIGURES = {page: names for page in PAGES if (names := figures_on(page))}


def test_every_figure_is_in_the_book():
    shown = {name for names in FIGURES.values() for name in names}
    assert shown == {getattr(widgets, name)._figure_name for name in widgets.__all__}


@pytest.mark.parametrize("path", FIGURES)
def test_each_figure_follows_a_drag_and_leaves_the_others_alone(visit, site, path):
    tab = visit(site)
    # No figure uses MathJax, and test_pages.py typesets each page.
    tab.page.route("**/mathjax/*", lambda route: route.fulfill(body=NO_MATHJAX))
    page = tab.open(path)
    roots = page.locator(".sbf-figure").all()
    for name, root in zip(FIGURES[path], roots, strict=True):
        before = [other.inner_text() for other in roots]
        handle = root.locator("[role=application]:not([aria-label='The tetrahedron'])").first
        handle.hover(force=True)
        drag(page, middle(handle), by=(60 if name == "balance_tree" else 18, -14))
        changed = [other.inner_text() != text for other, text in zip(roots, before, strict=True)]
        assert changed == [other is root for other in roots], name
        assert "NaN" not in root.inner_html()
        globals()[name](FigureOnPage(root))
