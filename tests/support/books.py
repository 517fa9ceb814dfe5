"""Small books for the tests, and a way to run the command on them."""

import io
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, redirect_stdout
from pathlib import Path
from textwrap import dedent

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from simplexbook.cli import main
from simplexbook.publish.book import Book

REPOSITORY = Path(__file__).parents[2]
BOOK = Book(REPOSITORY)
PAGES = [Path(BOOK.name_of(page)).with_suffix(".html").as_posix() for page in BOOK.pages]
COMMAND = [sys.executable, "-m", "simplexbook"]


def text(source, *tags):
    return new_markdown_cell(dedent(source).strip(), metadata={"tags": list(tags)})


def code(source, *tags):
    return new_code_cell(dedent(source).strip(), metadata={"tags": list(tags)})


def write_chapter(path, cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells), path)
    return path


def write_book(root, **chapters):
    """A book with the real settings. Its first chapter is the front page."""
    for name, cells in chapters.items():
        write_chapter(root / "chapters" / f"{name}.ipynb", cells)
    first, *rest = chapters
    listed = "".join(f"  - file: chapters/{name}\n" for name in rest)
    contents = f"format: jb-book\nroot: chapters/{first}\n" + (listed and f"chapters:\n{listed}")
    (root / "_toc.yml").write_text(contents)
    shutil.copy(REPOSITORY / "_config.yml", root)
    return root


def run(*command, cwd, env=None):
    return subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, "PYTHONUTF8": "1", **(env or {})},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )


def simplexbook(*words, cwd, env=None):
    return run(*COMMAND, *words, cwd=cwd, env=env)


def build_here(root, form="html"):
    """Run `build` in this process, which has made its imports already, and return what it says."""
    # Playwright keeps an event loop running in the main thread, and a build needs its own.
    with chdir(root), redirect_stdout(io.StringIO()) as said, ThreadPoolExecutor(1) as elsewhere:
        assert elsewhere.submit(main, ["build", "--format", form]).result() == 0, said.getvalue()
    return said.getvalue()


def build_as_stored(module, function, out):
    """Build one format of the real book from its stored outputs, and return where it is."""
    script = (
        f"import pathlib, sys; from simplexbook.publish import book;"
        f"from simplexbook.publish.{module} import {function} as build;"
        "print(build(book.current_book(), pathlib.Path(sys.argv[1]), trust_stored=True))"
    )
    result = succeeds(run(sys.executable, "-c", script, out, cwd=REPOSITORY))
    assert result.stderr == ""
    return Path(result.stdout.splitlines()[-1])


def succeeds(result):
    assert result.returncode == 0, result.stdout + result.stderr
    return result


def fails_in_words(result):
    """The message of a command that failed without a traceback of its own."""
    assert result.returncode == 1, result.stdout + result.stderr
    assert result.stderr.startswith("simplexbook: "), result.stderr
    return result.stderr


def snapshot(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
