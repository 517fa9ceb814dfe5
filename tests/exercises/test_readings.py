"""A step is called wrong only if it is false as its writer meant it."""

import json

import pytest

from simplexbook.algebra import Derivation
from simplexbook.exercises import check_working
from simplexbook.exercises._feedback.own_working import checked, mark_of

# Each is read as it was meant, and has a wrong twin.
READ = [
    (r"m_1 = \mathbf w^T \mathbf m_1", r"m_1 = {}\mathbf m_1^T \mathbf w", "", "2"),
    (r"m_k = \mathbf w^T \mathbf m_k", r"m_k = {}\mathbf m_k^T \mathbf w", "", "2"),
    (r"\mathbf D \in R^{D \times D}", r"tr(\mathbf D^T) = {} tr(\mathbf D)", "", "2"),
    ("", r"\mathbf w^T \mathbf x = {}\sum_j w_j x_j", "", "2"),
    (r"\mathbf a is a vector", r"\mathbf a^T \mathbf a = {}\sum_j a_j^2", "", "2"),
    ("", r"∂/∂w (\mathbf w^T \mathbf x) = {}\mathbf x", "", "2"),
    ("", "∇f(w)^T v = {}v^T ∇f(w)", "", "2"),
    ("z is a vector", "z^T g(z) = {}g(z)^T z", "", "2"),
    ("z ∈ R^n; g(z) ∈ R^n", "∇_z (z^T g(z)) = g(z) {} (∂/∂z (g(z)))^T z", "+", "-"),
    ("φ(x) ∈ R^M; x ∈ R^D", "∇_w w^T φ(x) = {}φ(x)", "", "2"),
    ("z = W x", "σ'(z) = σ(z)(1 {} σ(z))", "-", "+"),
    ("y = X β + e", "X^T y = X^T X β {} X^T e", "+", "-"),
    ("z = W a", "z a^T = {}W a(a)^T", "", "2"),
    ("", "μ_0^T x + (x - μ_0)^T μ_0 = 2 x^T μ_0 {} μ_0^T μ_0", "-", "+"),
    ("", "‖x - x'‖^2 = x^T x {} 2 x^T x' + x'^T x'", "-", "+"),
    ("", "w^{new} = w^{old} - η w^{old}\n= (1 {} η) w^{old}", "-", "+"),
    ("X has columns x_i", "X X^T = {}sum_i x_i x_i^T", "", "2"),
    ("D is diagonal with positive entries", "tr(D) {} 0", ">=", "<="),
    ("z is a vector of length K-1", "1^T (z + (c/2) 1) = 1^T z + c (K {} 1)/2", "-", "+"),
]

# Each is right in some text, and gets no verdict.
DOUBTED = [
    ("", "p/(1 - p) = e^z", "nothing says what z is"),
    ("", "(x - μ)^2 = x^2 - 2 x μ + c", "nothing says what c is"),
    ("", "sum_i (x_i - xbar) = 0", "nothing says what xbar is"),
    ("", "∂/∂a log y = 1 - y", "depends on a"),
    ("", "dσ/da = σ (1 - σ)", "what function sigma is"),
    ("", "d/dθ (θ - θ^2) = 1 - 2θ = 0", "To solve"),
    ("v_t = v_{t-1} + g_t", "v_t = v_{t-2} + g_{t-1} + g_t", "recurrence"),
    ("", "∂/∂x (a^T x) = a^T", "a gradient is a row"),
    ("A is m×n", "∂(A x)/∂x = A^T", "a Jacobian is transposed"),
    ("a = tanh(z); z = W x", "∂a/∂z = 1 - a^2", "a vector of slopes"),
    ("a = σ(z); z = W x; s = v^T a", "∂s/∂z = v σ'(z)", "Write ⊙"),
    ("x is a vector", "x^2 = x^T x", "squared length"),
    ("X is D×N", "X X^T = sum_n x_n x_n^T", "X has columns x_n"),
    ("H = X W_1 + b_1", "H W_2 = X W_1 W_2 + b_1 W_2", "Correct it, or declare"),
]


@pytest.mark.parametrize(("given", "working", "right", "wrong"), READ)
def test_it_is_read_as_meant(given, working, right, wrong):
    assert checked(working.replace("{}", right), given).found.verdict == "right"
    assert checked(working.replace("{}", wrong), given).found.verdict == "wrong"


@pytest.mark.parametrize(("given", "working", "words"), DOUBTED)
def test_another_meaning_gets_no_verdict(given, working, words):
    mark = mark_of(checked(working, given))
    assert mark.verdict == "unread"
    assert words in str(mark)


def test_a_bold_letter_is_typeset_apart_from_the_plain_one():
    chain = Derivation.from_text(r"m = \mathbf m^T \mathbf w", r"m = \mathbf w^T \mathbf m")
    assert r"\mathbf{m}" in chain._repr_latex_()
    assert "mbold" not in chain._repr_html_() + repr(chain)


def test_a_condition_beside_a_line_is_a_given_in_practice():
    (data,) = Derivation.from_text("sqrt(x^2) = x  if x > 0")._repr_mimebundle_().values()
    assert [fact[0] for fact in json.loads(data["chain"])["given"]] == ["StrictGreaterThan"]


@pytest.mark.parametrize("working", ["e_j^T A e_k = A_{jk}", "e^T a = sum_i a_i"])
def test_a_unit_vector_or_ones_called_e_is_not_any_vector(working):
    assert check_working(working).verdict == "unread"


def test_a_transpose_lost_from_a_vector_of_functions_is_named():
    mark = check_working("w^T φ(x) = φ(x) w")
    assert mark.verdict == "wrong"
    assert "A transpose is missing on φ(x)" in str(mark)
