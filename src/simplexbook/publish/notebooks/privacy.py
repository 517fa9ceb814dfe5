"""Whether a cell took in anything that the site does not publish, so that its values must stay out.

The reader's copy has the files in a chapter's folder that the chapter names, and nothing else.
"""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

PRIVATE = "data that the site does not publish"
CONNECTIONS = {"socket.connect", "sqlite3.connect"}

_INSTALLED = (sys.prefix, sys.base_prefix, str(Path(__file__).parents[2]))
_ASKS_THE_SYSTEM = re.compile(
    r"\benviron\b(?!\[[^]]*\]\s*=[^=])|\b(getenv|getpass|getoutput|popen|subprocess)\b"
)
_QUOTED = re.compile(r"""["']([^"'\n]+)["']""")


def takes_private_data(python: str, opened: Iterable[str], home: Path, sources: str) -> bool:
    """`python`, of a chapter in `home`, has read `opened`. `sources` is all the code so far."""
    # A compiled library, such as a reader of Parquet, opens a file unseen.
    quoted = map(os.path.expanduser, _QUOTED.findall(python))
    files = filter(os.path.isfile, (*opened, *quoted))
    is_asked = bool(_ASKS_THE_SYSTEM.search(python))
    return is_asked or any(_is_private(name, home, sources) for name in files)


def _is_private(name: str, home: Path, sources: str) -> bool:
    path = Path(os.path.normpath(Path(name).absolute()))
    if any(map(path.is_relative_to, _INSTALLED)):
        return False
    if path.is_relative_to(home):
        is_hidden = any(part.startswith(".") for part in path.relative_to(home).parts)
        return is_hidden or path.name not in sources
    # A library opens files of its own too, but by whole paths that the chapter does not name.
    named = rf"""["'/\\]({re.escape(path.name)}|{re.escape(path.parent.name)})["'/\\]"""
    return not Path(name).is_absolute() or bool(re.search(named, sources))
