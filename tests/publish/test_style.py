"""What docs/style.md asks of the book's own text."""

import ast
import re
from itertools import takewhile

import pytest
from books import BOOK

from simplexbook.publish.notebooks.files import code_cells, has_tag, read_notebook

NUMBERED = [path for path in BOOK.notebooks if path.name[0].isdigit()]
MOST_WORDS = 2850


def markdown_of(path):
    if path.suffix == ".md":
        return [path.read_text(encoding="utf-8")]
    return [cell.source for cell in read_notebook(path).cells if cell.cell_type == "markdown"]


def test_no_result_is_typed():
    typed = re.compile(r"^\s*>\s*\*\*Result\.\*\*", re.MULTILINE)
    assert [path.name for path in BOOK.pages if any(map(typed.search, markdown_of(path)))] == []


@pytest.mark.parametrize("path", NUMBERED, ids=lambda path: path.stem)
def test_a_chapter_is_short_enough_for_one_sitting(path):
    """A formula counts as a word."""
    cells = takewhile(lambda text: not text.startswith("## Self-check"), markdown_of(path))
    assert sum(len(re.sub(r"\$[^$]*\$", "x", text).split()) for text in cells) <= MOST_WORDS


def assertions_in(tree):
    return {
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Assert) or getattr(node, "attr", "").startswith("assert_")
    }


def claims_in(tree):
    blocks = (node for node in ast.walk(tree) if isinstance(node, ast.With))
    return [block for block in blocks if ast.unparse(block.items[0]).startswith("text_says(")]


@pytest.mark.parametrize("path", BOOK.notebooks, ids=lambda path: path.stem)
def test_every_assertion_is_folded_and_names_its_claim(path):
    for cell in code_cells(read_notebook(path)):
        tree = ast.parse(cell.source)
        guarded = [assertions_in(block) for block in claims_in(tree)]
        assert all(guarded), cell.source
        assert assertions_in(tree) == set().union(*guarded), cell.source
        assert not guarded or has_tag(cell, "hide-input") or has_tag(cell, "exercise"), cell.source
