"""Putting the runtime into a built site."""

import io
import json
import re
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from ..book import PACKAGE
from ..errors import PublishError
from ..files import scratch_folder, visible_files
from ..ledger import built_files, files_in
from ..output import put_files
from .store import HERE, fill, is_filled, store_folder, write_part

FOLDER = Path("_static", "python")
MANIFEST = FOLDER / "manifest.json"

_ASKS_FOR_PYTHON = re.compile(rb"<[^<>]+ data-(cell|exercise|python)[ =>]")
_OF_THE_PACKAGE = ("algebra", "exercises", "_numerics", "_cells")


def add_python(site: Path) -> None:
    """Give `site` the runtime if a page needs it. If it cannot be had, say so and go on."""
    pages = filter(Path.is_file, site.rglob("*.html"))
    if not any(_ASKS_FOR_PYTHON.search(page.read_bytes()) for page in pages):
        return
    try:
        install(site)
    except (PublishError, OSError) as error:
        print(
            "The site lacks the Python that checks answers in the browser. All else works, and "
            f"the same command tries again.\nThe cause: {error}",
            flush=True,
        )


def install(site: Path) -> None:
    if not is_filled(store := store_folder()):
        print(f"Preparing Python for the browser, once, in {store}", flush=True)
        fill(store)
        print("Python for the browser is ready", flush=True)
    with scratch_folder() as ours:
        write_part(ours, "simplexbook.zip", _our_python())
        write_part(ours, "worker.mjs", (HERE / "inside" / "worker.mjs").read_bytes())
        files = built_files(store) | files_in(ours)
        files |= {f"licences/{path.name}": path for path in visible_files(HERE / "licences")}
        place, contents = FOLDER.as_posix(), files | {MANIFEST.name: _manifest(files.values())}
        put_files(site, {f"{place}/{n}": one for n, one in contents.items()}, replacing=[place])


def _our_python() -> bytes:
    """A ZIP of the modules that mark answers. They stay as source, so a change compiles nothing."""
    sources = [file for name in _OF_THE_PACKAGE for file in visible_files(PACKAGE / name)]
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for file in (PACKAGE / "__init__.py", *sources):
            name = f"simplexbook/{file.relative_to(PACKAGE).as_posix()}"
            if "/kernels/" not in name:
                archive.writestr(ZipInfo(name), file.read_bytes())
    return content.getvalue()


def _manifest(files: Iterable[Path]) -> bytes:
    parts = [
        {"name": part.name.rsplit(".", 2)[0], "file": part.name, "bytes": part.stat().st_size}
        for part in sorted(files, key=lambda file: file.name)
        if part.suffix == ".bin"
    ]
    return json.dumps(parts).encode()
