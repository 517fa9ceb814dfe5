"""Whether the ID in an answer file is that of the student who handed it in.

The ID chooses a student's numbers, so a file with another's ID may hold another's answers.
"""

from collections.abc import Sequence

from ..homework.versions import normalised_id
from ..inbox.roster import Roster
from ..inbox.students import Student
from .entries import Entry


def doubt_ids(entries: Sequence[Entry], roster: Roster | None) -> None:
    """Call this once the files are matched by their names. It matches the rest by their IDs."""
    files = [entry for entry in entries if entry.answer_file]
    senders: dict[object, set[Student | str]] = {}
    for entry in files:
        sender = entry.student or entry.path
        senders.setdefault((entry.lab, normalised_id(entry.typed_id)), set()).add(sender)
    for entry in files:
        sender, typed = entry.student or entry.path, normalised_id(entry.typed_id)
        others = sorted(map(str, senders[entry.lab, typed] - {sender}))
        doubts = [_against_roster(entry, roster)] if roster else []
        if others:
            more = f" and {len(others) - 3} more" * (len(others) > 3)
            doubts.append(f"is also in the work of {', '.join(others[:3])}{more}")
        if not typed:
            entry.id_doubt = "it has no ID"
        elif doubt := ", and ".join(filter(None, doubts)):
            entry.id_doubt = f"its ID, {entry.typed_id}, {doubt}"


def _against_roster(entry: Entry, roster: Roster) -> str:
    owners = roster.known_as(entry.typed_id)
    if not entry.student and len(owners) == 1:
        entry.student = owners[0]
    if entry.student in owners:
        return ""
    if not owners:
        return "is not in the roster"
    return f"is that of {' or '.join(map(str, owners))}"
