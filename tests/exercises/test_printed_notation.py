"""Probabilities, words and marks as textbooks print them."""

import pytest

from simplexbook.algebra import Derivation
from simplexbook.exercises import check_working

POSITIVE = "D is diagonal with positive entries"
TOTAL = "P(B) = P(B|A) P(A) + P(B | not A) P(not A)"

# Each has a wrong twin.
READ = [
    (r"0 < \mathrm{err} < 1", r"(1-\mathrm{err})/\mathrm{err} = 1/\mathrm{err} {} 1", "-", "+"),
    ("", r"\frac{\text{hits}}{\text{hits} + b} = 1 {} \frac{b}{\text{hits} + b}", "-", "+"),
    ("x, x^{(i)} ∈ R^n", "(x + x^{(i)})^T x = x^T x {} x^T x^{(i)}", "+", "-"),
    (
        "",
        r"\mathbf a^t (\mathbf a + \mathbf b) = \|\mathbf a\|^2 {} \mathbf b^t \mathbf a",
        "+",
        "-",
    ),
    ("c_+, c_-, x ∈ R^d", "<x, c_+ - c_-> = <x, c_+> {} <x, c_->", "-", "+"),
    (r"Y \in \{-1, 1\}; \mathbf P\{Y = 1\} = η", "E[Y] = 2η {} 1", "-", "+"),
    (POSITIVE, "D^{1/2} D^{{}1/2} = I", "-", ""),
    (POSITIVE, "‖D^{{}1/2} x‖^2 = x^T D^{-1} x", "-", ""),
    (POSITIVE, "D^{1/2} A D^{-1/2} D = {}", "D^{1/2} A D^{1/2}", "D A"),
    (POSITIVE, "D^{-1} A = {}", "D^{-1/2} D^{-1/2} A", "A D^{-1}"),
    ("c_+, c_- ∈ R^d", "||c_+ - c_-||^2 = ||c_+||^2 {} 2<c_+, c_-> + ||c_-||^2", "-", "+"),
    ("0 < x <= R", "x^2 <= R{}", "^2", ""),
    ("a_t > 0", "a_te^{2 b_t} = a_t e^{b_t} {} e^{b_t}", "", "+"),
    # What is differentiated is a formula, so the first side is no name.
    ("", r"\frac{d}{dx} \frac{a}{x} = {}a x^{-2} = {}a/x^2", "-", ""),
    ("", r"\nabla_w w^\top a = {}a", "", "2"),
    ("", r"\frac{d}{dx} \alpha x^2 = {}\alpha x", "2", "3"),
]

# Each holds of any numbers.
PROVED = [
    (r"a = \ln\frac{p(x|C_1)}{p(x|C_2)}", r"e^a p(x \mid C_{2}) = p(\mathbf x|C_1)"),
    (TOTAL, "P(B) - P(B|A) P(A) = P(B|¬A) P(¬A)"),
    ("P(D) = 0.25; P(E) = 0.5", "P(D) P(E) = 1/8"),
    ("", r"2 (μ_i + \ln P(ω_i)) = 2 μ_i + 2 \ln P(\omega_i)"),
]

# None may be called right or wrong.
NO_VERDICT = [
    ("", "P(A) + P(not A) = 1"),
    ("", "P(A|B) P(B) = P(B|A) P(A)"),
    ("P(D) = 0.25", "2 P(E) = 0.5"),
    ("P(D) = 0.25", "P(D) = 0.5 = 1/2"),
    ("a = P(A); b = P(not A)", "a + b = 1"),
    ("", r"2 p(\hat y|y) = 2 p(y|\hat y)"),
    ("", "∂/∂θ (2 p(x|θ)) = 0"),
    ("", r"\frac{d}{dx} (2 p(x|θ)) = 0"),
    ("k = 1..K", "sum_k P(ω_k) = K P(ω_k)"),
    ("g_i = 2 P(ω_i)", "g_i - g_j = 0"),
    ("f(x) = 2 p(x|C)", "f(1) - f(2) = 0"),
    ("", "suppose 2 P(ω_i) = q_i\n⇒ q_i = q_j"),
    ("", r"(a + \text{const}) - (b + \text{const}) = a - b"),
    ("", "x_+ x_- = 0"),
    ("x, x^{(i)} ∈ R^n", "x^T x^{(i)} = sum_j x_j x^{(i)}_j"),
    ("D is diagonal", "D^{1/2} D^{1/2} = D"),
    ("D is positive definite", "D^{1/2} D^{1/2} = D"),
]


@pytest.mark.parametrize(("given", "working", "right", "wrong"), READ)
def test_it_is_read_as_printed(given, working, right, wrong):
    assert check_working(working.replace("{}", right), given).verdict == "right"
    assert check_working(working.replace("{}", wrong), given).verdict == "wrong"


@pytest.mark.parametrize(("given", "working"), PROVED)
def test_a_probability_is_one_number_however_it_is_spelled(given, working):
    assert check_working(working, given).verdict == "right"
    assert check_working(f"{working} + 1", given).verdict == "unread"


@pytest.mark.parametrize(("given", "working"), NO_VERDICT)
def test_a_doubtful_reading_gets_no_verdict(given, working):
    assert check_working(working, given).verdict == "unread"


def test_a_probability_is_typeset_whole():
    chain = Derivation.from_text("2 p(x|C_1) = p(x|C_1) + p(x|C_1)")
    assert "p(x|C_{1})" in chain._repr_latex_()


def test_a_distribution_is_refused_by_its_own_name():
    mark = check_working("E[s_i] = 0", r"s_1, …, s_m are independent and uniform on \{-1, 1\}")
    assert "The distribution uniform cannot" in str(mark)


@pytest.mark.parametrize(
    "first",
    ["d/dx x^2", "∇_w wᵀw", r"\nabla_w wx", r"N\mu", r"p\ln p", r"\arctan x", r"\mathrm{rank}(A)"],
)
def test_a_first_side_that_computes_is_no_name(first):
    assert check_working(f"{first} = 3c + c\n= 4c").verdict != "right"


def test_a_slip_in_the_middle_of_solving_is_not_taken_for_a_further_condition():
    given = "m_k > 0; sum_k m_k = N; sum_k u_k = 1; a ≠ 0"
    working = "m_k/u_k + a = 0\nu_k = -m_k/a\n{}\nu_k = N m_k"
    assert check_working(working.format("a = -1/N"), given).verdict == "unread"
    assert check_working("x + y = 3\nx - y = 1\nx = 2").proved


def test_an_equation_in_a_count_is_not_called_a_false_identity():
    working = "k/t = (n - k)/(1 - t)\nt = k/n"
    assert check_working(working, "0 < t < 1; 0 ≤ k ≤ n").verdict != "wrong"
    assert check_working(working, "0 < t < 1; 0 < k < n").verdict == "right"


def test_a_call_that_is_transposed_in_brackets_is_a_vector():
    assert check_working("χ(u) (χ(v))ᵀ = χ(v) (χ(u))ᵀ", "u, v ∈ R^K").verdict != "right"
    assert check_working("(χ(u))ᵀ B χ(v) = tr(B χ(v) (χ(u))ᵀ)").proved
