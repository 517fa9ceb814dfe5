"""State that libraries keep, such as NumPy's print options, under names that start with `%`.

A cell reads and binds these like any other name, but through `get` and `put`.
"""

import re
from collections.abc import Iterable
from importlib import import_module
from typing import Any

ALWAYS = frozenset({"%print", "%errors"})

# A setting is read by code that has a dotted name or an import of this form.
_USED_BY = {
    "%assumed": r"simplexbook\.(algebra|exercises)\b",
    "%digits": r"mpmath\b",
    "%numpy.random": r"(np|numpy)\.random\.(?!default_rng)[a-z]",
    "%random": r"random\.[a-z]",
}


def used_by(paths: Iterable[str]) -> set[str]:
    return {name for path in paths for name, form in _USED_BY.items() if re.match(form, path)}


def get(name: str) -> Any:
    np = import_module("numpy")
    return {
        "%print": np.get_printoptions,
        "%errors": np.geterr,
        "%assumed": lambda: import_module("simplexbook.algebra._ranges").stated(),
        "%digits": lambda: import_module("mpmath").mp.prec,
        "%numpy.random": lambda: np.random.get_state(),
        "%random": lambda: import_module("random").getstate(),
    }[name]()


def put(name: str, value: Any) -> None:
    np = import_module("numpy")
    {
        "%print": lambda: np.set_printoptions(**{k: value.get(k) for k in np.get_printoptions()}),
        "%errors": lambda: np.seterr(**value),
        "%assumed": lambda: import_module("simplexbook.algebra").assume(*value),
        "%digits": lambda: setattr(import_module("mpmath").mp, "prec", value),
        "%numpy.random": lambda: np.random.set_state(value),
        "%random": lambda: import_module("random").setstate(value),
    }[name]()
