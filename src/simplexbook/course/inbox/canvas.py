"""Canvas's exported gradebook. The rules of its import are in Canvas's gradebook_importer.rb."""

import re
from collections.abc import Sequence

from simplexbook.publish.errors import PublishError

from .roster import Roster, RosterRow
from .students import Student, has_phrase, words_of
from .tables import Table, as_text, number_in

_ASSIGNMENT = re.compile(r"(.*) \(\d+\)", re.DOTALL)
_NAMES = ("Student", "LastName", "FirstName")
_LOGINS = ("SIS User ID", "SIS Login ID")
_IDENTITY = (*_NAMES, "ID", *_LOGINS, "Integration ID", "Root Account", "Section")

_NOT_ASSIGNED = (
    "Left out, as Canvas shows N/A and would ignore a mark. Assign the lab to them, or post its "
    "grades if it is anonymous. Then export the roster and run this again"
)
_STEP = (
    'Before you import it, see that the assignment has "Display Grade as" set to Points. The '
    "roster does not show that, and as Complete/Incomplete or GPA Scale, Canvas misreads points."
)


def is_gradebook(table: Table) -> bool:
    return bool(table.places("ID") and any(map(table.places, _NAMES)))


def read_gradebook(table: Table, wanted: str | None, names: Sequence[str], title: str) -> Roster:
    """`names` are those that the assignment may have. The first is the grader's own."""
    column = _column(table, wanted, names, title)
    heading, identity = table.rows[0][column].strip(), _identity(table)
    if heading.casefold() in map(str.casefold, _IDENTITY):
        raise PublishError(f"the column {heading!r} holds no marks")
    members, most = [], ""
    for number, row in enumerate(table.rows[1:], start=2):
        cells = {name: row[place].strip() for name in _IDENTITY for place in table.places(name)}
        name = ", ".join(cells[part] for part in _NAMES if part in cells)
        if cells["ID"].isdecimal():
            members.append(_member(name, cells, identity, row[column].strip()))
        elif has_phrase(name, "Points Possible"):
            most = row[column].strip()
        elif cells["ID"] or name.strip(", "):
            raise PublishError(f"row {number}, of {name}, has the ID {cells['ID']!r}, not a number")
    out_of = _points_possible(heading, most)
    _check_is_in_points(heading, members)
    # Canvas reads no tabs, and does not find "LastName" behind a byte-order mark.
    upload = Table(
        [[*identity, as_text(heading)]],
        ";" if table.delimiter == ";" else ",",
        table.encoding if "Student" in identity else "utf-8",
    )
    decimal_mark = "," if "," in most else "."
    return Roster("Canvas", members, upload, len(identity), out_of, decimal_mark, (_STEP,))


def _identity(table: Table) -> list[str]:
    """The columns that say who a student is, in the only order that Canvas accepts."""
    names = ["Student"] if table.places("Student") else ["LastName", "FirstName"]
    logins = [name for name in _LOGINS if table.places(name) and table.places("SIS Login ID")]
    return [*names, "ID", *logins, "Section"]


def _member(name: str, cells: dict[str, str], identity: list[str], mark: str) -> RosterRow:
    return RosterRow(
        Student("Canvas", cells["ID"], name),
        logins=[cells[login].partition("@")[0] for login in _LOGINS if login in cells],
        cells=[*(as_text(cells.get(heading, "")) for heading in identity), ""],
        mark=mark,
        obstacle=_NOT_ASSIGNED if mark.upper() == "N/A" else "",
        other_ids=(cells.get("Integration ID", ""),),
    )


def _points_possible(heading: str, cell: str) -> float:
    points = number_in(cell or "0")
    if points is None:
        raise PublishError(f"the Points Possible of {heading!r} are {cell!r}, not a number")
    if points <= 0:
        raise PublishError(
            f"{heading!r} has no Points Possible, so the marks cannot be scaled to it. "
            "Give the assignment its points in Canvas, and export the roster again"
        )
    return points


def _check_is_in_points(heading: str, members: list[RosterRow]) -> None:
    for member in members:
        if member.mark.upper() not in ("", "EX", "N/A") and number_in(member.mark) is None:
            raise PublishError(
                f"{heading!r} holds {member.mark!r} for {member.student}, so Canvas would misread "
                'points there. Set its "Display Grade as" to Points, and export the roster again'
            )


def _column(table: Table, wanted: str | None, names: Sequence[str], title: str) -> int:
    lab = names[0]
    matches = [_ASSIGNMENT.fullmatch(cell.strip()) for cell in table.rows[0]]
    titles = {place: _words(match[1]) for place, match in enumerate(matches) if match}
    if wanted is None:
        found = _named_after(list(map(_words, names)), _words(title), titles)
    else:
        found = table.places(wanted) or [p for p in titles if titles[p] == _words(wanted)]
    if len(found) != 1:
        listed = ", ".join(repr(table.rows[0][place]) for place in titles) or "none"
        fault = f"no column fits {wanted!r}" if wanted else f"no column is plainly {lab}'s"
        raise PublishError(
            f"{f'several columns fit {wanted or lab!r}' if found else fault}. "
            f"Name one with --column. Its assignments are: {listed}"
        )
    return found[0]


def _named_after(
    names: list[list[str]], title: list[str], titles: dict[int, list[str]]
) -> list[int]:
    """The assignments called "Lab 1" or "Lab 1: its title", and rivals like "Lab 1 resit"."""
    title = next((title[len(name) :] for name in names if title[: len(name)] == name), title)
    plain = [words for words in titles.values() for name in names if words in (name, name + title)]
    alike = [
        place
        for place, words in titles.items()
        if words == title or any(words[: len(name)] == name for name in names)
    ]
    return alike if plain else []


def _words(text: str) -> list[str]:
    return [word.lstrip("0") or "0" for word in words_of(text)]
