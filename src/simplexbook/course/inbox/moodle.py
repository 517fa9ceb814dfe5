"""Moodle's grading worksheet. The rules of its import are in mod/assign/feedback/offline.

Its columns come in this order, of which those in brackets may be absent: identifier, [name, email],
status, [group, marker], grade, maximum or scale, [workflow state], whether it can be changed,
last modified (submission), [online text], last modified (grade), [feedback comments].
Headers and cells may be translated, so columns are also known by that order and by their contents.
"""

import re
from collections import Counter
from dataclasses import dataclass
from textwrap import shorten

from simplexbook.publish.errors import PublishError

from .roster import Roster, RosterRow
from .students import Student, has_phrase
from .tables import Table, as_text, number_in

_PARTICIPANT = re.compile(r"\D+\d+")
# A year or a date in figures, and then a time.
_MOMENT = re.compile(r".{0,40}(\d{4}|\d+[/.]\d+[/.]\d+)\D.{0,30}\d ?[:.h] ?\d\d.{0,10}")
_STATUS = ("status", "statut", "estado", "stato")
_DRAFT = re.compile(r"draft|entwurf|brouillon|borrador|bozza|rascunho|concept|utkast|черновик")
_YES = ("yes", "ja", "oui", "sí", "si", "sì", "sim", "tak", "ano", "evet", "да", "是", "はい")
_NO = ("no", "nein", "non", "não", "nee", "nej", "nei", "nie", "ne", "hayır", "нет", "否", "いいえ")

_ALLOW = (
    '"Allow updating records that have been modified more recently in Moodle than in the '
    'spreadsheet"'
)
_REGRADE = f"Regrades, which Moodle skips unless you tick {_ALLOW}"
_STEP = (
    "Moodle skips a mark that was changed there after you exported the roster. If its preview "
    f"lacks one, export the roster and run this again, or tick {_ALLOW}."
)
_NO_DATE = (
    'The roster has no column "Last modified (grade)", and Moodle refuses a file without it. '
    "Export the roster again, and give it as it comes."
)
_LOCKED = (
    "Left out, as their grade cannot be changed. Unlock it, or remove its override, in Moodle's "
    "gradebook. Then export the roster and run this again"
)
_IS_A_DRAFT = (
    "Drafts, marked as if submitted. If a draft earns nothing, delete its row of the upload"
)
_UNRELEASED = "Hidden from the student until you set the marking workflow state to Released"
_ON_A_SCALE = "on a scale, where Moodle ignores a number. Set it to points, and export it again"


@dataclass(frozen=True)
class _Columns:
    status: int
    grade: int
    workflow: int | None
    changeable: int | None
    modified: int | None
    is_english: bool

    @property
    def kept(self) -> list[int]:
        """The upload's columns. Comments are left out: an import would overwrite newer ones."""
        later = (self.workflow, self.changeable, self.modified)
        return [*range(self.grade + 2), *(place for place in later if place)]


def is_worksheet(table: Table) -> bool:
    header, *body = table.rows
    return bool(len(header) > 2 and body and _PARTICIPANT.fullmatch(body[0][0].strip()))


def read_worksheet(table: Table, wanted: str | None) -> Roster:
    header, *body = rows = [[cell.strip() for cell in row] for row in table.rows]
    for number, row in enumerate(body, start=2):
        if not _PARTICIPANT.fullmatch(row[0]):
            raise PublishError(f"row {number} starts with {row[0]!r}, not a participant's number")
    at = _columns(Table(rows), wanted)
    states = Counter(_state(row[at.status]) for row in body if _was_handed_in(row, at))
    usual = max(states, key=states.__getitem__, default=None)
    members = [_member(header, row, at, usual) for row in body]
    most = body[0][at.grade + 1]
    return Roster(
        "Moodle",
        members,
        # The import form expects commas, and reads a decimal comma only in a language that has it.
        Table([[header[place] for place in at.kept]], ",", table.encoding),
        at.grade,
        out_of=number_in(most) or 0,
        decimal_mark="," if "," in most and not at.is_english else ".",
        steps=(_STEP if at.modified else _NO_DATE,),
        regrade_step=_REGRADE,
    )


def _columns(table: Table, wanted: str | None) -> _Columns:
    header, *body = table.rows
    grade = _grade_column(table, wanted)
    later = range(grade + 2, len(header))
    dates = [p for p in later if all(r[p] == "-" or _MOMENT.fullmatch(r[p]) for r in body)][:2]
    between = list(range(grade + 2, min(dates, default=0)))
    is_english = bool(table.places("Identifier"))

    def place(name: str, by_order: list[int]) -> int | None:
        return next(iter(table.places(name) or ([] if is_english else by_order)), None)

    return _Columns(
        status=next((p for name in _STATUS for p in table.places(name)), grade - 1),
        grade=grade,
        workflow=place("Marking workflow state", between[:-1]),
        changeable=place("Grade can be changed", between[-1:]),
        modified=place("Last modified (grade)", dates[-1:]),
        is_english=is_english,
    )


