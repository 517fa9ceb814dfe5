"""A build leaves alone, and does not publish, what it did not write."""

import shutil

import pytest
from books import (
    REPOSITORY,
    build_here,
    fails_in_words,
    simplexbook,
    snapshot,
    text,
    write_book,
)

from simplexbook.publish.ledger import LEDGER, OLD_STAMP

MARKS = "\n\n".join(f"<!-- download: {kind} -->" for kind in ("labs", "slides", "pdf"))


@pytest.fixture
def root(tmp_path):
    write_book(tmp_path, a=[text(f"# A\n\n{MARKS}")], b=[text("# B")])
    (tmp_path / "course/slides").mkdir(parents=True)
    (tmp_path / "course/slides/a.md").write_text("# A")
    shutil.copytree(REPOSITORY / "course/labs", tmp_path / "course/labs")
    return tmp_path


def build(root, *formats):
    return "".join(build_here(root, form) for form in formats)


def put_mine(root, names):
    paths = [root / "_build" / name for name in names]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"mine {MARKS}")
    return lambda: {path.read_text() for path in paths} == {f"mine {MARKS}"}


@pytest.mark.parametrize("kind", ["html", "slides", "pdf", "labs", "serve"])
def test_another_sphinx_site_is_refused(root, kind):
    folder = "html" if kind == "serve" else kind
    put_mine(root, [f"{folder}/.buildinfo", f"{folder}/index.html"])
    before = snapshot(root)
    words = ["serve"] if kind == "serve" else ["build", "--format", kind]
    assert "no build wrote" in fails_in_words(simplexbook(*words, cwd=root))
    assert snapshot(root) == before


def test_files_put_into_the_output_stay_there_and_go_no_further(root):
    site = root / "_build/html"
    build(root, "html", "slides")
    names = ["html/CNAME", "html/labs/extra.ipynb", "html/slides/guest.html", "slides/exam.html"]
    are_whole = put_mine(root, [*names, "html/book.pdf", "html/_static/python/mine.txt"])
    assert "Typesetting" not in build(root, "html")
    write_book(root, a=[text(f"# Reworded\n\n{MARKS}")])
    assert "Moved" not in build(root, "html", "slides", "labs")
    assert are_whole()
    assert not (site / "chapters/b.html").exists()
    assert not (site / "slides/exam.html").exists()
    page = (site / "chapters/a.html").read_text(encoding="utf-8")
    assert [name in page for name in ("lab-1.ipynb", "extra.ipynb", "book.pdf")] == [1, 0, 0]


def test_folders_without_a_ledger_are_brought_up_to_date(root):
    """Earlier releases left a stamp and no ledger."""
    site = root / "_build/html"
    build(root, "html", "slides")
    for ledger in root.glob(f"_build/*/{LEDGER}"):
        ledger.unlink()
        ledger.with_name(OLD_STAMP).touch()
    are_whole = put_mine(root, ["html/CNAME", "html/chapters/mine.html", "slides/exam.html"])
    write_book(root, a=[text(f"# Reworded\n\n{MARKS}")])
    build(root, "html", "slides")
    assert are_whole()
    assert "Reworded" in (site / "chapters/a.html").read_text(encoding="utf-8")
    assert not list(site.rglob("b.*")) + list(site.rglob("exam.html"))
    assert (site / "slides/a.html").is_file()
    assert (root / "_build/html-kept-1/chapters/b.html").is_file()
