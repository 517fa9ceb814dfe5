"""Forms that textbooks print, each with a wrong twin."""

import pytest

from simplexbook.exercises import check_working

CROSSING = "e^{-x^2/2} = e^{-x^2/8}/2\n-x^2/2 = -log(2) - x^2/8\n"
VARIANCES = r"\Sigma = \operatorname{diag}(\sigma_1^2, \ldots, \sigma_d^2); \sigma_j > 0"

FORMS = [
    ("c, z in R^K; f(z) = diag(c) z", "f(f(c)) = {} diag(c) c", "diag(c)", "2"),
    # Far out, both sides are nearly 0, and that is no root.
    ("", CROSSING + "x^2 = {} log(2)/3", "8", "4"),
    ("", "x e^(-x^2) = 0\nx = {}", "0", "1"),
    (VARIANCES, r"x^T \Sigma^{-1} x = \sum_{j=1}^d x_j^2 / \sigma_j^{}", "2", "3"),
    ("A is a matrix", "A^2 = {}", "A A", "A A A"),
    ("", "∂ tr(AB)/∂A_{ab} = (B{})_{ab}", "^T", "^T + A"),
    ("Y = XW", "∂Y_{ij}/∂W_{pq} = {}X_{ip} δ_{jq}", "", "2"),
    ("p = softmax(U^T v_c)", "∂/∂v_c (1^T p) = {} v_c", "0", "2"),
    ("S_B is symmetric", "∇_w w^TS_Bw = {}S_Bw", "2", ""),
    ("", "∇_x x^TA_kx = (A_k {} A_k^T)x", "+", "-"),
    ("G = 1 1ᵀ; 1 is the vector of D ones", "(1/D) 1 (1ᵀ1) 1ᵀ = {}G", "", "D "),
    ("u is a vector", "u (1_K)ᵀ 1_K = {} u", "K", "2"),
    ("", "λ - β E_i = -(β E_i {} λ)", "-", "+"),
    ("", "∇_x 1/2 x^T A x = {} (A + A^T) x", "1/2", "2"),
    ("y ~ Bernoulli(q)", "E[y + b] = E[y] + E[b] = q {} b", "+", "-"),
    ("a_k = w_k^T x + w_{k0}", "∂a_k/∂w_{k0} = {}", "1", "0"),
    ("a_j = Σ_i w_{ji}^{(1)} x_i + w_{j0}^{(1)}", "∂a_j/∂w_{j0}^{(1)} = {}", "1", "0"),
    ("w' = w - η x", "w'^T x = w^T x {} η x^T x", "-", "+"),
    ("z^{l+1} = W^{l+1} a^l + b^{l+1}", "∂z^{l+1}/∂a^l = {}W^{l+1}", "", "2"),
    ("z^{l+1} = W^{l+1} a^l", "z^{l+1} = {}W^{l+1} a^l", "", "2"),
    ("u' = w + 1", "u' = w {} 1", "+", "-"),
    ("", "x^{l+1}/x^l = {}", "x", "1"),
    ("n in N", "(-1)^({}) = 1", "2n", "n"),
    ("j ≠ k", "δ_{jk} = {}", "0", "1"),
]

# Each is right in a reading that is not the likeliest, or cannot be read at all.
DOUBTS = [
    ("A is a matrix", "A^2 = A ⊙ A", "wrong given “A is D×D”"),
    ("S_i = exp(a_i)/sum_k exp(a_k)", "D_j S_i = S_i (δ_{ij} - S_j)", "D_j may be a derivative"),
    ("", "D_x (x^2) = 2x", "D_x may be a derivative"),
    ("", "∂(x^T x)/∂x_p = 2 x_p", "x_p may be an entry of x"),
    ("", "∂(w^T x)/∂w_1 = x_1", "w_1 may be an entry of w"),
    ("y ~ Bernoulli(q)", "E[x^2] = E[x]^2", "x could be random"),
    ("", r"\operatorname*{argmax}_k z_k = 1", "The place of an extreme value"),
    ("", "arg max_k z_k = 1", "The place of an extreme value"),
]


@pytest.mark.parametrize(("given", "working", "right", "wrong"), FORMS)
def test_it_is_accepted_and_its_twin_is_not(given, working, right, wrong):
    assert check_working(working.replace("{}", right), given).verdict == "right"
    assert check_working(working.replace("{}", wrong), given).verdict == "wrong"


@pytest.mark.parametrize(("given", "working", "words"), DOUBTS)
def test_a_doubt_gets_no_verdict(given, working, words):
    mark = check_working(working, given)
    assert mark.verdict == "unread"
    assert words in str(mark)


def test_the_log_of_a_determinant_is_told_what_it_lacks():
    mark = check_working("ln|A A| = 2 ln|A|", "A is n x n")
    assert mark.verdict == "unfinished"
    assert "det(A) > 0" in str(mark)


@pytest.mark.parametrize("first", ["a log(x)", "θ_k log(x)", "n!"])
def test_a_formula_whose_letter_is_lost_is_not_taken_for_a_name(first):
    assert check_working(f"{first} = 2 log(x)\n= log(x^2)", "x > 0").verdict != "right"


@pytest.mark.parametrize(
    ("first", "name"),
    [
        (r"\int x dx", "integral"),
        ("∫ x dx", "integral"),
        ("integrate(x, x)", "integral"),
        (r"\lim_{h \to 0} x", "limit"),
        ("lim x", "limit"),
        ("floor(x)", "Rounding"),
    ],
)
def test_unchecked_notation_that_begins_a_working_is_refused_by_name(first, name):
    mark = check_working(f"{first}\n= x^2/2")
    assert mark.verdict == "unread"
    assert name in str(mark)
