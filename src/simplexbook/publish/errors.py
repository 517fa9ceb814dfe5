"""Failures that a command reports in words, without a traceback."""

import re
from importlib.util import find_spec

_SITE = (
    "anywidget",
    "filelock",
    "ipykernel",
    "jupyter_book",
    "lark",
    "matplotlib",
    "pandas",
    "sphinx-mathjax-offline",
    "sympy",
    "watchfiles",
)
_EXTRAS = {
    "site": _SITE,
    "book": (*_SITE, "jupyterlab"),
    "course": (*_SITE, "nbgrader", "playwright", "pypdf", "sphinx_revealjs"),
}


class PublishError(Exception):
    """Something that the user can mend. The message says what."""


def uncoloured(text: str) -> str:
    """`text` without a terminal's colour codes."""
    return re.sub(r"\x1b\[[0-9;]*m", "", text)


def require_extra(extra: str) -> None:
    missing = [name for name in _EXTRAS[extra] if find_spec(name) is None]
    if missing:
        with_lab = ' (or, with JupyterLab: pip install ".[book]")' if extra == "site" else ""
        raise PublishError(
            f"this command needs the `{extra}` extra (missing: {', '.join(missing)}).\n"
            f'In a clone of the repository, run: python -m pip install ".[{extra}]"{with_lab}\n'
            f'From a wheel or a git URL: python -m pip install "simplexbook[{extra}] @ URL"'
        )
