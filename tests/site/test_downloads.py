"""What the site carries beside its pages."""

import shutil
import sys
import zipfile

import pytest
from books import REPOSITORY, build_here, run, snapshot, succeeds, text, write_book

from simplexbook.course.labs.handouts import build_labs
from simplexbook.publish.book import Book
from simplexbook.publish.errors import PublishError
from simplexbook.publish.pdf.articles import read_page

COPY = "bernoulli-to-simplex"
ADDRESS = "https://github.com/OWNER/REPOSITORY"
TO_ONE_FILE = "a[data-download][href]"
SAMPLE = "src/simplexbook/publish/empty/chapters/01-least-squares.ipynb"


def offered(page, selector=".download a"):
    links = [link["href"] for link in read_page(page).select(selector)]
    assert all((page.parent / link).is_file() for link in links)
    return links


def test_the_readers_copy_has_no_lab_and_builds_a_package_that_holds_the_book(site, tmp_path):
    assert f"../{COPY}.zip" in offered(site / "chapters/run-it.html")
    assert f"../{COPY}.zip" in offered(site / "course/teachers.html", TO_ONE_FILE)
    assert "project is at" not in read_page(site / "course/teachers.html").text
    shutil.unpack_archive(site / f"{COPY}.zip", tmp_path)
    files = snapshot(tmp_path / COPY)
    notebooks = [content for path, content in files.items() if path.suffix == ".ipynb"]
    assert len(notebooks) == len(Book(REPOSITORY).notebooks) + len([SAMPLE])
    assert not any(b"nbgrader" in content for content in notebooks)

    building = [sys.executable, "-m", "build", "--no-isolation", "--wheel"]
    succeeds(run(*building, cwd=tmp_path / COPY))
    with zipfile.ZipFile(next(tmp_path.glob(f"{COPY}/dist/*.whl"))) as wheel:
        wheel.extractall(installed := tmp_path / "installed")
    # A site that is built from that package carries the same copy again.
    script = (
        "import sys; from simplexbook.publish import book, readers_copy as r;"
        "assert 'installed' in book.__file__;"
        "open('again.zip', 'wb').write(r.readers_copy(book.own_book()))"
    )
    succeeds(run(sys.executable, "-c", script, cwd=tmp_path, env={"PYTHONPATH": str(installed)}))
    assert (tmp_path / "again.zip").read_bytes() == (site / f"{COPY}.zip").read_bytes()


@pytest.mark.usefixtures("browser")
def test_each_format_is_linked_once_it_is_built_and_nothing_private_is(tmp_path):
    marks = "\n\n".join(f"<!-- download: {kind} -->" for kind in ("copy", "labs", "slides", "pdf"))
    files = ["slides/welcome.html", "slides/sources.zip", "book.pdf", "slides/dropped.html"]
    named = " ".join(f'<a data-download="{name}">It</a>' for name in files)
    welcome = text(f"# Welcome\n\n{marks}\n\n{named}\n\n<!-- repository -->")
    root = write_book(tmp_path, welcome=[welcome])
    settings = root / "_config.yml"
    settings.write_bytes(settings.read_bytes().replace(b'url: ""', f"url: {ADDRESS}".encode()))
    shutil.copytree(REPOSITORY / "course/labs", root / "course/labs")
    shutil.copy(root / "course/labs/lab-1.ipynb", root / "chapters/draft.ipynb")
    (root / "course/slides").mkdir()
    (root / "course/slides/welcome.md").write_text("# Welcome\n\n![A dot](shown.svg)\n")
    for name in ("shown.svg", "private.svg"):
        (root / "course/slides" / name).write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    book, out = Book(root), root / "_build"
    page = out / "html/chapters/welcome.html"
    build_here(root)
    assert offered(page) == [f"../{COPY}.zip"]
    assert offered(page, TO_ONE_FILE) == []
    assert read_page(page).find("a", href=ADDRESS)
    with zipfile.ZipFile(out / "html" / f"{COPY}.zip") as copy:
        notebooks = [name for name in copy.namelist() if ".ipynb" in name]
    assert notebooks == [f"{COPY}/chapters/welcome.ipynb", f"{COPY}/{SAMPLE}"]

    handouts = build_labs(book, out)
    for kind in ("slides", "pdf"):
        build_here(root, kind)
    labs = [f"../labs/lab-{n}.ipynb" for n in range(1, 6)]
    assert offered(page) == [f"../{COPY}.zip", *labs, "../slides/index.html", "../book.pdf"]
    assert offered(page, TO_ONE_FILE) == [f"../{name}" for name in files[:3]]
    with zipfile.ZipFile(out / "html/slides/sources.zip") as sources:
        assert sources.namelist() == ["course/slides/shown.svg", "course/slides/welcome.md"]

    shutil.copy(root / "course/labs/lab-1.ipynb", handouts / "lab-1.ipynb")
    shutil.copy(root / "course/labs/lab-2.ipynb", handouts / "lab-2-solutions.ipynb")
    with (out / "pdf/book.pdf").open("ab") as pdf:
        pdf.write(b"someone's notes")
    build_here(root)
    assert offered(page) == [f"../{COPY}.zip", *labs[1:], "../slides/index.html"]
    assert offered(page, TO_ONE_FILE) == [f"../{name}" for name in files[:2]]
    assert not any(b"BEGIN SOLUTION" in lab for lab in snapshot(out / "html/labs").values())
    with pytest.raises(PublishError, match=r"lab-1\.ipynb is not as a build left it"):
        build_labs(book, out)
