"""Rearranging a notebook's cells as Sphinx reads it. The file, which readers download, is kept."""

import re
from itertools import groupby

from docutils import nodes
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from ..notebooks.files import DERIVATION_MIME, code_cells, has_tag, role_of, shown_source
from ..notebooks.tags import SOLUTION_FOLD, with_tags
from .boxes import with_results
from .derivations import note_derivations, offer_practice
from .exercises import note_exercises, with_exercises
from .figures import gather_figures
from .markup import raw_html
from .running import note_plans

# MyST-NB reports a place as the cell's number times this, plus the line.
LINES_PER_CELL = 10_000

_OWN_FOLD = re.compile(r"\A\s*<details>\s*<summary>.*?</summary>(.*)</details>\s*\Z", re.DOTALL)
_GAP_IN_A_LINE = re.compile(r"^.*\S  +\S", re.MULTILINE)

Numbered = tuple[int, NotebookNode]


def rearranged(notebook: NotebookNode, env: BuildEnvironment) -> NotebookNode:
    """The notebook as its page shows it. What it holds for other pages is noted in `env`."""
    # Only `simplexbook build` records the values that a cell needs in order to run on the page.
    if not env.config.simplexbook_is_plain:
        note_plans(notebook)
    notebook = with_tags(notebook)
    note_exercises(env, notebook)
    note_derivations(env, notebook)
    offer_practice(env.docname, notebook)
    _rearrange(notebook)
    return notebook


def _rearrange(notebook: NotebookNode) -> None:
    """Drop the answer cells, turn exercises into HTML, and fold each run of solution cells."""
    for cell in code_cells(notebook):
        cell.outputs = [out for out in cell.outputs if role_of(out) not in ("fold", "controls")]
        gather_figures(cell)
    kept = [pair for pair in enumerate(notebook.cells, 1) if not has_tag(pair[1], "answer")]
    shown = [(number, part) for number, cell in kept for part in with_exercises(cell)]
    shown = [(number, part) for number, cell in shown for part in with_results(cell)]
    arranged: list[Numbered] = []
    for is_solution, group in groupby(shown, lambda pair: has_tag(pair[1], "solution")):
        run = list(group)
        arranged += _in_one_fold(run) if is_solution else run
    for _, cell in arranged:
        if cell.cell_type == "markdown":
            cell.source = SOLUTION_FOLD.sub('<details class="solution">', cell.source)
    by_cell = [number * LINES_PER_CELL for number in range(1, len(notebook.cells) + 1)]
    lines = notebook.metadata.get("source_map", by_cell)
    notebook.cells = [cell for _, cell in arranged]
    notebook.metadata.source_map = [lines[number - 1] for number, _ in arranged]


def _in_one_fold(run: list[Numbered]) -> list[Numbered]:
    for _, cell in run:
        if cell.cell_type == "code":
            cell.source = shown_source(cell)
            cell.metadata.tags += ["hide-input"] * _only_builds_a_derivation(cell)
        else:
            cell.source = _OWN_FOLD.sub(r"\1", cell.source)
    opening = new_markdown_cell('<details class="solution"><summary>Solution</summary>')
    return [(run[0][0], opening), *run, (run[-1][0], new_markdown_cell("</details>"))]


def _only_builds_a_derivation(cell: NotebookNode) -> bool:
    prints = any(output.output_type == "stream" for output in cell.outputs)
    return not prints and any(DERIVATION_MIME in out.get("data", {}) for out in cell.outputs)


def _fold_code(app: Sphinx, doctree: nodes.document) -> None:
    """Use a plain fold for `hide-input`. MyST-NB's is mislabelled for screen readers."""
    for cell in doctree.findall(nodes.container):
        if cell.get("hide_mode") == "input" and "remove-input" not in cell["cell_metadata"]["tags"]:
            del cell["hide_mode"]
            opening = '<details class="code"><summary>Code</summary>'
            cell.insert(0, raw_html(opening))
            cell.insert(2, raw_html("</details>"))


def _mark_columns(app: Sphinx, doctree: nodes.document) -> None:
    """Printed text that is set in columns scrolls on a phone, since wrapping would scramble it."""
    for block in doctree.findall(nodes.literal_block):
        if "output" in block["classes"] and len(_GAP_IN_A_LINE.findall(block.astext())) > 1:
            block["classes"].append("columns")


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _mark_columns)
    app.connect("doctree-read", _fold_code)
