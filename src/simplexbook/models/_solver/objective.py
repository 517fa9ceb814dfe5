"""The loss that every solver minimises, with its gradient and its Hessian."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
import scipy.sparse

from simplexbook._numerics.arrays import Floats, Integers
from simplexbook._numerics.logratios import helmert_basis
from simplexbook.models._solver.design import Design
from simplexbook.models._solver.families import Bernoulli, Categorical, Family
from simplexbook.models._solver.terms import Matrix, gram, product, row_blocks


class Iterate(NamedTuple):
    """A value of θ, with the loss (`value`) and the other results of evaluating it."""

    theta: Floats
    value: float
    gradient: Floats
    loglik: float
    max_row_loss: float  # the largest loss of a row, before its weight
    probabilities: list[Floats]  # of each block


@dataclass(frozen=True)
class RowBlock:
    """Consecutive rows of the data, few enough to stay in the processor's cache."""

    terms: Matrix
    family: Family
    weights: Floats | None

    @cached_property
    def rows(self) -> Matrix:
        return self.terms.T

    def logits(self, theta: Floats) -> Floats:
        if scipy.sparse.issparse(self.terms):
            return np.ascontiguousarray((self.rows @ theta.T).T)
        return product(theta.astype(self.terms.dtype, copy=False), self.terms)

    def weighted(self, values: Floats) -> Floats:
        return values if self.weights is None else values * self.weights

    def backpropagate(self, logit_gradients: Floats) -> Floats:
        """The chain rule from the logits to θ: Σᵢ wᵢ gᵢ xᵢᵀ, for row i's gradient gᵢ."""
        if isinstance(self.terms, np.ndarray):
            return product(self.weighted(logit_gradients), self.rows)
        return (self.terms @ self.weighted(logit_gradients).T).T


