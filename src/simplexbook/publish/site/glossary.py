"""The glossary: each term gets an anchor, and tells the search its synonyms and its place."""

from collections.abc import Iterator

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from .markup import marks_in


def _mark_terms(app: Sphinx, doctree: nodes.document) -> None:
    """On a page with `<!-- glossary -->`, a paragraph that opens in bold is a term."""
    for entry in doctree.findall(nodes.paragraph) if marks_in(doctree, "glossary") else ():
        term = entry.next_node(nodes.strong)
        is_in_a_list = isinstance(entry.parent, nodes.list_item)
        if term and entry.astext().startswith(term.astext()) and not is_in_a_list:
            entry["ids"].append(nodes.make_id(f"term {term.astext()}"))
            entry["classes"].append("term")


def is_term(node: nodes.Node) -> bool:
    return isinstance(node, nodes.paragraph) and "term" in node["classes"]


def places_of(entry: nodes.Element, env: BuildEnvironment) -> Iterator[list[str]]:
    """The page and the anchor of each section that a term links to."""
    for link in entry.findall(pending_xref):
        headings = env.metadata.get(link["reftarget"], {}).get("myst_slugs", {})
        if heading := headings.get(link.get("reftargetid")):
            yield [link["reftarget"], heading[1]]


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _mark_terms)
