"""An error as the reader sees it: at their own line, and with what to do next."""

import ast
import difflib
import linecache
import re
import traceback
from collections.abc import Mapping
from numbers import Number
from types import FrameType
from typing import Any, NoReturn

from .libraries import needs_of

IN_A_NOTEBOOK = "That is not on this page, so open the chapter as a notebook."

_MOST_CHARACTERS, _MOST_FRAMES = 2_000, 8
_IPYTHON_ONLY = re.compile(r"^\s*(\w+\s*=\s*)?[%!?]|\?\s*$")
_NO_IPYTHON = (
    "Commands such as %timeit, !pip and name? need Jupyter, and this page runs plain Python. "
    "Time code with time.perf_counter(), and read about a function with help(name)."
)


def no_input(prompt: object = "") -> NoReturn:
    raise RuntimeError("input() cannot ask on this page. Write the value in the cell, as in x = 3.")


def describe(
    error: BaseException, filename: str, namespace: dict[str, Any], absent: Mapping[str, str]
) -> dict[str, Any]:
    """The `name`, the `message`, the `line` in `filename`, and a `trace` of the chapter's frames.

    `absent` has the chapter's names, each with why it is not in `namespace`, if that is known.
    """
    every = list(traceback.walk_tb(error.__traceback__))
    frames = [(frame, line) for frame, line in every if frame.f_globals is namespace]
    lines = [line for frame, line in frames if frame.f_code.co_filename == filename]
    if isinstance(error, SyntaxError) and not frames:
        return _unreadable(error, filename)
    is_the_chapters = bool(frames) and frames[-1] == every[-1]
    if isinstance(error, AssertionError) and not error.args:
        message = _false_condition(*frames[-1]) if is_the_chapters else ""
        message = message or "A library's own check failed on the values that it was given."
    elif isinstance(error, NameError) and error.name and is_the_chapters:
        message = absent.get(error.name) or f"{error}.{_suggestion(error.name, absent)}"
    elif isinstance(error, ImportError) and needs_of([module := _missing_module(error)]):
        message = (
            f"This needs {' and '.join(needs_of([module]))}. {IN_A_NOTEBOOK} "
            "The page has NumPy, SymPy, and simplexbook's functions and algebra."
        )
    else:
        message = _words(error)
    return {
        "name": type(error).__name__,
        "message": message[:_MOST_CHARACTERS],
        "line": lines[-1] if lines else None,
        "trace": _trace(frames, filename),
    }


def _words(error: BaseException) -> str:
    try:
        return "\n".join([str(error), *getattr(error, "__notes__", [])])
    except Exception:  # the reader's own class of errors may be faulty
        return ""


def _unreadable(error: SyntaxError, filename: str) -> dict[str, Any]:
    text = linecache.getline(filename, error.lineno or 0).rstrip()
    pointer = f"\n{'^':>{min(error.offset, len(text) + 1)}}" if error.offset else ""
    return {
        "name": type(error).__name__,
        "message": _NO_IPYTHON if _IPYTHON_ONLY.search(text) else error.msg,
        "line": error.lineno,
        "trace": text and text + pointer,
    }


def _false_condition(frame: FrameType, line: int) -> str:
    """Quote the `assert` on this line, with the numbers that it names."""
    for node in ast.walk(ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))):
        if isinstance(node, ast.Assert) and node.lineno <= line <= (node.end_lineno or line):
            seen = {**frame.f_globals, **frame.f_locals}
            names = sorted({part.id for part in ast.walk(node) if isinstance(part, ast.Name)})
            known = [f"{n} is {seen[n]}" for n in names if isinstance(seen.get(n), Number)]
            where = f" Here {', '.join(known)}." if known else ""
            return f"The condition {ast.unparse(node.test)} is false.{where}"
    return ""


def _suggestion(name: str, names: Mapping[str, str]) -> str:
    close = difflib.get_close_matches(
        name, [n for n in names if n != name and not names[n]], n=1, cutoff=0.75
    )
    return f" Did you mean '{close[0]}'?" if close else ""


def _missing_module(error: ImportError) -> str:
    return ".".join(filter(None, [error.name, getattr(error, "name_from", None)])) or "builtins"


def _trace(frames: list[tuple[FrameType, int]], filename: str) -> str:
    """Each line once, however deep a recursion went. The last is where the error arose."""
    rows = []
    for frame, line in frames:
        code = frame.f_code
        place = f"Line {line}" if code.co_filename == filename else "A cell above"
        function = "" if code.co_name.startswith("<") else f", in {code.co_name}"
        rows.append(f"{place}{function}:\n    {linecache.getline(code.co_filename, line).strip()}")
    return "\n".join(list(dict.fromkeys(reversed(rows)))[:_MOST_FRAMES][::-1])
