"""What has been graded and written so far, kept beside the grade file as one JSON record a line."""

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

from simplexbook.publish.errors import PublishError

from ..inbox.assignments import Assignment
from ..runner.results import Result

_FIRST_LINE = b'{"simplexbook": "journal", "format": 1}'


class Journal:
    """Lines are only added, so a crash or a full disk can spoil no more than the last."""

    def __init__(self, grade_file: Path) -> None:
        self.path = grade_file.with_suffix(".journal")
        self.is_finished = False
        self._results: dict[str, tuple[str, Result]] = {}
        self._written: set[str] = set()
        self._notes: dict[str, list[str]] = {}
        self._release = version("simplexbook")
        first, *lines = (self.path.read_bytes() if self.path.exists() else b"").split(b"\n")
        if not _FIRST_LINE.startswith(first.strip()):
            raise PublishError(f"{self.path} is not this grader's journal: choose another --out")
        for line in lines:
            with suppress(ValueError, TypeError, KeyError):
                self._take(json.loads(line))

    def result(self, key: str) -> Result | None:
        return self._results[key][1] if key in self._results else None

    def is_current(self, key: str, lab: Assignment, seconds: float) -> bool:
        """Whether a saved result is from today's checks and version, and so can be reused.

        A result that was stopped by a time limit is not reused under a longer one.
        """
        if key not in self._results:
            return False
        checks, result = self._results[key]
        return checks == self._checks(lab) and seconds <= (result.time_limit or seconds)

    def keep(self, key: str, lab: Assignment, result: Result) -> None:
        self._add({"key": key, "checks": self._checks(lab), "result": asdict(result)})

    def wrote(self, content: bytes) -> bool:
        return sha256(content).hexdigest() in self._written

    def will_write(self, contents: Iterable[bytes]) -> None:
        if new := {sha256(content).hexdigest() for content in contents} - self._written:
            self._add({"written": sorted(new)})

    def recall(self, topic: str) -> list[str]:
        """All that was remembered of a topic, the newest last."""
        return self._notes.get(topic, [])

    def remember(self, notes: Mapping[str, str]) -> None:
        if new := {
            topic: note for topic, note in notes.items() if [note] != self.recall(topic)[-1:]
        }:
            self._add({"notes": new})

    def start_afresh(self, keys: Iterable[str]) -> None:
        """Forget these results. Those of other weeks stay."""
        self._add({"forget": sorted(keys)})

    def finish(self) -> None:
        if not self.is_finished:
            self._add({"finished": True})

    def _checks(self, lab: Assignment) -> str:
        return f"{lab.full_version} {self._release}"

    def _take(self, record: dict[str, Any]) -> None:
        if "notes" in record:
            for topic, note in dict(record["notes"]).items():
                self._notes.setdefault(topic, []).append(note)
            return
        self.is_finished = "finished" in record
        if "result" in record:
            self._results[record["key"]] = record["checks"], Result.from_json(record["result"])
        elif "written" in record:
            self._written.update(record["written"])
        elif "forget" in record:
            for key in record["forget"]:
                self._results.pop(key, None)
        elif "afresh" in record:
            self._results.clear()

    def _add(self, record: dict[str, Any]) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            start = b"" if file.tell() else _FIRST_LINE
            file.write(start + b"\n" + json.dumps(record).encode())
            file.flush()
            os.fsync(file.fileno())
        self._take(record)
