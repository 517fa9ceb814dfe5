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


def own_modules(names: Iterable[str]) -> list[Path]:
    """The sources of those modules that are the author's own, and not installed."""
    files = (str(getattr(sys.modules[name], "__file__", "")) for name in names)
    paths = (Path(os.path.normpath(file)) for file in files if file.endswith(".py"))
    return [path for path in paths if not _is_installed(path)]


def has_name(text: str, name: str) -> bool:
    """Whether `text` holds a file's `name`, and not only a longer one."""
    return bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)", text))


def _is_installed(path: Path) -> bool:
    return "site-packages" in path.parts or any(map(path.is_relative_to, _INSTALLED))


def _is_private(name: str, home: Path, sources: str) -> bool:
    path = Path(os.path.normpath(Path(name).absolute()))
    if _is_installed(path):
        return False
    if path.is_relative_to(home):
        is_hidden = any(part.startswith(".") for part in path.relative_to(home).parts)
        return is_hidden or not has_name(sources, path.name)
    # A library opens files of its own too, but by whole paths that the chapter does not name.
    named = rf"""["'/\\]({re.escape(path.name)}|{re.escape(path.parent.name)})["'/\\]"""
    folders = (Path(text.partition("*")[0]) for text in _QUOTED.findall(sources))
    is_under = any(folder.parts[1:] and path.is_relative_to(folder) for folder in folders)
    return not Path(name).is_absolute() or is_under or bool(re.search(named, sources))
