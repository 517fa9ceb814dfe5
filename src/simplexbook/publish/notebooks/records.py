"""What the recorder left of a chapter's run, and a cache of that beside the cached outputs."""

import json
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from ..files import write_whole
from .files import code_cells
from .recorder import LOG, UNRECORDED

Record = dict[str, Any]

_SAVED = "records.json"


def read_log(notebook: NotebookNode, folder: Path) -> list[Record]:
    """A record for each code cell. One that is empty or was skipped has none in the log."""
    logged: list[Record] = []
    with suppress(OSError, ValueError):
        logged += map(json.loads, (folder / LOG).read_bytes().splitlines())
    records = []
    for cell in code_cells(notebook):
        if logged and logged[0]["source"].strip() == cell.source.strip():
            records.append(logged.pop(0))
        else:
            needs = [UNRECORDED] if cell.source.strip() else []
            records.append({"needs": needs, "reads": [], "binds": {}})
    return records


def files_of(records: list[Record]) -> list[str]:
    entries = [entry for record in records for entry in record["binds"].values()]
    return sorted({file for entry in entries for file in entry.get("files", ())})


def save_records(records: list[Record], recorded: Path, folder: Path, key: str) -> None:
    """Move a run's values from `recorded` into `folder`, in place of those of an earlier run."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    for file in files_of(records):
        shutil.move(recorded / file, folder / file)
    write_whole(folder / _SAVED, json.dumps({key: records}).encode())


def saved_records(folder: Path, key: str) -> list[Record] | None:
    try:
        records = json.loads((folder / _SAVED).read_bytes())[key]
    except (FileNotFoundError, ValueError, KeyError):
        return None
    return records if all((folder / file).is_file() for file in files_of(records)) else None
