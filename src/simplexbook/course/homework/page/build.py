"""From the homeworks' sources to a folder of pages that any static host can serve."""

import tempfile
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from simplexbook.exercises._web.unmarked import public_part, read
from simplexbook.publish.book import Book
from simplexbook.publish.errors import PublishError
from simplexbook.publish.files import write_whole
from simplexbook.publish.ledger import files_in, is_built
from simplexbook.publish.output import check_destination, copy_files, one_build_at_a_time, put_files
from simplexbook.publish.runtime.install import add_python
from simplexbook.publish.runtime.store import HERE as RUNTIME
from simplexbook.publish.site.assets import SCRIPTS, copy_mathjax
from simplexbook.publish.site.assets import STATIC as SITE_STATIC
from simplexbook.publish.site.downloads import add_downloads
from simplexbook.publish.site.typeset import check_settings
from simplexbook.publish.slides.source import Block
from simplexbook.publish.slides.text import text_html
from simplexbook.widgets._assets import plain_script

from ..answer_file import FORMAT, KIND, LONGEST_ID
from ..source import Homework, Question, homeworks_of
from ..versions import VERSIONS

_STATIC = Path(__file__).parent / "static"
_COPIED = [
    *(SITE_STATIC / name for name in ("page.css", "answers.css", "page.js", "logo.svg")),
    RUNTIME / "static" / "python.js",
    _STATIC / "homework.css",
]
_OF_EVERY_FILE = {"kind": KIND, "format": FORMAT, "longestId": LONGEST_ID, "versions": VERSIONS}
_TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)


def build_homework(book: Book, out: Path) -> Path:
    """Write `out/homework` and return it. A failed build leaves the last pages as they were."""
    out, homeworks = out.resolve(), homeworks_of(book)
    target = out / "homework"
    if not homeworks:
        raise PublishError(f"{book.root / 'course' / 'homework'} has no homework's notebook")
    check_settings(book)
    check_destination(book, target)
    with one_build_at_a_time(out), tempfile.TemporaryDirectory(prefix="simplexbook-") as scratch:
        for name, html in pages_of(book, homeworks).items():
            write_whole(Path(scratch, name), html.encode())
        _write_assets(Path(scratch, "_static"))
        put_files(target, files_in(Path(scratch)))
        add_python(target)
        add_downloads(book, out)
        if is_built(out / "html"):
            add_python(out / "html")
    return target


def pages_of(book: Book, homeworks: list[Homework]) -> dict[str, str]:
    title, mathjax = book.setting("title"), _mathjax_settings(book)
    pages = {"index.html": _render("index.html", book=title, homeworks=homeworks)}
    for homework in homeworks:
        if homework.name.casefold() == "index":
            raise PublishError(f"{homework.path} would replace the list of homework: rename it")
        pages[f"{homework.name}.html"] = _render(
            "homework.html",
            book=title,
            title=homework.title,
            introduction=_html(homework.introduction, homework),
            questions=[_shown(question, homework) for question in homework.questions],
            mathjax=mathjax,
            outline={
                "title": f"{title}: {homework.name}",
                "id": book.setting("id"),
                "chapters": [],
            },
            about=_OF_EVERY_FILE | {"name": homework.name, "shown": homework.version},
        )
    return pages


def _render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)


def _shown(question: Question, homework: Homework) -> dict[str, Any]:
    """All that the page has of a question. `known` has the reading of each line's number."""
    exercise = public_part(question.exercise)
    lines = exercise.get("lines", [])
    data: dict[str, Any] = {"exercise": exercise}
    if lines:
        data["known"] = [read(exercise, str(n))["reading"] for n in range(1, len(lines) + 1)]
    if any(posed["html"] for posed in question.rounds):
        data["versions"] = [
            {"html": posed["html"], "exercise": public_part(question.exercise, version)}
            for version, posed in enumerate(question.rounds)
        ]
    return {
        "name": question.name,
        "title": _html(question.title, homework, "headline"),
        "marks": question.marks,
        "text": _html(question.text, homework),
        "prompt": question.exercise.data["prompt"],
        "lines": lines,
        "data": data,
    }


def _html(markdown: str, homework: Homework, kind: str = "text") -> str:
    return text_html(Block(kind, markdown, str(homework.path)), homework.path.parent)


def _mathjax_settings(book: Book) -> dict[str, Any]:
    """The book's own, with its macros. Only what is marked as mathematics is typeset."""
    settings = book.settings()
    for key in ("sphinx", "config", "mathjax3_config"):
        settings = settings.get(key) or {}
    options = {"enableMenu": False, "processHtmlClass": "math"}
    return settings | {"options": settings.get("options", {}) | options}


def _write_assets(folder: Path) -> None:
    copy_files({path.name: path for path in _COPIED}, folder)
    copy_mathjax(folder / "mathjax")
    write_whole(folder / "homework.js", plain_script("homework.js", _module).encode())


def _module(name: str) -> str:
    """A module in `site/` is the site's own."""
    path = SCRIPTS / name.removeprefix("site/") if name.startswith("site/") else _STATIC / name
    return path.read_text("utf-8")
