"""Summaries of the chapters: the formula sheet, the common mistakes and the totals of steps."""

from collections import Counter
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.nodes import make_refnode

from ..formulas import chapters_of, with_formulas
from .derivations import shown_derivations
from .markup import marks_in
from .wrapping import wrap_formulas


def _fill_formulas(app: Sphinx, docname: str, source: list[str]) -> None:
    folder = Path(app.env.doc2path(docname)).parent
    for chapter in chapters_of(source[0], folder):
        app.env.note_dependency(str(chapter))
    source[0] = with_formulas(source[0], folder)


def _wrap_sheet(app: Sphinx, doctree: nodes.document) -> None:
    if marks_in(doctree, "formulas"):
        wrap_formulas(doctree)


def _note_mistakes(app: Sphinx, doctree: nodes.document) -> None:
    boxes = [box for box in doctree.findall(nodes.admonition) if "mistake" in box["classes"]]
    for number, box in enumerate(boxes, 1):
        box["ids"].append(f"mistake-{number}")
    pages = app.env.domaindata.setdefault("simplexbook mistakes", {})
    pages[app.env.docname] = [box.deepcopy() for box in boxes]


class _Mistakes(SphinxPostTransform):
    """Replace `<!-- common mistakes -->` by every such box, each linked to where it stands."""

    default_priority = 7

    def run(self, **kwargs: Any) -> None:
        for mark in marks_in(self.document, "common mistakes"):
            boxes = self.env.domaindata["simplexbook mistakes"]
            pages = self.env.collect_relations()
            mark.replace_self([self._linked(page, box) for page in pages for box in boxes[page]])

    def _linked(self, page: str, original: nodes.admonition) -> nodes.admonition:
        box, title = original.deepcopy(), self.env.titles[page].astext()
        for xref in box.findall(pending_xref):
            if xref["refdomain"] != "doc":
                xref["reftargetid"] = xref["reftarget"]
                xref["refdomain"], xref["reftarget"] = "doc", page
        anchor, box["ids"] = box["ids"][-1], []
        link = make_refnode(self.app.builder, self.env.docname, page, anchor, nodes.Text(title))
        box[0] = nodes.title("", "", link)
        return box


class _StepTotals(SphinxPostTransform):
    """Replace `<!-- step totals -->` by a table. A line that is supposed or defined is no step."""

    default_priority = 8

    def run(self, **kwargs: Any) -> None:
        for mark in marks_in(self.document, "step totals"):
            mark.replace_self(self._table())

    def _table(self) -> nodes.table:
        by_page: dict[str, Counter[str]] = {}
        for shown in shown_derivations(self.env):
            checked = (v for v in (shown.first, *shown.verdicts) if v in ("proved", "tested"))
            by_page.setdefault(shown.page, Counter()).update(checked)
        rows = [_totals_row(self._link(page), count) for page, count in by_page.items() if count]
        rows.append(_totals_row(nodes.Text("The whole book"), sum(by_page.values(), Counter())))
        head = _row(*map(nodes.Text, ("Chapter", "Steps", "Proved", "Tested")))
        columns = [nodes.colspec(colwidth=1) for _ in head.children]
        group = nodes.tgroup("", *columns, nodes.thead("", head), nodes.tbody("", *rows), cols=4)
        return nodes.table("", group, classes=["step-totals", "colwidths-auto"])

    def _link(self, page: str) -> nodes.reference:
        title = nodes.Text(self.env.titles[page].astext())
        return make_refnode(self.app.builder, self.env.docname, page, None, title)


def _totals_row(name: nodes.Node, verdicts: Counter[str]) -> nodes.row:
    counts = (verdicts.total(), verdicts["proved"], verdicts["tested"])
    return _row(name, *(nodes.Text(str(count)) for count in counts))


def _row(*cells: nodes.Node) -> nodes.row:
    return nodes.row("", *(nodes.entry("", nodes.paragraph("", "", cell)) for cell in cells))


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _note_mistakes, priority=600)
    app.connect("doctree-read", _wrap_sheet)
    app.connect("source-read", _fill_formulas)
    app.add_post_transform(_Mistakes)
    app.add_post_transform(_StepTotals)
