"""What running a notebook found, in a form that the journal can keep."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class CheckResult:
    """The result of one weighted check. `advice` is for the student, and hides its inputs."""

    topic: str
    worth: float
    passed: bool
    advice: str = ""
    is_decided: bool = True


@dataclass(frozen=True)
class QuestionResult:
    """One question. `reason` and `problem` are for the teacher, and the rest for the student.

    `advice` is what the visible checks said, and `deduction` what failing only them cost. `cause`
    says why the checks could not use the answer. Only a homework's answer has a `verdict` and a
    `bad_line`, and one that is "unread" is for the teacher to mark.
    """

    earned: float
    possible: float
    findings: list[CheckResult] = field(default_factory=list)
    advice: str = ""
    reason: str = ""
    problem: str = ""
    deduction: float = 0
    cause: str = ""
    is_blank: bool = False
    verdict: str = ""
    bad_line: str = ""


@dataclass(frozen=True)
class Result:
    """One file's result. `problems`, for the teacher, and `advice` are keyed by cell.

    `time_limit` is the limit in seconds if any code was stopped by it, and otherwise None.
    """

    marks: dict[str, QuestionResult]
    problems: dict[str, str]
    advice: dict[str, str]
    time_limit: float | None = None

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Result":
        marks = {
            name: QuestionResult(
                **mark | {"findings": [CheckResult(**each) for each in mark["findings"]]}
            )
            for name, mark in data["marks"].items()
        }
        return cls(marks, data["problems"], data["advice"], data["time_limit"])


def by_cause(causes: dict[str, str]) -> list[str]:
    """One line for each cause, with all the places where it struck."""
    places: dict[str, list[str]] = {}
    for place, cause in causes.items():
        if cause:
            places.setdefault(cause, []).append(place)
    return [f"{', '.join(where)}: {cause}" for cause, where in places.items()]
