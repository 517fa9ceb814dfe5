"""Automatic links to the bibliography, the API and the repository, and what the API lists."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.nodes import make_refnode

from ..book import Book
from .markup import marks_in

_ENTRIES = "simplexbook bibliography"
_NAME = r"[A-ZÀ-Þ][^\W\d]+(?:[-’'][^\W\d]+)*"
_ENTRY = re.compile(rf"({_NAME}), [A-ZÀ-Þ]\..*?\((\d{{4}})\)", re.DOTALL)
# A lookahead lets matches overlap: "In Aitchison, Shen and …" is tried from each capitalised word.
_CITATION = re.compile(
    rf"\b(?=(({_NAME})(?:(?:,|,?\sand)\s{_NAME})*(?:\set\sal\.|\sand\sothers)?(?:[’']s)?,?\s"
    r"(?:\((\d{4})\)|(\d{4})\b)))"
)
_CALL = re.compile(r"(?:sb\.)?([\w.]+)(?:\(.*\))?")
_UNLINKED = (nodes.reference, nodes.title, addnodes.pending_xref, addnodes.desc_signature)


def _note_entries(app: Sphinx, doctree: nodes.document) -> None:
    """On a page with `<!-- bibliography -->`, each item gets an anchor such as `aitchison-1986`."""
    for item in doctree.findall(nodes.list_item) if marks_in(doctree, "bibliography") else ():
        if entry := _ENTRY.search(item.astext()):
            anchor = _anchor(entry[1], entry[2])
            entries = app.env.domaindata.setdefault(_ENTRIES, {})
            if anchor not in entries:
                entries[anchor] = app.env.docname
                item["ids"].append(anchor)


def _forget_entries(app: Sphinx, env: BuildEnvironment, page: str) -> None:
    entries = env.domaindata.get(_ENTRIES, {})
    env.domaindata[_ENTRIES] = {anchor: on for anchor, on in entries.items() if on != page}


def _anchor(name: str, year: str) -> str:
    return nodes.make_id(f"{name} {year}")


def _can_be_link(node: nodes.Node) -> bool:
    """Whether `node` is outside every link, title and signature."""
    holder = node.parent
    return holder is None or (not isinstance(holder, _UNLINKED) and _can_be_link(holder))


class _Citations(SphinxPostTransform):
    """Link "Aitchison (1986)" to the entry with that first author and year."""

    default_priority = 60

    def run(self, **kwargs: Any) -> None:
        for text in list(self.document.findall(nodes.Text)):
            if isinstance(text.parent, nodes.paragraph | nodes.emphasis) and _can_be_link(text):
                text.parent.replace(text, self._linked(str(text)))

    def _linked(self, text: str) -> list[nodes.Node]:
        entries, here = self.env.domaindata.get(_ENTRIES, {}), self.env.docname
        parts: list[nodes.Node] = []
        done = 0
        for match in _CITATION.finditer(text):
            anchor = _anchor(re.sub("[’']s$", "", match[2]), match[3] or match[4])
            if anchor in entries and match.start() >= done:
                words = nodes.Text(match[1])
                link = make_refnode(self.app.builder, here, entries[anchor], anchor, words)
                parts += [nodes.Text(text[done : match.start()]), link]
                done = match.end(1)
        return [*parts, nodes.Text(text[done:])]


class _ApiNames(SphinxPostTransform):
    """Link code such as `sb.softmax(z)` to the API, if it names exactly one documented object."""

    default_priority = 60

    def run(self, **kwargs: Any) -> None:
        places = defaultdict(set)
        for name, _, kind, page, anchor, _ in self.env.get_domain("py").get_objects():
            parts = name.split(".")
            shortest = {"module": 2, "function": 1, "class": 1}.get(kind, 2)
            for length in range(shortest, len(parts) + 1):
                places[".".join(parts[-length:])].add((page, anchor))
        for literal in list(self.document.findall(nodes.literal)):
            call = _CALL.fullmatch(literal.astext())
            found = places.get(call[1], set()) if call else set()
            if len(found) == 1 and _can_be_link(literal):
                (place,) = found
                link = make_refnode(self.app.builder, self.env.docname, *place, literal.deepcopy())
                literal.parent.replace(literal, link)


def _name_repository(app: Sphinx, doctree: nodes.document) -> None:
    """Replace `<!-- repository -->` by the address in `_config.yml`, if it has one."""
    for mark in marks_in(doctree, "repository"):
        # Sphinx's own setting defaults to Jupyter Book's repository.
        if address := Book(Path(app.srcdir)).setting("repository", "url"):
            link = nodes.reference("", address, refuri=address)
            words = nodes.Text("The whole project is at "), link, nodes.Text(".")
            mark.replace_self(nodes.paragraph("", "", *words))


def _skip_routing(app: Sphinx, kind: str, name: str, *_: object) -> bool | None:
    """Leave out the `set_…_request` methods, which scikit-learn adds to each estimator."""
    return True if re.fullmatch(r"set_\w+_request", name) else None


def setup(app: Sphinx) -> None:
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("autodoc-skip-member", _skip_routing)
    app.connect("doctree-read", _note_entries)
    app.connect("env-purge-doc", _forget_entries)
    app.connect("doctree-read", _name_repository)
    app.add_post_transform(_Citations)
    app.add_post_transform(_ApiNames)
