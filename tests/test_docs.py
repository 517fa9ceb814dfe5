"""The Python examples in the README and in the manual run, and their links lead somewhere."""

import re
import runpy

import pytest
from books import BOOK, REPOSITORY

FOR_AUTHORS = [f"course/{name}.md" for name in ("chapters", "derivations", "exercises", "typing")]


def read(page):
    return (REPOSITORY / page).read_text(encoding="utf-8")


def links_in(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", read(page), flags=re.DOTALL)
    addresses = re.findall(r"\]\(([^\s:()#]+)[#)]", prose)
    return {(REPOSITORY / page).parent.joinpath(address).resolve() for address in addresses}


@pytest.mark.parametrize("page", ["README.md", "docs/models.md", "docs/numerics.md", *FOR_AUTHORS])
def test_the_examples_run(page, tmp_path):
    examples = re.findall(r"```python\n(.*?)```", read(page), re.DOTALL)
    assert examples
    # An exercise keeps its functions as source, so they have to be in a file.
    (script := tmp_path / "examples.py").write_text("\n".join(examples), encoding="utf-8")
    runpy.run_path(str(script))


def test_the_authors_pages_link_only_to_each_other_so_that_any_book_can_carry_them():
    pages = {(REPOSITORY / page).resolve() for page in FOR_AUTHORS}
    assert pages <= {page.resolve() for page in BOOK.pages}
    assert set().union(*map(links_in, FOR_AUTHORS)) == pages


def test_no_link_outside_the_site_is_dead():
    pages = [*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")]
    targets = set().union(*map(links_in, pages))
    assert targets
    assert [target for target in targets if not target.exists()] == []


def downloads_on(page):
    return set(re.findall(r'<a data-download="([^"]+)">', read(page)))


def test_the_syllabus_links_the_pdf_and_every_deck_lab_and_homework():
    built = {"slides": ".html", "homework": ".html", "labs": ".ipynb"}
    files = {
        f"{kind}/{source.stem}{suffix}"
        for kind, suffix in built.items()
        for source in (REPOSITORY / "course" / kind).glob("[!.]*.*")
    }
    assert downloads_on("course/syllabus.md") == files | {"book.pdf"}


def test_the_teachers_page_links_the_pdf_and_the_first_week():
    first_week = {"slides/01-bernoulli.html", "homework/hw-1.html", "labs/lab-1.ipynb", "book.pdf"}
    assert first_week <= downloads_on("course/teachers.md") & downloads_on("course/syllabus.md")
