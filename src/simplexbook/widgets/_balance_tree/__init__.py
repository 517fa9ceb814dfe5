"""A partition of the parts as a tree to edit, with the data on its balances."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from traitlets import validate

from simplexbook import balance_basis, datasets, helmert_basis
from simplexbook._numerics.names import in_order, names_of
from simplexbook.widgets._base import LiveFigure
from simplexbook.widgets._traits import Names, Numbers, as_floats, require_positive

MOST_PARTS = 8

_OXIDES = ["Si", "Al", "Na", "K", "Mg", "Ca"]
_BY_CHEMISTRY = (
    (1, 1, -1, -1, -1, -1),
    (1, -1, 0, 0, 0, 0),
    (0, 0, 1, 1, -1, -1),
    (0, 0, 1, -1, 0, 0),
    (0, 0, 0, 0, 1, -1),
)


class _PartNames(Names):
    """A name for each of the figure's parts."""

    def validate(self, obj: Any, value: Any) -> tuple[str, ...]:
        counted = Names(obj._count)
        counted.name = self.name
        return counted.validate(obj, value)


class BalanceTree(LiveFigure):
    """A tree whose forks and leaves can be moved, and how the data vary along each fork's balance.

    Each argument is also a trait, to read, set, observe or link, so `balance_basis(figure.signs)`
    is the basis that you built. The parts' number and order are fixed at the start.

    Parameters
    ----------
    data
        Rows of 2 to 8 positive parts. By default, six oxides of the 163 fragments of
        `forensic_glass` that hold all six.
    signs
        A partition, as for `balance_basis`. If a group is split before the row that makes it, the
        rows are sorted, largest group first. By default, your parts are split as Helmert's are.
    names
        The names of the parts. By default, a frame's columns, or else 1, 2 and so on.

    Examples
    --------
    >>> BalanceTree([[1, 2, 4], [3, 2, 1]], names=["sand", "silt", "clay"]).signs
    ((1.0, 1.0, -1.0), (1.0, -1.0, 0.0))
    """

    _figure_name = "balance_tree"

    data = Numbers(None, None).tag(sync=True)
    signs = Numbers(None, None, low=-1, high=1).tag(sync=True)
    names = _PartNames().tag(sync=True)

    def __init__(
        self,
        data: ArrayLike | None = None,
        signs: ArrayLike | None = None,
        *,
        names: Iterable[object] | None = None,
    ) -> None:
        if data is None:
            oxides = datasets.forensic_glass()[_OXIDES]
            data = oxides[(oxides > 0).all(axis=1)]
            signs = _BY_CHEMISTRY if signs is None else signs
        shape = as_floats(data, "data").shape
        if len(shape) != 2 or not 2 <= shape[1] <= MOST_PARTS:
            raise ValueError(f"data must be rows of 2 to {MOST_PARTS} parts, but has shape {shape}")
        self._count = count = shape[1]
        if signs is None:
            signs = np.sign(helmert_basis(count))
        signs = in_order(
            as_floats(signs, "signs"), names_of(signs), names_of(data), "signs", "data"
        )
        if names is None:
            names = names_of(data) or range(1, count + 1)
        super().__init__(data=data, signs=signs, names=names)

    @validate("data", "signs")
    def _check(self, proposal: Any) -> Any:
        name, values = proposal.trait.name, np.array(proposal.value)
        if values.shape[-1] != self._count:
            raise ValueError(
                f"{name} has shape {values.shape}, but must be rows of {self._count} parts"
            )
        if name == "data":
            require_positive(values, name)
            return proposal.value
        balance_basis(values)
        return tuple(map(tuple, _parents_first(values).tolist()))


def _parents_first(signs: NDArray) -> NDArray:
    """The rows of a partition, in an order in which each group is made before it is split."""
    used = np.abs(signs)
    sizes = used.sum(axis=1)
    comes_too_soon = np.triu(used @ used.T > 0) & (sizes[:, None] < sizes)
    return signs[np.argsort(-sizes, kind="stable")] if comes_too_soon.any() else signs
