"""HTML in a page's tree: putting it in, and finding the comments that authors leave as marks."""

import re

from docutils import nodes


def raw_html(html: str) -> nodes.raw:
    return nodes.raw("", html, format="html")


def marks_in(document: nodes.Node, words: str) -> list[nodes.raw]:
    """Find the placeholder comments `<!-- words -->`. `words` is a regular expression."""
    mark = re.compile(rf"\s*<!--\s*{words}\s*-->\s*")
    return [raw for raw in document.findall(nodes.raw) if mark.fullmatch(raw.astext())]
