"""An author's functions, which an exercise keeps as source so that a web page can run them."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from typing import Any


class Program:
    """A function with its source, which a notebook shows as code."""

    def __init__(self, source: str, function: Callable) -> None:
        self.source, self.function = source, function

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)

    def __repr__(self) -> str:
        return self.source

    def _repr_markdown_(self) -> str:
        return f"```python\n{self.source}```"


def source_of(function: Callable) -> str:
    if function.__name__ == "<lambda>":
        raise TypeError("an exercise keeps its functions as source, so write each with def")
    return textwrap.dedent(inspect.getsource(function))


def defined(source: str, names: dict[str, Any]) -> Callable:
    """Run `source` among `names`, and return the last function that it defines."""
    exec(source, names)
    return names[function_name(source)]


def function_name(source: str) -> str:
    """Return the name of the last function that `source` defines."""
    return ast.parse(source).body[-1].name  # type: ignore[attr-defined]
