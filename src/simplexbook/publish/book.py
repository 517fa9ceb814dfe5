"""Where a book is, and which files make it up."""

import os
import re
import secrets
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml
from sphinx_external_toc.parsing import MalformedError, parse_toc_yaml

from .errors import PublishError
from .files import scratch_folder, visible_files, write_whole

PACKAGE = Path(__file__).resolve().parents[1]
PAGE_SUFFIXES = (".ipynb", ".md", ".rst")

# What editors write beside a file as they save it. Vim tries a folder with a file named 4913.
_OF_AN_EDITOR = re.compile(r"#.*#|.*~|~\$.*|4913|.*\.(sw[a-p]|tmp|bak|crswap)|.*___jb_\w+___")
_MANUAL = ("chapters", "derivations", "exercises", "typing")
_NEW_SETTINGS = """\
title: My course
author: Your name

execute:
  # For a plain `jupyter-book build`. `simplexbook build` runs the chapters itself.
  execute_notebooks: force
  timeout: -1

"""


@dataclass(frozen=True)
class Book:
    """A folder with a `_config.yml` and a `_toc.yml`."""

    root: Path

    @cached_property
    def pages(self) -> list[Path]:
        """The pages that the table of contents lists, in reading order."""
        try:
            contents = parse_toc_yaml(self.root / "_toc.yml")
        except (MalformedError, ValueError, yaml.YAMLError) as error:
            raise PublishError(f"_toc.yml cannot be read: {error}") from error
        if contents.globs():
            raise PublishError("_toc.yml has a `glob` entry: list each page as a `file`")
        return [self._find_page(name) for name in contents]

    @property
    def notebooks(self) -> list[Path]:
        return [page for page in self.pages if page.suffix == ".ipynb"]

    @property
    def folders(self) -> list[Path]:
        """The top-level folders that hold pages, and `_static`."""
        names = {page.relative_to(self.root).parts[0] for page in self.pages} | {"_static"}
        return [self.root / name for name in sorted(names) if (self.root / name).is_dir()]

    def files(self) -> list[Path]:
        """Everything that the book is built from."""
        settings = [self.root / "_config.yml", self.root / "_toc.yml"]
        notices = [*self.root.glob("*.bib"), *self.root.glob("LICENSE-text")]
        contents = [path for folder in self.folders for path in visible_files(folder)]
        contents = [path for path in contents if not _OF_AN_EDITOR.fullmatch(path.name)]
        return sorted({*settings, *notices, *self.pages, *contents})

    def settings(self) -> Any:
        """What `_config.yml` holds, read afresh."""
        try:
            return yaml.safe_load((self.root / "_config.yml").read_bytes())
        except (ValueError, yaml.YAMLError) as error:
            raise PublishError(f"_config.yml cannot be read: {error}") from error

    def setting(self, *keys: str) -> str:
        """The text under these nested keys, such as "repository" and "url", if there is one."""
        value = self.settings()
        for key in keys:
            value = (value or {}).get(key)
        return str(value or "")

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def copy_to(self, folder: Path) -> list[Path]:
        """Copy the book's files into `folder`, and return those that were already there."""
        kept = []
        for source in self.files():
            target = folder / self.name_of(source)
            if os.path.lexists(target):
                kept.append(target)
            else:
                write_whole(target, source.read_bytes())
        return kept

    def _find_page(self, name: str) -> Path:
        if ".." in Path(name).parts or Path(name).is_absolute():
            raise PublishError(f"_toc.yml lists {name}, which is outside the book's folder")
        for suffix in ("", *PAGE_SUFFIXES):
            if (page := self.root / f"{name}{suffix}").is_file():
                return page
        raise PublishError(f"_toc.yml lists {name}, but {self.root} has no such page")


def start_book(folder: Path) -> list[Path]:
    """Write a book of one sample chapter, and return the files that were already there.

    The pages on writing go into `manual/`, for the author alone.
    """
    settings = own_book().settings()
    for key in ("title", "author", "execute"):
        del settings[key]
    settings["html"].pop("extra_footer", None)
    settings["repository"]["url"] = ""
    settings["sphinx"]["config"]["html_theme_options"].pop("logo", None)
    for name in _MANUAL:
        page, copy = own_book().root / "course" / f"{name}.md", folder / "manual" / f"{name}.md"
        if page.is_file() and not os.path.lexists(copy):
            write_whole(copy, page.read_bytes())
    with scratch_folder() as scratch:
        shutil.copytree(PACKAGE / "publish" / "empty", scratch, dirs_exist_ok=True)
        text = _NEW_SETTINGS + yaml.safe_dump(settings, sort_keys=False)
        (scratch / "_config.yml").write_text(text, encoding="utf-8")
        return Book(scratch).copy_to(folder)


def give_id(folder: Path) -> None:
    """Tell a new copy of the book from every other, which may well keep the same title."""
    settings = folder / "_config.yml"
    reason = "# A browser keeps each book's progress under its title and this."
    line = f'{reason}\nid: "{secrets.token_hex(4)}"\n'
    others = re.sub(rf"(?m)^({re.escape(reason)}|id:.*)\r?\n", "", settings.read_text("utf-8"))
    write_whole(settings, (line + others).encode())


def book_in(folder: Path) -> Book | None:
    if not (folder / "_toc.yml").is_file():
        return None
    if not (folder / "_config.yml").is_file():
        raise PublishError(f"{folder} has no _config.yml: `simplexbook init .` there restores it")
    return Book(folder.resolve())


def own_book() -> Book:
    """The book that came in the wheel, or that of the clone which the package runs from."""
    book = book_in(PACKAGE / "book") or book_in(PACKAGE.parents[1])
    if book is None:
        raise PublishError("this installation has lost its copy of the book: install it again")
    return book


def current_book() -> Book:
    return book_in(Path.cwd()) or own_book()
