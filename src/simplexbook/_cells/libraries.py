"""Which modules the browser has, and what a reader is told of the others."""

import sys
from collections.abc import Iterable

_PRESENT = {"numpy", "sympy", "mpmath", "lark", "simplexbook", *sys.stdlib_module_names}
_WITHOUT_A_SYSTEM = (
    *("concurrent", "curses", "http", "multiprocessing", "resource", "socket", "ssl"),
    *("subprocess", "threading", "tkinter", "turtle", "urllib.request", "webbrowser"),
)
_ABSENT = {
    module: name
    for name, modules in {
        "SciPy": ["scipy"],
        "scikit-learn": ["sklearn", "simplexbook.models"],
        "Matplotlib": ["matplotlib", "mpl_toolkits", "simplexbook.plots"],
        "Numba": ["numba", "simplexbook.kernels", "simplexbook._numerics.kernels"],
        "PyTorch": ["torch"],
        "Jupyter's widgets": ["ipywidgets", "anywidget", "simplexbook.widgets"],
        "the book's data files": ["simplexbook.datasets"],
        "the labs' checks": ["simplexbook.marking"],
        "an installed Python": _WITHOUT_A_SYSTEM,
    }.items()
    for module in modules
}


def needs_of(modules: Iterable[str]) -> set[str]:
    """What the browser lacks for these modules, or for dotted names in them.

    >>> sorted(needs_of(["numpy.linalg", "scipy.special.softmax", "pandas"]))
    ['SciPy', 'pandas']
    """
    needs = set()
    for module in modules:
        named = {name for start, name in _ABSENT.items() if f"{module}.".startswith(f"{start}.")}
        needs |= named or {module.partition(".")[0]} - _PRESENT
    return needs
