"""A general given used at a particular place, and lines that rest on the lines above them."""

import pytest

from simplexbook.exercises import check_working
from simplexbook.exercises._feedback.own_working import checked

SOFTMAX = "p_k = exp(z_k)/sum_j exp(z_j)"
SIGMOID = "σ(z) = 1/(1 + exp(-z))"
LOGISTIC = "y = σ(Φ w); R = diag(y ⊙ (1 - y))"
KL = "KL(p||q) = sum_k p_k log(p_k/q_k)"

# Each row: the givens, a working with a gap, what is right in the gap, and what is wrong.
NUMBERED_ENTRIES = [
    (SOFTMAX, "p_1/p_2 = exp(□)", "z_1 - z_2", "z_2 - z_1"),
    ("p = softmax(z)", "p_1/p_3 = exp(□)", "z_1 - z_3", "z_1 + z_3"),
    ("z_k = w_k^T x", "z_1 - z_2 = (□)^T x", "w_1 - w_2", "w_1 + w_2"),
    ("a_k = 2 z_k", "a_K - a_{K-1} = □(z_K - z_{K-1})", "2", "3"),
    ("z = W x", "∂z_2/∂W_{23} = □", "x_3", "x_2"),
    ("", "∂ tr(A)/∂A_{11} = □", "1", "2"),
    (f"{SOFTMAX}; K = 3; z_1 = z_2 = z_3 = c", "p_1 = □", "1/3", "1/2"),
    (f"{SOFTMAX}; k = 1, 2, 3; z_1 = z_2 = z_3 = c", "p_1 = □", "1/3", "1/4"),
    ("a_i(x) = log(x_i/x_D); c > 0", "a_1(c x) = □", "a_1(x)", "c a_1(x)"),
    ("z_i = sum_{j=1}^i x_j - i x_{i+1}", "z_2 = x_1 + x_2 - □ x_3", "2", "3"),
    (f"{SOFTMAX}; L = -log(p_c)", "-log(p_c) = □ + log(sum_j exp(z_j))", "-z_c", "z_c"),
    ("t_k = δ_{kc}; L = sum_k t_k a_k", "L = □", "a_c", "2 a_c"),
    ("y is one-hot; y_c = 1", "sum_{k=1}^K (p_k - y_k)^2 = ‖p‖^2 - 2 p_c + □", "1", "K"),
]
LISTED_VECTORS = [
    (r"w = \begin{pmatrix} 3 \\ -4 \end{pmatrix}", r"\|w\| = □", "5", "7"),
    (f"{SOFTMAX}; z = (0, ln 2, ln 3)", "p_2 = □", "1/3", "1/2"),
    ("y = [0, 1, 0]; L = -sum_k y_k log q_k", "L = -log □", "q_2", "q_1"),
    ("J = diag(p) - p p^T; p = (p_1, p_2)^T", "J_{12} = □", "-p_1 p_2", "p_1 p_2"),
    ("x = (x_1, …, x_D)^T", "x^T x = sum_{j=1}^D □", "x_j^2", "x_j"),
    ("p = (q, 1 - q)", "p^T p = □", "q^2 + (1 - q)^2", "1"),
]
POINTS = [
    ("f(e) = 3 e^2", "f(0.1) = □", "0.03", "0.3"),
    ("x = x0 - λ w", "w^T x = w^T x0 □ λ w^T w", "-", "+"),
    ("f(x) = a x^2", "f'(a) = □ a^2", "2", "3"),
    ("f(t) = m ln t; s = m/N; N > 0; m > 0", "f'(s) = □", "N", "m"),
    ("J(w) = sum_{i=1}^n log(1 + exp(-y_i w^T x_i))", "J(0) = □ log 2", "n", "2"),
    ("f(w) = w^2 - 2 b w; w* = b", "f(w*) = □", "-b^2", "b^2"),
    (f"{SIGMOID}; σ'(z) = σ(z)(1 - σ(z))", "σ'(0) = □", "1/4", "1/2"),
    ("t = (y + 1)/2; g = q - t", "g = □  for y = 1", "q - 1", "q"),
    ("P(Y=k|x) = exp(z_k)/sum_j exp(z_j)", "P(Y=1|x) = exp(□)/sum_j exp(z_j)", "z_1", "z_2"),
    (KL, "KL(q||p) = sum_k □", "q_k log(q_k/p_k)", "p_k log(p_k/q_k)"),
    ("D(p||q) = p ln(p/q)", "D(1/2 || 1/4) = (1/2) ln □", "2", "4"),
    ("λ > 0", "((1 + λ) I)^{-1} X^T y = X^T y/□", "(1 + λ)", "λ"),
    ("0 ≤ k ≤ n; 0 < t < 1", "k/t - (n - k)/(1 - t) = 0\nt = □", "k/n", "n/k"),
]
GIVEN_SLOPES = [
    ("s'(z) = s(z)(1 - s(z))", "s''(z) = s(z)(1 - s(z))(1 □ 2 s(z))", "-", "+"),
    ("∂L/∂w = w^2 x", "∂²L/∂w² = □", "2 w x", "w x"),
    ("f'(x) = x^2", "f''(x) = □", "2x", "3x"),
    (f"∇_w E = Φ^T (y - t); {LOGISTIC}", "∇²_w E = Φ^T □ Φ", "R", "R R"),
    ("∂y_k/∂a_j = y_k (δ_{kj} - y_j)", "∂y_2/∂a_2 = y_2 □ y_2^2", "-", "+"),
    ("∂L/∂w_j = sum_i x_ij sum_l x_il w_l", "∂²L/∂w_k∂w_j = sum_i □", "x_ij x_ik", "x_ij^2"),
    ("L = log p_1; ∂p_k/∂z_j = p_k (δ_{kj} - p_j)", "∂L/∂z_j = δ_{1j} □ p_j", "-", "+"),
    (
        "x + y = 1",
        "L = x y + λ (x + y - 1)\n∂L/∂x = y + λ = 0\n∂L/∂y = x + λ = 0\nx = □",
        "1/2",
        "1",
    ),
    ("w^T x + b = 0", "∇_x [‖x‖^2 + λ (w^T x + b)] = □ x + λ w", "2", "3"),
    ("L = y log p; dp/dz = p (1 - p)", "dL/dz = y □", "(1 - p)", "p"),
    (
        "z^{l+1} = w^{l+1} a^l; δ^{l+1} = ∇_{z^{l+1}} C",
        "∇_{a^l} C = □ (w^{l+1})^T δ^{l+1}",
        "",
        "2",
    ),
    ("z = W h; ∂L/∂z = δ", "∂L/∂h = □ δ", "W^T", "2 W^T"),
    ("", "∂L/∂w = w^2 x\n∂²L/∂w² = □ = 2 x w", "2 w x", "w x"),
    ("", "∇f(x) = A^T A x + b\n∇²f(x) = □", "A^T A", "2 A^T A"),
    ("", "∂L/∂z = p - y\nz = w x\n∂L/∂w = (p - y) □", "x", "w"),
    (LOGISTIC, "∇E(w) = Φ^T (y - t)\nH = ∇∇E(w) = Φ^T □ Φ", "R", "R R"),
]
NAMES = [
    ("", f"{KL}\n∂KL/∂q_k = □", "-p_k/q_k", "p_k/q_k"),
    ("p_k > 0; q_k > 0", f"{KL}\n-KL(p||q) = sum_k p_k log(□)", "q_k/p_k", "p_k/q_k"),
    ("", "p(y|x) = σ(w x)\n∂ log p/∂w = □ x", "σ(-w x)", "σ(w x)"),
    ("λ > 0", "X^T (X w - t) + λ w = 0\n(X^T X □ λ I) w = X^T t", "+", "-"),
    ("", "l*r + lr = □ l r", "2", "3"),
    ("", "d^T t d = □ ‖d‖^2", "t", "2 t"),
    ("", "L(w; x) = (w x)^2\n∂L/∂w = □ x^2", "2 w", "w"),
    ("", "R_1 = c (1 - p)\nR_0 = d p\nR_1 - R_0 = c - (□) p", "c + d", "c - d"),
    ("", "odds0 = exp(a)\nodds1 = exp(a + b)\nodds1/odds0 = □", "exp(b)", "b"),
    ("", "H(p) = -sum_k p_k a_k\nH(p,q) = sum_k p_k q_k\nH(p,q) - H(p) = sum_k p_k (□)",
     "q_k + a_k", "q_k - a_k"),
    ("", "E_D(w) = w^T w\n∂E_D/∂w = □", "2 w", "w"),
    ("", "RSS(λ) = β^T β + λ β^T β\n∂RSS/∂β = □ β", "2 (1 + λ)", "(1 + λ)"),
    ("", "dσ/da = σ(a) □", "σ(-a)", "σ(a)"),
    (r"a = 2\varepsilon \varphi", r"a^2 = □ \varepsilon^2 \varphi^2", "4", "2"),
    ("J = diag(p) - p p^T; p = softmax(z)", r"\mathbf{J}\mathbf{1} = □", "0", "p"),
]  # fmt: skip
WORDS = [
    ("", "f(w) = w^2 - 2 b w\nf'(w) = 2w - 2b\nAt the minimum, w = □", "b", "2b"),
    ("", "f(w) = w^2 - 2 b w\nf'(w) = 2w - 2b\nSetting this to zero, w = □", "b", "2b"),
    ("", "f(w) = w^2 - 2 b w\nSetting f'(w) = 0 gives w = □", "b", "2b"),
    ("", "f(w) = w^2 - 2 b w\nf'(w) = 2w - 2b = 0\nw* = b\nf(w*) = □", "-b^2", "b^2"),
    ("a > 0", "u = a x\nv = b\nOn the boundary u = v\nx = □", "b/a", "a b"),
    ("a > 0", "Define u = a x\nAt the threshold, suppose u = 1\nx = □", "1/a", "a"),
    ("", "a/(a + a b) = 1/(1 □ b)   (divide top and bottom by (a))", "+", "-"),
    ("3w + b = 1; w + b = -1", "Subtracting, 2w = □\nw + 1 = □", "2", "1"),
    ("", r"x^2 = 3x \\ x = 0 \quad\text{or}\quad x = □", "3", "2"),
    ("a = 2; b = 3", r"a + b = 5 \quad\text{and}\quad a b = □", "6", "5"),
    ("", r"2x = 4 \quad\Rightarrow\quad x = □", "2", "3"),
    ("", "2x = 4\n\\quad x = □", "2", "3"),
    ("", r"2x = 4, \quad\text{so}\quad x = □", "2", "3"),
    ("p + q = 1", "By the constraint, 2p + 2q = □", "2", "1"),
    ("a + b = s; a - b = d", r"\text{Adding, } 2a = s □ d", "+", "-"),
    ("a_k = c", r"\text{Summing over } k: \quad \sum_{k=1}^K a_k = □", "K c", "c"),
    ("", "x^2 + 2x + 3 = (x + 1)^2 + □   completing the square", "2", "3"),
    ("A = A^T", "(A + A^T) x = □ A x   (A is symmetric)", "2", "3"),
    (SOFTMAX, r"p_1/p_2 = e^{z_1 - z_2}, \quad p_2/p_1 = □", "e^{z_2 - z_1}", "e^{z_2}"),
    ("p_k = 2 z_k", r"p_1 = 2 z_1, \quad p_2 = □ z_2", "2", "3"),
    ("", "h = w x, \\qquad z = v h\n∂z/∂w = □", "v x", "v"),
    ("clr(x)_i = log(x_i/g); x_i > 0", "clr(x)_1 = log(□/g)", "x_1", "x_2"),
]
TWO_VALUES = [
    ("x ~ Bernoulli(m)", "E[x^2] = □\nVar(x) = □ - m^2", "m", "m^2"),
    ("x ∈ {0, 1}; E[x] = θ", "Var(x) = □", "θ (1 - θ)", "θ"),
    ("P(Y = 1) = p; P(Y = -1) = 1 - p", "E[Y] = □", "2p - 1", "p"),
]


