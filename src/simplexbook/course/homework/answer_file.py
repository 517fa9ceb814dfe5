"""The file that a student saves from a homework's page. Only its answers and its ID are used."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .source import Homework
from .versions import version_of

KIND = "simplexbook homework"
FORMAT = 1
LONGEST_ANSWER = 10_000
LONGEST_ID = 100


@dataclass(frozen=True)
class AnswerFile:
    """`student` is the ID as it was typed. `version` is that of the questions that were shown."""

    homework: str
    student: str
    answers: Mapping[str, object]
    version: object = None

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "AnswerFile":
        """Raise `ValueError`, with the cause, if `data` is not of this format."""
        number, student = data.get("format"), data.get("student")
        if type(number) is int and number > FORMAT:
            raise ValueError(f"it has homework format {number}: upgrade simplexbook to grade it")
        student = "" if student is None else str(student) if type(student) is int else student
        for key, is_valid, wanted in [
            ("format", number == FORMAT, f"the number {FORMAT}"),
            ("homework", isinstance(data.get("homework"), str), "a homework's name"),
            ("student", isinstance(student, str) and len(student) <= LONGEST_ID, "a short text"),
            ("answers", isinstance(data.get("answers"), dict), "a table of answers"),
        ]:
            if not is_valid:
                raise ValueError(f'not a valid answer file: its "{key}" is not {wanted}')
        return cls(data["homework"], student.strip(), data["answers"], data.get("shown"))

    def as_bytes(self) -> bytes:
        about = {"kind": KIND, "format": FORMAT, "homework": self.homework, "shown": self.version}
        data = about | {"student": self.student, "answers": self.answers}
        return (json.dumps(data, ensure_ascii=False, indent=1) + "\n").encode()

    def is_text(self, question: str) -> bool:
        return not isinstance(self.answers.get(question), list | dict | bool)

    def typed(self, question: str) -> str:
        """The answer as text. One that is missing is blank."""
        answer = self.answers.get(question)
        return "" if answer is None else str(answer).replace("\r\n", "\n").strip()

    def version_of(self, question: str) -> int:
        return version_of(self.student, self.homework, question)


def solved(homework: Homework, student: str = "solutions") -> AnswerFile:
    """The file that earns full marks under this ID."""
    answers = {
        question.name: question.right_answer(version_of(student, homework.name, question.name))
        for question in homework.questions
    }
    return AnswerFile(homework.name, student, answers, homework.version)
