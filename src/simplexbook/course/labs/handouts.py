"""Writing the labs out as notebooks, for students or for the site."""

import os
import tempfile
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from simplexbook.publish.book import Book
from simplexbook.publish.errors import PublishError
from simplexbook.publish.files import write_whole
from simplexbook.publish.ledger import files_in
from simplexbook.publish.notebooks.files import read_notebook
from simplexbook.publish.output import (
    check_destination,
    one_build_at_a_time,
    put_files,
    refuse_edited,
)
from simplexbook.publish.site.downloads import add_downloads

from ..homework.answer_file import solved
from ..homework.source import Homework, homeworks_of
from .lab import Lab, fingerprint, lab_sources, labs_of

_REMEDY = "Move it away, and run this again"


def hand_out(book: Book, folder: Path, solutions: bool) -> None:
    """Write each lab into `folder`, and keep every file that is already there.

    With `solutions`, each homework's solved answer file is written too.
    """
    homeworks = homeworks_of(book) if solutions else []
    labs = labs_of(book) if lab_sources(book) or not homeworks else []
    for kind, whose in (("labs", "labs'"), ("homework", "homework's")):
        if folder.resolve().is_relative_to(book.root / "course" / kind):
            raise PublishError(f"{folder} holds the {whose} sources: choose another folder")
    for lab in labs:
        path = folder / f"{lab.name}{'-solutions' * solutions}.ipynb"
        if os.path.lexists(path):
            print(f"Kept {path}, which was already there{_staleness(path, lab, solutions)}")
        else:
            _write(lab.solved if solutions else lab.blank, path)
            print(f"Wrote {path}")
    for homework in homeworks:
        _write_solved(homework, folder / f"{homework.name}-solutions.json")
    if any(folder.glob("*-solutions.json")) or any(folder.glob("*-solutions.ipynb")):
        print(f"{folder} holds solutions and hidden checks: do not hand it to students.")


def _write_solved(homework: Homework, path: Path) -> None:
    content = solved(homework).as_bytes()
    if not os.path.lexists(path):
        write_whole(path, content)
        print(f"Wrote {path}")
    else:
        is_current = path.is_file() and path.read_bytes() == content
        print(f"Kept {path}, which was already there{'' if is_current else _stale(homework.name)}")


def _stale(name: str) -> str:
    return f". It is stale: it differs from today's {name}. {_REMEDY}"


def _staleness(path: Path, lab: Lab, solutions: bool) -> str:
    """What to add to "Kept …" if the file at `path` is not the current lab. Otherwise nothing."""
    try:
        kept = read_notebook(path)
    except (PublishError, OSError):
        return f". It cannot be read as a notebook. {_REMEDY}"
    version = kept.metadata.get("simplexbook", {}).get("version") or fingerprint(kept)
    is_current = fingerprint(kept) == lab.full_version if solutions else version == lab.version
    return "" if is_current else _stale(lab.name)


def build_labs(book: Book, out: Path) -> Path:
    """Bring the handouts in `out/labs` up to date, for the site to carry, and return the folder."""
    folder, labs = out.resolve() / "labs", labs_of(book)
    check_destination(book, folder)
    with one_build_at_a_time(folder.parent), tempfile.TemporaryDirectory() as scratch:
        for lab in labs:
            _write(lab.blank, Path(scratch, f"{lab.name}.ipynb"))
        handouts = files_in(Path(scratch))
        refuse_edited(folder, handouts)
        put_files(folder, handouts)
        add_downloads(book, folder.parent)
    return folder


def _write(notebook: NotebookNode, path: Path) -> None:
    write_whole(path, (nbformat.writes(notebook) + "\n").encode())