def verdict(working, given):
    return checked(working, given).found.verdict


@pytest.mark.parametrize(
    ("given", "working", "right", "wrong"),
    [*NUMBERED_ENTRIES, *LISTED_VECTORS, *POINTS, *GIVEN_SLOPES, *NAMES, *WORDS, *TWO_VALUES],
)
def test_a_special_case_is_right_and_its_twin_is_wrong(given, working, right, wrong):
    assert verdict(working.replace("□", right), given) == "right"
    assert verdict(working.replace("□", wrong), given) == "wrong"


@pytest.mark.parametrize(
    ("given", "working"),
    [
        ("odds(x) = exp(a + b x)", "odds(x) = exp(-a - b x)\nodds(x + 1)/odds(x) = exp(-b)"),
        ("q = (1 - r) p + r (1 - p)", "q = p - r p + r\np = (q - r)/(1 - r)"),
        ("", "r = s p + c (1 - p)\nr - c = p (s + c)\np = (r - c)/(s + c)"),
        ("a f + b = s; a g + b = t; f != g", "a (f - g) = t - s\na = (t - s)/(f - g)"),
        ("x = u - λ w; w x + b = 0", "w u + λ w^2 + b = 0\nλ = -(w u + b)/w^2"),
    ],
)
def test_a_slip_in_rearranging_a_given_is_not_supposed(given, working):
    assert verdict(working, given) == "wrong"


