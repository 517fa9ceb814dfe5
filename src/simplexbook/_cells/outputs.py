"""What a cell shows, in Jupyter's order: printed text, warnings, and displayed values."""

import io
import pprint
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

MOST_CHARACTERS = 20_000
MOST_FORMULAS = 50
_CUT = f"The output is cut here, at {MOST_CHARACTERS:,} characters.\n"


class Outputs:
    """The `pieces` of one run. `echo` gets each at once, since a stopped worker cannot reply."""

    def __init__(self, echo: Callable[[str], object] = lambda text: None) -> None:
        self.pieces: list[dict[str, str]] = []
        self._echo, self._room, self._formulas = echo, MOST_CHARACTERS, MOST_FORMULAS

    def write(self, kind: str, text: str) -> None:
        if self._room < 0:
            return
        self._add(kind, text[: self._room])
        self._room -= len(text)
        if self._room < 0:
            self._add("warning", f"\n{_CUT}")

    def _add(self, kind: str, text: str) -> None:
        if not text:
            return
        self._echo(text)
        if self.pieces and self.pieces[-1]["kind"] == kind:
            self.pieces[-1]["text"] += text
        else:
            self.pieces.append({"kind": kind, "text": text})

    def display(self, *values: object) -> None:
        """Show each value as a formula if it has one that fits, and otherwise as text."""
        for value in values:
            is_container = isinstance(value, list | tuple | dict | set)
            plain = pprint.pformat(value, sort_dicts=False) if is_container else repr(value)
            plain = plain.removesuffix("\n")
            latex = getattr(type(value), "_repr_latex_", lambda _: None)(value)
            if isinstance(latex, str) and self._formulas and len(latex) <= self._room:
                self._room, self._formulas = self._room - len(latex), self._formulas - 1
                self._echo(f"{plain}\n")
                self.pieces.append({"kind": "latex", "text": latex, "plain": plain})
            else:
                self.write("text", f"{plain}\n")

    @contextmanager
    def capturing(self, filename: str) -> Iterator[None]:
        """Take what is printed. A warning names the line of `filename` that led to it."""

        def warn(message: Warning | str, category: type, file: str, at: int, *_: object) -> None:
            stack = traceback.walk_stack(None)
            lines = [line for frame, line in stack if frame.f_code.co_filename == filename]
            lines += [at] if file == filename else []  # A SyntaxWarning has no frame.
            place = f" on line {lines[0]}" if lines else ""
            self.write("warning", f"{category.__name__}{place}: {message}\n")

        with (
            redirect_stdout(_Stream(self, "text")),
            redirect_stderr(_Stream(self, "warning")),
            warnings.catch_warnings(action="default"),
        ):
            warnings.simplefilter("ignore", ResourceWarning)
            warnings.showwarning = warn  # type: ignore[assignment]
            yield


class _Stream(io.StringIO):
    def __init__(self, outputs: Outputs, kind: str) -> None:
        super().__init__()
        self._outputs, self._kind = outputs, kind

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._outputs.write(self._kind, text)
        return len(text)
