"""Let a teacher grade each week's lab to the same output paths without losing earlier marks.

A file that holds another lab is "set aside": renamed, as from grades.csv to grades-LAB.csv. The
journal records the new name under a key (a "topic"), so the file can be renamed back later.
"""

import os
from collections.abc import Collection, Sequence
from hashlib import sha256
from itertools import chain, count
from pathlib import Path

from simplexbook.publish.errors import PublishError

from ..inbox.assignments import Assignments
from ..inbox.tables import read_csv
from . import report, sheet
from .entries import Entry, majority
from .journal import Journal

_SET_ASIDE = "labs set aside"


def lab_of_grade_file(
    path: Path, entries: Sequence[Entry], book: Assignments, journal: Journal
) -> str | None:
    """The file's commonest lab, if the grader wrote it and this run would drop some of its rows."""
    rows = _rows(path)
    is_ours = any(journal.wrote(sheet.row_fingerprint(row, book)) for row in rows)
    return _lab_of(rows) if is_ours and sheet.dropped(rows, entries) else None


def first_lab(grade_file: Path, journal: Journal) -> str | None:
    """The lab that the grade file held before any week was set aside."""
    return next(iter(journal.recall(_SET_ASIDE)), None) or _lab_of(_rows(grade_file))


def _rows(grade_file: Path) -> list[sheet.Row]:
    try:
        return sheet.rows_of(read_csv(grade_file)) if grade_file.is_file() else []
    except PublishError:
        return []


def _lab_of(rows: list[sheet.Row]) -> str | None:
    return majority(row["lab"] for row in rows if row.get("lab"))


def lab_of_upload(path: Path, journal: Journal, of_grade_file: str | None) -> str | None:
    """The lab of a gradebook file that the grader wrote: the journal's, or else `of_grade_file`."""
    if path.is_file() and journal.wrote(content := path.read_bytes()):
        return next(reversed(journal.recall(upload_topic(content))), of_grade_file)
    return None


def upload_topic(content: bytes) -> str:
    return f"lab of {sha256(content).hexdigest()}"


def set_aside_files(path: Path, labs: Collection[str], journal: Journal) -> list[Path]:
    """The files that were set aside from `path`, the newest last."""
    names = [name for lab in labs for name in journal.recall(_topic(path, lab))]
    return [path.with_name(name) for name in names if path.with_name(name).is_file()]


def switch_to(lab: str, path: Path, held: str | None, journal: Journal) -> None:
    """Set `path` aside if `held`, the lab now in it, is not `lab`. Then restore `lab`'s file."""
    if held and held != lab:
        endings = chain([""], (f"-{number}" for number in count(2)))
        places = (path.with_stem(f"{path.stem}-{held}{ending}") for ending in endings)
        aside = next(place for place in places if not os.path.lexists(place))
        journal.remember({_topic(path, held): aside.name, _SET_ASIDE: held})
        _rename(path, aside, held)
    if not os.path.lexists(path) and (kept := set_aside_files(path, [lab], journal)):
        _rename(kept[-1], path, lab)


def _topic(path: Path, lab: str) -> str:
    return f"{lab} set aside from {path.name}"


def _rename(old: Path, new: Path, lab: str) -> None:
    try:
        old.rename(new)
    except PermissionError as error:
        raise PublishError(
            f"{old} holds {lab}, and cannot be renamed. If a spreadsheet has it open, close it"
        ) from error
    report.say(f"{old} held the marks of {lab}, and is now {new}.")