@pytest.mark.parametrize(
    ("given", "working"),
    [
        ("", "a - b = 0\n3a - b = 1\nb = a\n2a = 1"),
        ("m > 0; n > 0", "m/p = λ and n/q = λ\np + q = 1\nλ = m + n"),
        ("", "f_1(x) = a x\nf_2(x) = b\nf_1(x) - f_2(x) = a x - b = 0\nx = b/a"),
        ("y ∈ {-1, 1}", "w_{t+1} = w_t + y x\ny w_{t+1} = y w_t + x"),
        ("", "L = w^2 - a w + a b\n∂L/∂w = 2w - a = 0 ⇒ w = a/2\n∂L/∂a = b - w = 0 ⇒ w = b"),
        ("", "ℓ = log v - v\nSetting ∂ℓ/∂v = 0:\nv = 1"),
    ],
)
def test_conditions_that_are_solved_together_are_right(given, working):
    assert verdict(working, given) == "right"


@pytest.mark.parametrize(
    ("given", "working", "advice"),
    [
        ("S = sum_k p_k; p_1 = 1/2; p_2 = 1/2", "S = 1", "K = 2"),
        ("∂L/∂w = 0", "∂²L/∂w² = 0", "one point"),
        ("f(x) = a^T x", "∇f(a) = a", "at this point"),
        ("m_n = sum_{i=1}^n y_i", "m_{n+1} = m_n + y_{n+1}", "every subscript"),
        ("∂J/∂θ_j = h x_j; x_0 = 1", "∂J/∂θ_0 = h", "j = 0..D"),
        ("t = log(p); a(t) = p^2", "a'(t) = 2 p^2", "ambiguous"),
        ("x + y = 1", "d/dx (x y) = 0\nx = 1/2", "ties another variable"),
        ("P(D) = 0.5; P(T|D) = 0.8", "P(T) = 0.8 × 0.5 + 0.1 = 0.5", "law of probability"),
        ("a = (1,000)", "a = 1000", "comma"),
        ("p + q = 1", "p = q\np = 1/2", "solve"),
        ("", "loss = (w - y)^2\ndL/dw = w - y = -(y - w)", "L"),
    ],
)
def test_what_could_be_meant_in_two_ways_gets_no_verdict(given, working, advice):
    mark = check_working(working, given)
    assert mark.verdict == "unread"
    assert advice in str(mark)
