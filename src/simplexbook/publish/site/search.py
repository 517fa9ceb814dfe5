"""An index of the book's prose by section, which takes the place of Sphinx's index by page."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from ..files import write_whole
from .derivations import ShownDerivation, shown_derivations
from .glossary import is_term, places_of

_SECTIONS = (nodes.section, addnodes.desc)
_ASIDES = ("Exercises", "Summary", "Sources")


def _shown(place: nodes.Element) -> Iterator[nodes.Element]:
    """The paragraphs and code of a section, without its subsections or anything that is folded."""
    folds = 0
    for child in place.children:
        if isinstance(child, nodes.raw):
            folds += child.astext().count("<details") - child.astext().count("</details>")
        elif folds or not isinstance(child, nodes.Element) or isinstance(child, _SECTIONS):
            continue
        elif isinstance(child, nodes.paragraph | nodes.literal_block):
            yield from [] if is_term(child) else [child]
        elif not {"self-check", "cell_output"} & set(child["classes"]):
            yield from _shown(child)


def _pieces(paragraph: nodes.Element) -> list[str]:
    """The paragraph as a list that alternates text and TeX, starting with text."""
    pieces = [""]
    for text in paragraph.findall(nodes.Text):
        if isinstance(text.parent, nodes.math):
            pieces += [text.astext(), ""]
        elif not isinstance(text.parent, nodes.raw):
            pieces[-1] += text.astext().replace("\n", " ")
    return pieces


def _entry(place: nodes.Element) -> dict[str, Any] | None:
    heading = place.next_node(
        nodes.title if isinstance(place, nodes.section) else addnodes.desc_name
    )
    anchors = place["ids"] or place.children[0]["ids"]
    if not anchors:
        return None
    shown = list(_shown(place))
    prose = [part for part in shown if isinstance(part, nodes.paragraph)]
    code = " ".join(part.astext() for part in shown if part not in prose)
    stressed = (term for part in prose for term in part.findall(_is_stressed))
    titles = [above[0].astext() for above in (place, place.parent) if isinstance(above, _SECTIONS)]
    return {
        "anchor": anchors[0],
        "title": _pieces(heading),
        "isAside": any(title in _ASIDES for title in titles),
        "prose": list(map(_pieces, prose)),
        "terms": [term.astext() for term in stressed],
        "code": " ".join(dict.fromkeys(re.findall(r"[A-Za-z_]\w{3,}", code))),
    }


def _term_entry(term: nodes.Element, env: BuildEnvironment) -> dict[str, Any]:
    """The term is in bold, and its synonyms are in italics."""
    names = [name.astext() for name in term.findall(_is_stressed)]
    words = _pieces(term)
    words[0] = words[0].removeprefix(names[0]).lstrip(".,: ")
    entry = _small_entry(term["ids"][0], names[0], words)
    return entry | {"names": names, "places": list(places_of(term, env))}


def _derivation_entry(shown: ShownDerivation) -> dict[str, Any]:
    formula = ["", shown.result, ""] if shown.result else [""]
    return _small_entry(shown.anchor, f"Derivation ({shown.label})", formula) | {
        "label": shown.label
    }


def _small_entry(anchor: str, title: str, pieces: list[str]) -> dict[str, Any]:
    return {"anchor": anchor, "title": [title], "prose": [pieces], "terms": [], "code": ""}


def _is_stressed(node: nodes.Node) -> bool:
    return isinstance(node, nodes.emphasis | nodes.strong)


def _write_index(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    env, pages = app.env, []
    for page in env.collect_relations():
        document = env.get_doctree(page)
        places = document.findall(lambda node: isinstance(node, _SECTIONS))
        numbered = (one for one in shown_derivations(env) if one.page == page and one.label)
        entries = [*filter(None, map(_entry, places)), *map(_derivation_entry, numbered)]
        entries += [_term_entry(term, env) for term in document.findall(is_term)]
        pages.append(
            {
                "name": page,
                "address": quote(f"{page}.html"),
                "title": env.titles[page].astext(),
                "isChapter": str(env.doc2path(page)).endswith(".ipynb"),
                "sections": entries,
            }
        )
    script = f"window.simplexbookSections = {json.dumps(pages, separators=(',', ':'))};\n"
    write_whole(Path(app.outdir, "_static", "sections.js"), script.encode())


def _configure(app: Sphinx, config: Config) -> None:
    config.templates_path = [*config.templates_path, str(Path(__file__).parent / "templates")]


def _skip_sphinxs_index(app: Sphinx) -> None:
    if isinstance(app.builder, StandaloneHTMLBuilder):
        app.builder.search = False


def setup(app: Sphinx) -> None:
    app.add_css_file("search.css", priority=700)
    app.add_js_file("search.js", loading_method="defer", priority=600)
    app.connect("config-inited", _configure)
    app.connect("build-finished", _write_index)
    app.connect("builder-inited", _skip_sphinxs_index)
    app.connect("html-collect-pages", lambda app: [("search", {}, "search.html")])