@dataclass(frozen=True)
class Objective:
    """Σᵢ wᵢ · (−log q of row i's label) + ½ tr(θ penalty θᵀ), with the logits θ @ terms.

    θ has one row for two classes. For more it has K, and each of its columns sums to zero.
    """

    design: Design
    labels: Integers
    num_classes: int
    weights: Floats | None

    @cached_property
    def basis(self) -> Floats:
        """The matrix V that maps θ to its free parameters V θ. The softmax ignores the rest."""
        return np.ones((1, 1)) if self.num_classes == 2 else helmert_basis(self.num_classes)

    @cached_property
    def size(self) -> int:
        """The number of free parameters."""
        return (self.num_classes - 1) * self.design.terms.shape[0]

    @cached_property
    def sparse(self) -> bool:
        return scipy.sparse.issparse(self.design.terms)

    def family(self, rows: slice = slice(None)) -> Family:
        return (Bernoulli if self.num_classes == 2 else Categorical)(self.labels[rows])

    @cached_property
    def blocks(self) -> list[RowBlock]:
        terms, weights = self.design.terms, self.weights
        if self.sparse:
            return [RowBlock(terms, self.family(), weights)]
        return [
            RowBlock(terms[:, rows], self.family(rows), None if weights is None else weights[rows])
            for rows in row_blocks(len(self.labels), terms.shape[0] + self.num_classes)
        ]

    @cached_property
    def class_frequencies(self) -> Floats:
        """Each class's fraction of the total weight, or 1 / K for all if a class has none."""
        counts = np.bincount(self.labels, self.weights, self.num_classes)
        return counts / counts.sum() if counts.all() else np.full(len(counts), 1 / len(counts))

    def start(self) -> Floats:
        """The intercept-only fit, which predicts the class frequencies for every row."""
        logs = np.log(self.class_frequencies)
        theta = np.zeros((self.basis.shape[1], self.design.terms.shape[0]))
        theta[:, 0] = logs[1] - logs[0] if self.num_classes == 2 else logs - logs.mean()
        return theta

    def penalty_gradient(self, theta: Floats) -> Floats:
        """θ P, for the penalty matrix P."""
        return np.ascontiguousarray((self.design.penalty @ theta.T).T)

    def at(self, theta: Floats) -> Iterate:
        """Evaluate the loss and its gradient at θ, in one pass over the rows."""
        gradient = self.penalty_gradient(theta)
        penalty, loglik, max_row_loss, probabilities = (
            float(np.vdot(theta, gradient)) / 2,
            0.0,
            0.0,
            [],
        )
        for block in self.blocks:
            losses, logit_gradients, q = block.family.evaluate(block.logits(theta))
            loglik -= float(block.weighted(losses).sum())
            max_row_loss = max(max_row_loss, float(losses.max()))
            gradient += block.backpropagate(logit_gradients)
            probabilities.append(q)
        return Iterate(theta, penalty - loglik, gradient, loglik, max_row_loss, probabilities)

    def hessian_product(self, point: Iterate, change: Floats) -> Floats:
        """The Hessian-vector product H · change, computed without building H."""
        total = self.penalty_gradient(change)
        for block, q in zip(self.blocks, point.probabilities, strict=True):
            total += block.backpropagate(block.family.hessian_product(q, block.logits(change)))
        return total

    def hessian(self, point: Iterate) -> Floats:
        """The Hessian in the coordinates V θ, flattened.

        A row's diag q − q qᵀ is computed as the sum of qₖ qₗ (eₖ − eₗ)(eₖ − eₗ)ᵀ over the pairs
        k < l, which avoids cancellation.
        """
        K, width = self.num_classes, self.design.terms.shape[0]
        penalty = self.design.penalty
        penalty = penalty.toarray() if scipy.sparse.issparse(penalty) else penalty
        blocks = zip(self.blocks, point.probabilities, strict=True)
        if K == 2:
            return sum((gram(b.terms, b.weighted(q[0] * q[1])) for b, q in blocks), penalty)
        pairs = np.zeros((K, width, K, width))
        for block, q in blocks:
            _add_pairs(pairs, block, q)
        same = np.arange(K)
        pairs[same, :, same] = 0
        pairs[same, :, same] = -pairs.sum(axis=2) - penalty
        half = (self.basis @ pairs.reshape(K, -1)).reshape(self.size, K, width)
        return (-self.basis @ half).reshape(self.size, self.size)

    def subset(self, rows: Integers, weights: Floats | None) -> "Objective":
        """The loss of some of the rows, with new weights."""
        terms = self.design.terms
        # Indexing would transpose a C-ordered array, and `take` would first copy any other.
        by_take = not self.sparse and terms.flags.c_contiguous
        design = replace(self.design, terms=terms.take(rows, 1) if by_take else terms[:, rows])
        return Objective(design, self.labels[rows], self.num_classes, weights)

    def strided(self, stride: int) -> "Objective":
        """The same loss on the rows 0, stride, 2 · stride, … The result is cached."""
        if stride == 1:
            return self
        if stride not in self._parts:
            rows = np.arange(0, len(self.labels), stride)
            self._parts[stride] = self.subset(
                rows, None if self.weights is None else self.weights[rows]
            )
        return self._parts[stride]

    @cached_property
    def _parts(self) -> dict[int, "Objective"]:
        return {}

    def in_float32(self) -> "Objective":
        weights = None if self.weights is None else self.weights.astype(np.float32)
        return replace(self, design=self.design.in_float32, weights=weights)


def _add_pairs(pairs: Floats, block: RowBlock, q: Floats) -> None:
    """Add Σᵢ wᵢ qᵢₖ qᵢₗ xᵢ xᵢᵀ to pairs[k, :, l] for k ≠ l."""
    if scipy.sparse.issparse(block.terms):
        for k, m in combinations(range(len(q)), 2):
            pairs[k, :, m] = pairs[m, :, k] = gram(block.terms, block.weighted(q[k] * q[m]))
        return
    side = len(q) * len(block.terms)
    rooted = q if block.weights is None else q * np.sqrt(block.weights)
    for rows in row_blocks(q.shape[1], side):
        products = (rooted[:, None, rows] * block.terms[:, rows]).reshape(side, -1)
        pairs += gram(products, None).reshape(pairs.shape)
