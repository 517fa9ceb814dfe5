"""Folding away a solution's output in a notebook."""

import io
from collections.abc import Iterable
from contextlib import ExitStack, redirect_stdout
from html import escape
from itertools import groupby
from typing import Any

_MARKDOWN = "text/markdown"
_MARK = (
    '<details class="simplexbook-fold"><summary>Output of solution {number}</summary></details>'
    "<style>.jp-OutputArea-child:has(.simplexbook-fold:not([open])) ~ .jp-OutputArea-child"
    " {{ display: none }}</style>"
)
_FOLD = "<details><summary>Output of solution {number}</summary>\n\n{body}\n\n</details>"


def solution(number: str) -> None:
    """Fold away the rest of this cell's output in JupyterLab, until the reader opens it."""
    from IPython import get_ipython

    shell = get_ipython()
    request = getattr(shell, "parent_header", {})
    # JupyterLab names the cell that it runs. A build does not, and needs each output apart.
    if "cellId" in request.get("metadata", {}):
        _gather_in_folds(shell, number)
    else:
        _show("text/html", _MARK.format(number=escape(number)), number)


def _gather_in_folds(shell: Any, number: str) -> None:
    """Hold back the cell's outputs, and show them inside `<details>` when it ends.

    That needs no style sheet, which JupyterLab drops when it reopens a partly run notebook.
    """
    from IPython.display import publish_display_data
    from IPython.utils.capture import capture_output

    class Printed(io.StringIO):
        def write(self, text: str) -> int:
            publish_display_data({"printed": text})
            return len(text)

    def show_folds(_: object) -> None:
        shell.events.unregister("post_run_cell", show_folds)
        holding.close()
        bundles = [output.data for output in held.outputs]
        for is_markdown, run in groupby(bundles, lambda bundle: _MARKDOWN in bundle):
            body = (_as_markdown if is_markdown else _as_html)(run)
            fold = _FOLD.format(number=escape(number), body=body)
            _show(_MARKDOWN if is_markdown else "text/html", fold, number)

    holding = ExitStack()
    held = holding.enter_context(capture_output(stdout=False, stderr=False))
    holding.enter_context(redirect_stdout(Printed()))
    shell.events.register("post_run_cell", show_folds)


def _as_markdown(bundles: Iterable[dict[str, str]]) -> str:
    return "\n\n".join(bundle[_MARKDOWN] for bundle in bundles)


def _as_html(bundles: Iterable[dict[str, str]]) -> str:
    parts = []
    for is_printed, run in groupby(bundles, lambda bundle: "printed" in bundle):
        if is_printed:
            parts.append(f"<pre>{escape(''.join(bundle['printed'] for bundle in run))}</pre>")
        else:
            parts += map(_one_as_html, run)
    return "".join(parts)


def _one_as_html(bundle: dict[str, str]) -> str:
    if "text/html" in bundle:
        return bundle["text/html"]
    if "image/png" in bundle:
        return f'<img src="data:image/png;base64,{bundle["image/png"]}">'
    if "text/latex" in bundle:
        return f"<p>{escape(bundle['text/latex'])}</p>"
    return f"<pre>{escape(bundle.get('text/plain', ''))}</pre>"


def _show(kind: str, content: str, number: str) -> None:
    from IPython.display import display

    bundle = {kind: content, "text/plain": f"Solution {number}"}
    display(bundle, raw=True, metadata={"simplexbook": "fold"})
