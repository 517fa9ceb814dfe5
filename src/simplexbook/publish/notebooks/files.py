"""Reading notebooks, and writing them in a form that is the same after every run."""

import copy
import json
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..errors import PublishError
from ..files import digest, write_whole

WIDGET_MIME = "application/vnd.jupyter.widget-view+json"
FIGURE_MIME = "application/vnd.simplexbook.figure+json"
DERIVATION_MIME = "application/vnd.simplexbook.derivation+json"
RESULT_MIME = "application/vnd.simplexbook.result+json"
EXERCISE_MIME = "application/vnd.simplexbook.exercise+json"

_SEAL = "simplexbook_seal"
_FOLD_CALL = re.compile(r"\A\s*solution\([^()\n]*\)[ \t]*(#.*)?(\n+|\Z)")
_KERNEL = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
_TRANSIENT_CELL_METADATA = (
    "collapsed",
    "execution",
    "ExecuteTime",
    "jupyter",
    "scrolled",
    "trusted",
)
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_TABLE_ID = re.compile(r"\bT_[0-9a-f]{5}(?![0-9a-z])")


def read_notebook(path: Path) -> NotebookNode:
    try:
        text = path.read_text(encoding="utf-8-sig")
        notebook = nbformat.convert(nbformat.reader.reads(text), 4)
        nbformat.validate(notebook)
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        reason = str(error).partition("\n")[0]
        raise PublishError(f"{path} is not a valid notebook: {reason}") from error
    return notebook


def write_notebook(notebook: NotebookNode, path: Path) -> None:
    """Write a notebook that has been run, with a seal: a hash of its code and its outputs."""
    notebook.metadata[_SEAL] = _seal(notebook)
    write_whole(path, (nbformat.writes(notebook) + "\n").encode())


def is_sealed(notebook: NotebookNode) -> bool:
    """Whether the code and the outputs are still as `write_notebook` left them."""
    return notebook.metadata.get(_SEAL) == _seal(notebook)


def _seal(notebook: NotebookNode) -> str:
    outputs = json.dumps([cell.outputs for cell in code_cells(notebook)], sort_keys=True)
    return digest(code_digest(notebook), outputs)[:16]


def code_digest(notebook: NotebookNode) -> str:
    return digest(*(repr((c.source, c.metadata.get("tags"))) for c in code_cells(notebook)))


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def has_tag(cell: NotebookNode, *tags: str) -> bool:
    """Whether the cell has any of these."""
    return any(tag in cell.metadata.get("tags", []) for tag in tags)


def shown_source(cell: NotebookNode) -> str:
    """A cell's code as the site shows it, without the call that folds a solution in JupyterLab."""
    return _FOLD_CALL.sub("", cell.source) if has_tag(cell, "solution") else cell.source


def role_of(output: NotebookNode) -> str | None:
    """What an output is for: "caption", "fold", "controls" or "untrue", if it is marked."""
    return output.get("metadata", {}).get("simplexbook")


def normalised(notebook: NotebookNode) -> NotebookNode:
    """A copy without what differs between runs, and with its folds set for JupyterLab."""
    notebook = copy.deepcopy(notebook)
    notebook.metadata.pop("widgets", None)
    notebook.metadata.update(_KERNEL)
    for cell in code_cells(notebook):
        set_folds(cell)
        cell.outputs = _merge_streams(cell.outputs)
        for output in cell.outputs:
            _normalise_output(output)
        # A live figure's widget view is now empty. The next output has its state and its still.
        cell.outputs = [output for output in cell.outputs if output.get("data") != {}]
        _number_tables(cell)
    return notebook


def set_folds(cell: NotebookNode) -> None:
    for key in _TRANSIENT_CELL_METADATA:
        cell.metadata.pop(key, None)
    if has_tag(cell, "solution"):
        cell.metadata.collapsed = True
        cell.metadata.jupyter = {"outputs_hidden": True, "source_hidden": True}
    elif has_tag(cell, "hide-input", "exercise"):
        cell.metadata.jupyter = {"source_hidden": True}


def _merge_streams(outputs: list[NotebookNode]) -> list[NotebookNode]:
    merged: list[NotebookNode] = []
    for output in outputs:
        if merged and output.output_type == "stream" and merged[-1].get("name") == output.name:
            merged[-1].text += output.text
        else:
            merged.append(output)
    return merged


def _normalise_output(output: NotebookNode) -> None:
    if output.output_type == "error":
        output.traceback = [f"{output.ename}: {output.evalue}"]
    elif output.output_type == "stream":
        output.text = _ADDRESS.sub("", output.text)
    else:
        if output.data.pop(WIDGET_MIME, None) and set(output.data) <= {"text/plain"}:
            output.metadata["simplexbook"] = "controls"
        if FIGURE_MIME in output.data:
            output.data.pop("text/html", None)
        if "text/plain" in output.data:
            output.data["text/plain"] = _ADDRESS.sub("", output.data["text/plain"])


def _number_tables(cell: NotebookNode) -> None:
    """Replace the random ids of styled pandas tables by their place in the notebook."""
    for index, output in enumerate(cell.outputs):
        if html := output.get("data", {}).get("text/html"):
            output.data["text/html"] = _TABLE_ID.sub(f"T_{cell.execution_count}x{index}", html)
