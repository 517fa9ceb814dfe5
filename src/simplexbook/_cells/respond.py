"""Answer the requests of `simplexbookPython.notebook`, in the cells' own worker."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from .chapter import Chapter, Run
from .notebook import Notebook, Wanted


class Responder:
    def __init__(self) -> None:
        self._notebook: Notebook | None = None
        self._folder = ""

    def __call__(
        self, request: str, files: Iterable[tuple[str, Any]], tell: Callable[[str], object]
    ) -> str:
        """Take a JSON request to `prepare`, `run` or `reset`, and the files that were wanted.

        The reply either `wants` files, by their addresses from the index's, or has the result
        with the `stale` cells. It also has the `runs`, which the next request brings back.
        """
        fields = json.loads(request)
        for name, content in files:
            # A damaged file is dropped, and so is wanted again.
            with suppress(ValueError, OSError, EOFError, zlib.error):
                self._receive(name, bytes(content), fields["runs"])
        if not (notebook := self._notebook):
            return json.dumps({"wants": [fields["index"]]})
        notebook.tell = lambda **news: tell(json.dumps(news))
        reply = {}
        try:
            if fields["action"] == "run":
                reply = notebook.run(fields["key"], fields["source"])
            elif fields["action"] == "reset":
                notebook.reset(fields["key"])
        except Wanted as wanted:
            return json.dumps({"wants": [self._folder + file for file in wanted.args]})
        runs = {key: asdict(run) for key, run in notebook.chapter.runs.items()}
        return json.dumps(reply | {"stale": notebook.chapter.stale(), "runs": runs})

    def _receive(self, name: str, content: bytes, runs: dict[str, Any]) -> None:
        if not self._notebook:
            index = json.loads(content)
            chapter = Chapter(index, {key: Run(**run) for key, run in runs.items()})
            self._notebook, self._folder = Notebook(chapter, {}), index["folder"]
        elif (file := name.removeprefix(self._folder)).startswith(
            hashlib.sha256(gzip.decompress(content)).hexdigest()[:20]
        ):
            self._notebook.files[file] = content


respond = Responder()
