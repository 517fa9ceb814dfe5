"""An exercise's stored data as HTML: its prompt and hints. A script adds the answer form."""

import json
from html import escape
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from ..notebooks.files import EXERCISE_MIME, has_tag
from ..notebooks.tags import declared_numbers

_LOGGER = logging.getLogger(__name__)
_NUMBERS = "simplexbook_exercises"
_NO_FORM = "<noscript><p>With JavaScript, you can answer here and have it checked.</p></noscript>"


def exercises_in(cell: NotebookNode) -> list[dict[str, Any]]:
    shown = (output.get("data", {}) for output in cell.get("outputs", []))
    return [data[EXERCISE_MIME] for data in shown if EXERCISE_MIME in data]


def note_exercises(env: BuildEnvironment, notebook: NotebookNode) -> None:
    cells = (cell for cell in notebook.cells if not has_tag(cell, "answer"))
    shown = [exercise["number"] for cell in cells for exercise in exercises_in(cell)]
    env.metadata[env.docname][_NUMBERS] = shown
    for place, number in declared_numbers(notebook):
        if number not in shown:
            message = (
                "cell %d declares exercise %s, but no output shows it. "
                "End a cell with each exercise, and have the notebook run"
            )
            _LOGGER.warning(message, place, number, location=(env.docname, None))


def exercises_on(env: BuildEnvironment, page: str) -> list[str]:
    return env.metadata[page].get(_NUMBERS, [])


def anchor_of(number: str) -> str:
    return "answer-" + number.replace(".", "-")


def with_exercises(cell: NotebookNode) -> list[NotebookNode]:
    """The cell without its code, which holds the answers, and then a cell for each exercise."""
    exercises = exercises_in(cell)
    if not exercises and not (cell.cell_type == "code" and has_tag(cell, "exercise")):
        return [cell]
    # A traceback quotes the code, and a warning may.
    quiet = [o for o in cell.outputs if o.output_type != "error" and o.get("name") != "stderr"]
    cell.outputs = [out for out in quiet if EXERCISE_MIME not in out.get("data", {})]
    cell.metadata.tags = [*cell.metadata.get("tags", []), "remove-input"]
    # A blank line would end Markdown's block of HTML.
    boxes = [new_markdown_cell(_html(exercise).replace("\n", " ")) for exercise in exercises]
    return [cell, *boxes] if cell.outputs else boxes


def _html(exercise: dict[str, Any]) -> str:
    number = escape(exercise["number"])
    data = json.dumps(exercise, separators=(",", ":")).replace("<", r"\u003c")
    hints = "".join(
        f'<details class="hint"><summary>Hint {n}</summary><p>{hint}</p></details>'
        for n, hint in enumerate(exercise["hints"], 1)
    )
    return (
        f'<div class="exercise" id="{anchor_of(number)}" data-exercise="{number}"'
        f' role="group" aria-label="Exercise {number}">'
        f'{_lines(exercise)}<p class="exercise-prompt">{exercise["prompt"]}</p>{_NO_FORM}{hints}'
        f'<script type="application/json">{data}</script></div>'
    )


def _lines(exercise: dict[str, Any]) -> str:
    lines = enumerate(exercise.get("lines", []), 1)
    rows = "".join(f"<li><span>{n}.</span>{line}</li>" for n, line in lines)
    return rows and f'<ol class="exercise-lines">{rows}</ol>'
