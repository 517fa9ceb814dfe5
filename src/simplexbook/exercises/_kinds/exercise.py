"""What every kind of exercise shares, and how a notebook finds one by its number."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar, Self

from simplexbook.algebra._api import html_text

from .._answer_box import offer_box
from .._feedback.mark import Mark, Note, said, tell

MIME = "application/vnd.simplexbook.exercise+json"

BLANK = tell("unread", "Not answered yet: put your answer in place of the dots.")

_declared: dict[str, "Exercise"] = {}
_kinds: dict[str, type["Exercise"]] = {}


class Exercise:
    """The base of every kind of exercise.

    `data` holds all that marking needs, as JSON, so a web page can rebuild the exercise from it.
    """

    _kind: ClassVar[str]
    data: dict[str, Any]

    def __init_subclass__(cls) -> None:
        _kinds[cls._kind] = cls

    def _declare(self, number: str, hints: Sequence[str], **data: Any) -> None:
        if not re.fullmatch(r"[A-Za-z0-9]+(\.[A-Za-z0-9]+)*", str(number)):
            raise ValueError(f"number is {number!r}; use letters, digits and dots, as in '3.2'")
        if isinstance(hints, str):
            raise TypeError("hints is one string; pass a list of them, the gentlest first")
        self.data = {
            "kind": self._kind,
            "number": str(number),
            "hints": list(map(html_text, hints)),
        }
        self.data |= data
        self._load()
        self.data["prompt"] = self._prompt().html
        _declared[str(number)] = self

    @classmethod
    def _from_data(cls, data: dict[str, Any]) -> Self:
        exercise = object.__new__(_kinds[data["kind"]])
        exercise.data = data
        exercise._load()
        return exercise  # type: ignore[return-value]

    def _load(self) -> None:
        """Turn `data` into whatever objects marking needs."""

    def _prompt(self) -> Note:
        """Say what form the answer takes."""
        return said("")

    def _mark(self, answer: Any) -> Mark:
        raise NotImplementedError

    def _check(self, answer: object) -> Mark:
        return BLANK if is_blank(answer) else self._mark(answer)

    def __repr__(self) -> str:
        return f"Exercise {self.data['number']}. {self._prompt().text}".strip()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        if self._kind != "code":
            offer_box(self._check)
        folds = ""
        for n, hint in reversed(list(enumerate(self.data["hints"], start=1))):
            folds = f"<details><summary>Hint {n}</summary><p>{hint}</p>{folds}</details>"
        return {"text/html": f"<p>{self.data['prompt']}</p>{folds}", MIME: self.data}


def is_blank(answer: object) -> bool:
    if isinstance(answer, str):
        return answer.strip() in ("", "...", "…")
    return answer is ... or answer is None


def find(number: str) -> Exercise | None:
    return _declared.get(str(number))


def too_early(number: str) -> Mark:
    """The reply for an exercise whose declaring cell has not been run."""
    return tell(
        "unread",
        f"Exercise {number} is not set up yet, because the cells above have not been run.",
        "Choose Run ▸ Run All Above Selected Cell, and then run this cell again.",
    )


def check(number: str, answer: object) -> Mark:
    """Mark `answer` to the exercise with this number. The result is true if it is right.

    Its `verdict` is "right", "wrong", "unfinished" (equal, but not worked out) or "unread".

    >>> from simplexbook.exercises import Number
    >>> _ = Number("0.1", 2 / 3, figures=3, hints=[])
    >>> check("0.1", "1 - 1/3").verdict, check("0.1", 0.7).verdict
    ('right', 'unfinished')
    """
    exercise = find(number)
    return exercise._check(answer) if exercise else too_early(number)