def _grade_column(table: Table, wanted: str | None) -> int:
    header, *body = table.rows
    places = range(2, len(header))
    if table.places("Scale") or any(_is_a_scale(body, place) for place in places):
        raise PublishError(f"the assignment is graded {_ON_A_SCALE}")
    before_a_maximum = [place - 1 for place in places if _is_a_maximum(body, place)]
    named = table.places(wanted or "Grade")
    if wanted and not named:
        listed = ", ".join(map(repr, header))
        raise PublishError(f"--column is {wanted!r}, but its columns are: {listed}")
    if found := [place for place in before_a_maximum if place in named or not named]:
        return found[-1]
    if not named:
        raise PublishError(f"no column holds a maximum grade. It may be graded {_ON_A_SCALE}")
    pairs = dict.fromkeys(tuple(row[named[0] : named[0] + 2]) for row in body)
    raise PublishError(
        f"{header[named[0]]!r} must be a column of numbers, followed by one maximum above 0 in "
        f"every row. Its rows have {shorten(', '.join(map(repr, pairs)), 200)}. "
        f"It may be graded {_ON_A_SCALE}"
    )


def _is_a_maximum(body: list[list[str]], place: int) -> bool:
    """Whether a column holds one number in every row, and follows a column of marks."""
    values, marks = {number_in(row[place]) for row in body}, (row[place - 1] for row in body)
    return len(values) == 1 and all(values) and all(number_in(m or "0") is not None for m in marks)


def _is_a_scale(body: list[list[str]], place: int) -> bool:
    """Whether a column lists the same options in every row, and follows a column of choices."""
    options = [option.strip() for option in body[0][place].splitlines()]
    rows_fit = (row[place] == body[0][place] and row[place - 1] in ("", *options) for row in body)
    return len(options) > 1 and all(rows_fit)


def _member(header: list[str], row: list[str], at: _Columns, usual: str | None) -> RosterRow:
    about = row[1 : at.grade]
    # Blind marking leaves no name between the identifier and the status.
    is_blind = not about or (at.status == 1 and not has_phrase(header[1], "name"))
    late = next(filter(None, map(_lateness, about if is_blind else about[1:])), "")
    is_locked = at.changeable is not None and row[at.changeable].casefold() in _NO
    is_dated = at.modified is not None and row[at.modified] != "-"
    return RosterRow(
        Student("Moodle", re.sub(r"\D", "", row[0]), row[0] if is_blind else about[0], late),
        logins=[cell.partition("@")[0] for cell in about if "@" in cell],
        cells=[row[place] if row[place] == "-" else as_text(row[place]) for place in at.kept],
        mark=row[at.grade],
        obstacle=_LOCKED if is_locked else "",
        cautions=_cautions(header, row, at, usual),
        # Moodle reads the date of the last change only in English.
        is_guarded=not at.is_english if is_dated else bool(row[at.grade]),
        # A site may add an ID number or a username after the name.
        other_ids=tuple(row[2 : at.status]),
    )


def _cautions(
    header: list[str], row: list[str], at: _Columns, usual: str | None
) -> tuple[str, ...]:
    found, state = [], _state(row[at.status])
    if _DRAFT.match(state.casefold()):
        found.append(_IS_A_DRAFT)
    elif not at.is_english and usual not in (None, state):
        found.append(f"Marked, though their status is {state!r}. Check that it is no draft")
    if at.workflow and not has_phrase(row[at.workflow], "released"):
        found.append(f"{_UNRELEASED}. It is {row[at.workflow]!r}")
    if at.changeable and row[at.changeable].casefold() not in _YES:
        found.append(
            f"{header[at.changeable]!r} is {row[at.changeable]!r}. If that means no, Moodle "
            "skips the mark until you unlock the grade in its gradebook"
        )
    return tuple(found)


def _was_handed_in(row: list[str], at: _Columns) -> bool:
    is_dated = any(map(_MOMENT.fullmatch, row[at.grade + 2 : at.modified]))
    return is_dated and not _DRAFT.match(row[at.status].casefold())


def _state(status: str) -> str:
    return re.split(r" [-\u2013] ", status)[0]


def _lateness(status: str) -> str:
    """Moodle adds the delay to the status, after a dash. In another language it is quoted."""
    if re.search(r" [-\u2013] .*\blate\b", status):
        return "yes"
    is_timed = re.search(r" [-\u2013] .*\d+\s*[^\W\d]", status)
    return status if is_timed and not has_phrase(status, "submitted") else ""
