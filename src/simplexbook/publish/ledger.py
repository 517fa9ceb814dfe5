"""The ledger: a manifest in each output folder, with the built files and a hash of the inputs.

Every format and the browser's Python use it. A build may replace or remove the files that the
ledger lists, and no others.
"""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path

from .files import digest_file

LEDGER = ".simplexbook-files"
# Releases a3e7722 and 5c7ea31 left this file in place of a ledger.
OLD_STAMP = ".simplexbook"

# With no ledger, a file counts as built if its path starts with one of `_GENERATED`, or if it is an
# HTML page that contains one of `_HTML_MARKERS`.
_GENERATED = (
    *("_downloads/", "_images/", "_sources/", "_static/chains/", "_static/figures/"),
    *("_static/cells/", "_static/python/", "assets/", "slides/assets/", "labs/"),
    *("bernoulli-to-simplex.zip", "book.pdf", "searchindex.js", f"slides/{OLD_STAMP}"),
    "homework/_static/",
)
_HTML_MARKERS = (
    b"_static/documentation_options.js",
    b'href="assets/palette.css"',
    b'href="_static/homework.css"',
)


@dataclass(frozen=True)
class Ledger:
    """Each built file's path in the folder, with its SHA-256 checksum.

    A file has the old and the new checksum while it is being replaced, and none if its checksum is
    unknown. Unless the ledger `is_complete`, a build may also have written files that it does not
    list. `inputs` is a hash of what the folder was built from, and is empty if that is not known.
    """

    checksums: dict[str, list[str]]
    is_complete: bool = True
    inputs: str = ""

    def is_unchanged(self, folder: Path, name: str) -> bool:
        """Whether the file is there, with the bytes that a build gave it."""
        return checksum_of(folder / name) in self.checksums.get(name, [])

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=0, sort_keys=True), encoding="ascii")


def is_built(folder: Path) -> bool:
    """Whether a build of this package, of any release, has written to `folder`."""
    return (folder / LEDGER).is_file() or (folder / OLD_STAMP).is_file()


def is_current(folder: Path, inputs: str) -> bool:
    """Whether `folder` was built from `inputs`, and no built file has changed or gone since."""
    ledger = read_ledger(folder)
    return ledger.inputs == inputs and all(ledger.is_unchanged(folder, n) for n in ledger.checksums)


def read_ledger(folder: Path) -> Ledger:
    if not is_built(folder):
        return Ledger({})
    try:
        return Ledger(**json.loads((folder / LEDGER).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return _reconstructed(folder)


def _reconstructed(folder: Path) -> Ledger:
    """Rebuild the ledger of a folder where it is damaged, or that has only an `OLD_STAMP` file.

    The PDF's stamp is a JSON object whose keys are checksums, and the handouts' has lines of
    "checksum name". Those of the site and the slides name no files.
    """
    stamp = folder / OLD_STAMP
    text = stamp.read_text(encoding="utf-8", errors="replace") if stamp.is_file() else ""
    if folder.name == "pdf":
        return Ledger({"book.pdf": re.findall(r'"(\w{64})":', text)})
    if folder.name == "labs":
        lines = re.findall(r"^(\w{64}) (.+)$", text, re.MULTILINE)
        return Ledger({name: [c for c, other in lines if other == name] for _, name in lines})
    built = [name for name, path in files_in(folder).items() if _looks_built(name, path)]
    return Ledger({name: [] for name in built}, is_complete=False)


def _looks_built(name: str, path: Path) -> bool:
    if path.suffix == ".html" and any(map(path.read_bytes().__contains__, _HTML_MARKERS)):
        return True
    return name.startswith(_GENERATED)


def built_files(folder: Path) -> dict[str, Path]:
    """The files that a build put in `folder` and that are still there, by their paths in it."""
    paths = {name: folder / name for name in sorted(read_ledger(folder).checksums)}
    return {name: path for name, path in paths.items() if path.is_file()}


def unchanged_files(folder: Path) -> dict[str, Path]:
    """Those of `built_files` that nobody has edited."""
    ledger = read_ledger(folder)
    return {n: folder / n for n in sorted(ledger.checksums) if ledger.is_unchanged(folder, n)}


def files_in(folder: Path) -> dict[str, Path]:
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return {name: paths[name] for name in sorted(paths) if paths[name].is_file()}


def checksum_of(path: Path) -> str | None:
    """The file's SHA-256, or None for a link, a folder or a missing file."""
    return digest_file(path) if path.is_file() and not path.is_symlink() else None
