"""Who is in a platform's roster, and the file that takes their marks back to it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from simplexbook.publish.errors import PublishError

from ..homework.versions import normalised_id
from .students import Student, has_phrase, words_of
from .tables import Table, number_text


@dataclass(frozen=True)
class RosterRow:
    """A row of the roster.

    A file that no platform named can match one of `logins`. `cells` are the student's row of the
    upload, and `mark` is the one that the platform had. If the platform would take no mark,
    `obstacle` says why, and what to do. `cautions` say what to check if there is one.
    """

    student: Student
    logins: list[str]
    cells: list[str]
    mark: str
    obstacle: str = ""
    cautions: tuple[str, ...] = ()
    # The platform would skip a change to the mark, unless told to allow it.
    is_guarded: bool = False
    # Any further names that the platform has for the student, beside their ID and `logins`.
    other_ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class Roster:
    """`upload` holds the upload's header alone, and `column` is the mark's place in it.

    `steps` say how to import it, and `regrade_step` how to import over a guarded mark.
    """

    platform: str
    members: list[RosterRow]
    upload: Table
    column: int
    out_of: float
    decimal_mark: str
    steps: tuple[str, ...]
    regrade_step: str = ""

    def __post_init__(self) -> None:
        for id_, rows in Counter(member.student.id for member in self.members).items():
            if rows > 1:
                raise PublishError(f"{rows} rows have the ID {id_}: keep one, or export it again")

    @property
    def heading(self) -> str:
        return self.upload.rows[0][self.column]

    @cached_property
    def _by_id(self) -> dict[str, RosterRow]:
        return {member.student.id: member for member in self.members}

    def with_id_of(self, named: Student) -> RosterRow | None:
        return self._by_id.get(named.id) if named.platform == self.platform else None

    @cached_property
    def _by_any_id(self) -> dict[str, list[Student]]:
        found: dict[str, list[Student]] = {}
        for member in self.members:
            ids = (member.student.id, *member.logins, *member.other_ids)
            for each in set(map(normalised_id, ids)) - {""}:
                found.setdefault(each, []).append(member.student)
        return found

    def known_as(self, typed_id: str) -> list[Student]:
        """The students who have this as any of their IDs or logins."""
        return self._by_any_id.get(normalised_id(typed_id), [])

    def named_in(self, path: str) -> Student | None:
        """The one student whom a path names. A login or an ID tells namesakes apart."""
        words = set(words_of(path))
        by_name = {m.student for m in self.members if _has_full_name(words, m.student)}
        by_login = {
            member.student
            for member in self.members
            if any(has_phrase(path, login) for login in member.logins if len(login) > 2)
        }
        by_id = {student for student in by_name if student.id in words and len(student.id) > 2}
        is_by_both = by_login <= by_name and (by_login or by_id)
        matches = by_login | by_id if is_by_both else by_name | by_login
        return matches.pop() if len(matches) == 1 else None

    def filled(self, marks: Mapping[Student, float]) -> bytes:
        """The upload. A student with no mark gets no row, since an import sets every cell."""
        rows = list(self.upload.rows)
        for member in self.members:
            if member.student in marks:
                row = list(member.cells)
                row[self.column] = number_text(marks[member.student], self.decimal_mark)
                rows.append(row)
        return replace(self.upload, rows=rows).as_bytes()


def _has_full_name(words: set[str], student: Student) -> bool:
    name = set(words_of(student.name))
    return len(name) > 1 and name <= words
