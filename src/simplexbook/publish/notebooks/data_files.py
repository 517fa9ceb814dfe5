"""Finding the data files and modules that a page uses, by searching its text for their names."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

from ..book import PAGE_SUFFIXES, Book
from .files import code_cells, read_notebook
from .privacy import has_name

_QUOTED_FILE = re.compile(r"""["']([^"'\n]+\.\w+)["']""")


def beside_pages(book: Book) -> list[Path]:
    """The data, pictures and modules in the folders of the pages."""
    folders = [folder for folder in book.folders if folder.name != "_static"]
    files = [file for file in book.files() if any(map(file.is_relative_to, folders))]
    return [file for file in files if file.suffix not in PAGE_SUFFIXES]


def named_by(readers: Iterable[Path], files: Iterable[Path]) -> set[Path]:
    """Those of `files` that one of `readers` names, or that a module which it imports does."""
    waiting, unnamed, named = list(readers), set(files), set[Path]()
    while waiting and unnamed:
        reader = waiting.pop()
        text = _text_of(reader)
        found = {file for file in unnamed if _is_named(file, reader.parent, text)}
        waiting += [file for file in found if file.suffix == ".py"]
        named |= found
        unnamed -= found
    return named


def quoted_in(notebook: NotebookNode, folder: Path) -> list[Path]:
    """The files, wherever they lie, whose paths from `folder` its code has in quotes."""
    names = {name for cell in code_cells(notebook) for name in _QUOTED_FILE.findall(cell.source)}
    # Unlike Path.is_file, this does not raise on a string that is too long to be a path.
    return list(filter(os.path.isfile, (folder / name for name in sorted(names))))


def _text_of(path: Path) -> str:
    if path.suffix == ".ipynb":
        return "\n".join(cell.source for cell in read_notebook(path).cells)
    return path.read_text(encoding="utf-8", errors="replace")


def _is_named(file: Path, folder: Path, text: str) -> bool:
    """Whether `text` imports `file`, or has its name (its relative path, if outside `folder`)."""
    path = Path(os.path.relpath(file, folder))
    name = file.name if file.is_relative_to(folder) else path.as_posix()
    if has_name(f"{text}\n{unquote(text)}", name):
        return True
    module = re.escape(Path(path.parts[0]).stem)
    importing = rf"^\s*(from|import)\b.*\b{module}\b"
    return file.suffix == ".py" and bool(re.search(importing, text, re.MULTILINE))
