"""The script that takes answers and keeps progress, and the outline of the book that it needs."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from ..book import Book
from ..files import write_whole
from .assets import SCRIPTS
from .derivations import shown_derivations
from .exercises import anchor_of, exercises_on
from .markup import marks_in, raw_html

RUN_IT = "chapters/run-it"

_LOGGER = logging.getLogger(__name__)
_SCRIPT = "answers.js"
_OVERVIEW, _TASKS = "simplexbook_progress", "simplexbook_tasks"
_NO_PROGRESS = "<noscript><p>Progress is kept only where JavaScript runs.</p></noscript>"


class Task(NamedTuple):
    """Something that a reader can get right. Progress is kept under its `key`.

    A record that was saved under its `alias` is moved there. Release 5c7ea31 kept an unnumbered
    derivation under a hash of its whole chain.
    """

    key: str
    kind: str
    name: str
    title: str
    anchor: str
    alias: str = ""


def _exercises(env: BuildEnvironment, page: str) -> Iterator[Task]:
    sections = list(env.get_doctree(page).findall(nodes.section))
    for number in exercises_on(env, page):
        title, anchor = "", anchor_of(number)
        for section in sections:
            heading = re.fullmatch(rf"Exercise {re.escape(number)}(?:: (.*))?", section[0].astext())
            if heading:
                title, anchor = heading[1] or "", section["ids"][0]
        yield Task(f"exercise:{number}", "exercise", number, title, anchor)


def _questions(env: BuildEnvironment, page: str) -> Iterator[Task]:
    forms = env.get_doctree(page).findall(nodes.container)
    names = (name for form in forms for name in form.get("questions", []))
    for number, name in enumerate(names, 1):
        yield Task(f"question:{name}", "question", str(number), "", f"question-{name}")


def _derivations(env: BuildEnvironment, page: str) -> Iterator[Task]:
    doctree = env.get_doctree(page)
    for shown in (shown for shown in shown_derivations(env) if shown.page == page):
        if shown.label:
            yield Task(shown.key, "derivation", shown.label, "", shown.anchor)
        elif shown.chain_id:
            title, alias = _heading_over(shown.anchor, doctree), f"derivation:{shown.chain_id}"
            yield Task(shown.key, "derivation", "", title, shown.anchor, alias)


def _heading_over(anchor: str, doctree: nodes.document) -> str:
    """The last heading before the HTML that has this id."""
    heading = ""
    for node in doctree.findall(nodes.Element):
        if isinstance(node, nodes.title) and isinstance(node.parent, nodes.section):
            heading = node.astext()
        elif isinstance(node, nodes.raw) and f'id="{anchor}"' in node.astext():
            break
    return heading


def _tasks(env: BuildEnvironment, page: str) -> list[Task]:
    """They are kept until Sphinx reads the page again."""
    notes = env.metadata[page]
    if _TASKS not in notes:
        notes[_TASKS] = [*_exercises(env, page), *_questions(env, page), *_derivations(env, page)]
    return notes[_TASKS]


def _outline(env: BuildEnvironment) -> dict[str, Any]:
    chapters = []
    first: dict[str, str] = {}
    for page in env.collect_relations():
        tasks = _tasks(env, page)
        for task in (task for task in tasks if task.kind == "exercise"):
            if task.key in first:
                message = "a second exercise %s is declared; the first is in %s"
                _LOGGER.warning(message, task.name, first[task.key], location=(page, None))
            first[task.key] = page
        if tasks:
            title, listed = env.titles[page].astext(), [task._asdict() for task in tasks]
            chapters.append({"title": title, "page": quote(f"{page}.html"), "tasks": listed})
    marked = (page for page, notes in env.metadata.items() if _OVERVIEW in notes)
    overview = max(marked, default=env.config.root_doc)
    return {
        "title": env.config.html_title,
        "id": Book(Path(env.srcdir)).setting("id"),
        "chapters": chapters,
        "progressPage": quote(f"{overview}.html"),
        "runItPage": f"{RUN_IT}.html" if RUN_IT in env.found_docs else None,
    }


def _place_progress(app: Sphinx, doctree: nodes.document) -> None:
    """Replace each `<!-- progress: part -->` by a place for the script to fill."""
    for part in ("chapters", "review", "file"):
        for mark in marks_in(doctree, f"progress: {part}"):
            place = f'<div data-progress="{part}">{_NO_PROGRESS * (part == "chapters")}</div>'
            mark.replace_self(raw_html(place))
            app.env.metadata[app.env.docname][_OVERVIEW] = True


def _write_script(app: Sphinx, env: BuildEnvironment) -> None:
    from simplexbook.widgets._assets import plain_script

    outline = f"window.simplexbookOutline = {json.dumps(_outline(env), separators=(',', ':'))};\n"
    script = outline + plain_script("index.js", lambda name: (SCRIPTS / name).read_text("utf-8"))
    write_whole(Path(app.outdir, "_static", _SCRIPT), script.encode())


def setup(app: Sphinx) -> None:
    app.add_css_file("answers.css", priority=700)
    app.add_css_file("progress.css", priority=700)
    app.add_js_file(_SCRIPT, loading_method="defer", priority=450)
    app.connect("doctree-read", _place_progress)
    app.connect("env-updated", _write_script, priority=600)
