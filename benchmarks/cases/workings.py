"""A working of each kind that the checker reads, to time natively and in the browser."""

from typing import NamedTuple


class Working(NamedTuple):
    """`slip` is a false line, to stand in place of the last."""

    given: str
    lines: list[str]
    slip: str

    def text(self, verdict="right"):
        return "\n".join(self.lines if verdict == "right" else [*self.lines[:-1], self.slip])


WORKINGS = {
    "scalars": Working(
        "", ["d/dx log(1 + e^x)", "= e^x/(1 + e^x)", "= 1/(1 + e^(-x))"], "= 1/(1 + e^x)"
    ),
    "sums": Working(
        "j, k = 1..K; S = Σ_k exp(z_k); q_k = exp(z_k)/S",
        ["∂/∂z_j log S", "= exp(z_j)/S", "= q_j"],
        "= 1 - q_j",
    ),
    "matrices": Working(
        "Z = X W; Q = softmax(Z); P 1 = 1",
        ["∇_W tr(P^T log Q)", "= X^T P - X^T Q", "= X^T (P - Q)"],
        "= X^T (Q - P)",
    ),
    "equations": Working(
        "0 < θ < 1; h, t > 0",
        ["set d/dθ (h log θ + t log(1 - θ)) = 0", "h/θ - t/(1 - θ) = 0", "θ = h/(h + t)"],
        "θ = t/(h + t)",
    ),
    "inequalities": Working(
        "k = 1..K; p_k > 0; q_k > 0; Σ_k p_k = 1; Σ_k q_k = 1",
        ["Σ_k p_k log(q_k/p_k)", "≤ Σ_k p_k (q_k/p_k - 1)", "= 0"],
        "≤ -1",
    ),
    "expectations": Working(
        "y ~ Bernoulli(q)", ["Var(y)", "= E[y^2] - E[y]^2", "= q (1 - q)"], "= q (1 + q)"
    ),
}


def long_working(steps):
    return "\n= ".join(f"log({k} e^x + {k}) - log({k})" for k in range(2, steps + 3))
