"""A cache of each chapter's outputs and values, keyed by its code, its data and the packages."""

import copy
import json
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from importlib.metadata import distributions
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..book import PACKAGE, Book
from ..files import digest, digest_file, digest_files, visible_files, write_whole
from ..output import OUTPUTS
from .data_files import beside_pages, named_by, quoted_in
from .execute import Run, execute
from .files import code_cells, code_digest, is_sealed, normalised, read_notebook
from .plan import PLAN
from .records import Record, save_records, saved_records
from .stills import with_stills

_NOT_USED_BY_CELLS = {"book", "course", "publish", "cli.py"}


def with_outputs(
    book: Book, paths: Sequence[Path], out: Path, *, trust_stored: bool
) -> list[NotebookNode]:
    """The notebooks at `paths`, with up-to-date outputs. The files themselves are only read.

    Notebooks that miss the cache run in parallel, and are cached under the build folder `out`.
    With `trust_stored`, a notebook that has not been edited since its outputs were stored
    (`is_sealed`) keeps them, unless it names a data file, which may have changed.
    """
    data = beside_pages(book)
    key_of = keys_for(book)
    notebooks = [read_notebook(path) for path in paths]
    runs = []
    for number, (path, notebook) in enumerate(zip(paths, notebooks, strict=True), 1):
        label = f"[{number}/{len(paths)}] {book.name_of(path)}"
        entry = out / OUTPUTS / f"{book.name_of(path)}.json"
        quoted = quoted_in(notebook, path.parent)
        key = key_of(notebook, path)
        if _restore(notebook, entry, key):
            print(f"{label} ... unchanged", flush=True)
        elif trust_stored and is_sealed(notebook) and not (quoted or named_by([path], data)):
            print(f"{label} ... as stored", flush=True)
        else:
            keep = partial(save_records, folder=values_folder(book, path, out), key=key)
            runs.append(Run(notebook, path, label, partial(_save, notebook, entry, key), keep))
    execute(runs)
    stored = map(read_notebook, paths)
    return list(map(with_stills, map(normalised, notebooks), stored))


def with_records(
    book: Book, notebooks: Mapping[Path, NotebookNode], out: Path, *, run: bool
) -> dict[Path, list[Record]]:
    """The records of those `notebooks` whose values are cached. With `run`, the rest run first.

    Their outputs are not kept, since a timing that differs would have the site typeset again.
    """
    key_of = keys_for(book)
    places = {p: (values_folder(book, p, out), key_of(nb, p)) for p, nb in notebooks.items()}
    runs = []
    for path, (folder, key) in places.items():
        if run and saved_records(folder, key) is None:
            keep = partial(save_records, folder=folder, key=key)
            label = f"The values of {book.name_of(path)}"
            runs.append(Run(copy.deepcopy(notebooks[path]), path, label, lambda: None, keep))
    execute(runs)
    saved = {path: saved_records(*place) for path, place in places.items()}
    return {path: records for path, records in saved.items() if records is not None}


def values_folder(book: Book, path: Path, out: Path) -> Path:
    return out / OUTPUTS / f"{book.name_of(path)}.values"


def keys_for(book: Book) -> Callable[[NotebookNode, Path], str]:
    """A function that hashes all that a run of a notebook at a path depends on."""
    data = digest_files(beside_pages(book), book.root)
    recorder = (digest_file(Path(__file__).with_name(f)) for f in ("recorder.py", "privacy.py"))
    environment = digest(_package_digest(), *recorder, installed_versions(), data)

    def key_of(notebook: NotebookNode, path: Path) -> str:
        quoted = quoted_in(notebook, path.parent)
        return digest(environment, code_digest(notebook), *map(digest_file, quoted))

    return key_of


def _package_digest() -> str:
    """A hash of the package's source, without the parts that cannot affect a cell's output."""
    files = [
        file
        for file in visible_files(PACKAGE)
        if file.relative_to(PACKAGE).parts[0] not in _NOT_USED_BY_CELLS
        and file.suffix not in (".css", ".js")
    ]
    return digest_files(files, PACKAGE)


@cache
def installed_versions() -> str:
    found = (each.metadata for each in distributions())
    return digest(sys.version, *sorted({f"{each['Name']} {each['Version']}" for each in found}))


def _save(notebook: NotebookNode, entry: Path, key: str) -> None:
    cells = [
        {"outputs": cell.outputs, "execution_count": cell.execution_count}
        for cell in code_cells(notebook)
    ]
    write_whole(entry, json.dumps({key: cells, PLAN: notebook.metadata.get(PLAN, {})}).encode())


def _restore(notebook: NotebookNode, entry: Path, key: str) -> bool:
    try:
        saved = json.loads(entry.read_bytes())
        cells, notebook.metadata[PLAN] = saved[key], saved[PLAN]
    except (FileNotFoundError, ValueError, KeyError):
        return False
    for cell, results in zip(code_cells(notebook), cells, strict=True):
        cell.update(nbformat.from_dict(results))
    return True
