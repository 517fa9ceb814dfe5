"""The book's derivations on the site: links to them, and practice on them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging
from sphinx.util.nodes import make_refnode

from ..files import digest, write_whole
from ..notebooks.files import DERIVATION_MIME, has_tag

_LOGGER = logging.getLogger(__name__)
_SHOWN = "simplexbook_derivations"
_OPENING_TAG = '<div class="derivation"'


@dataclass(frozen=True)
class ShownDerivation:
    """A derivation on a page. `verdicts` has one for each step, and `chain` is its JSON form.

    Progress is kept under its `name`: the label, or else a hash of what a reader is asked to show.
    A first line that is a whole equation has a verdict too, which is `first`. The `result`
    of a numbered derivation is its ends, in LaTeX.
    """

    page: str
    cell: int
    label: str | None
    verdicts: tuple[str, ...]
    chain: str | None
    name: str
    first: str
    result: str

    @property
    def anchor(self) -> str:
        return "eq-" + self.label.replace(".", "-") if self.label else f"derivation-{self.name}"

    @property
    def key(self) -> str:
        return f"derivation:{self.name}"

    @property
    def chain_id(self) -> str | None:
        """The name of the file that "Try it yourself" fetches, if there is a step to practise."""
        return digest(self.chain)[:12] if self.chain and self.verdicts else None


def _shown_in(page: str, notebook: NotebookNode) -> Iterator[tuple[ShownDerivation, NotebookNode]]:
    """Each derivation that a page shows, with the output that holds it."""
    names: set[str] = set()
    for number, cell in enumerate(notebook.cells, 1):
        if has_tag(cell, "answer", "remove-cell", "remove-output"):
            continue
        for output in cell.get("outputs", []):
            if info := output.get("data", {}).get(DERIVATION_MIME):
                label, verdicts, chain = info["label"], tuple(info["verdicts"]), info.get("chain")
                name = label or _unused_name(names, page, _claim(chain) if verdicts else "")
                names.add(name)
                ends = info.get("first", ""), info.get("result", "")
                yield ShownDerivation(page, number, label, verdicts, chain, name, *ends), output


def _claim(chain: str | None) -> str:
    """The first line, the last and the givens. Editing the steps between leaves these alone."""
    if not chain:
        return ""
    data = json.loads(chain)
    return json.dumps([data["lines"][0], data["lines"][-1], data["given"]])


def _unused_name(names: set[str], *words: str) -> str:
    name = digest(*words)[:10]
    while name in names:
        name = digest(name)[:10]
    return name


def _collect(app: Sphinx, env: BuildEnvironment) -> None:
    shown = [one for page in env.collect_relations() for one in env.metadata[page].get(_SHOWN, [])]
    env.domaindata["simplexbook"] = {"derivations": shown}
    first: dict[str, ShownDerivation] = {}
    for derivation in shown:
        if derivation.label and first.setdefault(derivation.label, derivation) is not derivation:
            other = first[derivation.label]
            message = "cell %d shows a second derivation (%s); the first is in %s, cell %d"
            details = (derivation.cell, derivation.label, other.page, other.cell)
            _LOGGER.warning(message, *details, location=(derivation.page, None))


def shown_derivations(env: BuildEnvironment) -> list[ShownDerivation]:
    return env.domaindata["simplexbook"]["derivations"]


class _EquationLinks(SphinxPostTransform):
    """Resolve `[(3.2)](03-softmax.ipynb#eq-3-2)` before MyST, which knows only headings."""

    default_priority = 8

    def run(self, **kwargs: Any) -> None:
        known = {(shown.page, shown.anchor) for shown in shown_derivations(self.env)}
        for link in list(self.document.findall(pending_xref)):
            if link["reftype"] != "myst":
                continue
            if link["refdomain"] == "doc":
                page, anchor = link["reftarget"], link["reftargetid"] or ""
            else:
                page, anchor = link["refdoc"], link["reftarget"]
            if not anchor.startswith("eq-"):
                continue
            if (page, anchor) not in known:
                _LOGGER.warning("dead link: %s has no derivation #%s", page, anchor, location=link)
            link.replace_self(make_refnode(self.app.builder, link["refdoc"], page, anchor, link[0]))


def note_derivations(env: BuildEnvironment, notebook: NotebookNode) -> None:
    env.metadata[env.docname][_SHOWN] = [shown for shown, _ in _shown_in(env.docname, notebook)]


def offer_practice(page: str, notebook: NotebookNode) -> None:
    """Add the attributes that "Try it yourself" needs to each derivation that has steps."""
    for shown, output in _shown_in(page, notebook):
        if shown.chain_id:
            attributes = (
                f'data-chain="{shown.chain_id}" data-steps="{len(shown.verdicts)}"'
                f' data-key="{shown.key}" data-python'
            )
            if '["Array",' in (shown.chain or ""):
                attributes += " data-arrays"
            if not shown.label:
                attributes += f' id="{shown.anchor}"'
            html = output.data["text/html"]
            output.data["text/html"] = html.replace(_OPENING_TAG, f"{_OPENING_TAG} {attributes}", 1)


def _write_chains(app: Sphinx, env: BuildEnvironment) -> None:
    folder = Path(app.outdir, "_static", "chains")
    folder.mkdir(parents=True, exist_ok=True)
    for shown in shown_derivations(env):
        path = folder / f"{shown.chain_id}.json"
        if shown.chain and shown.chain_id and not path.exists():
            write_whole(path, shown.chain.encode())


def setup(app: Sphinx) -> None:
    app.add_css_file("practice.css", priority=710)
    app.connect("env-updated", _collect)
    app.connect("env-updated", _write_chains, priority=600)
    app.add_post_transform(_EquationLinks)
