"""A box in JupyterLab that takes the answer to an exercise which has no answer cell."""

import sys
from collections.abc import Callable
from typing import Any


def offer_box(check: Callable[[str], Any]) -> None:
    """Show a box when this cell ends, unless its tag `exercise` says that an answer cell follows.

    JupyterLab sends a cell's id and tags with its code. A build sends neither, and gets no box.
    """
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    cell = getattr(shell, "parent_header", {}).get("metadata", {})
    if shell is None or "cellId" not in cell or "exercise" in cell.get("tags", []):
        return

    def show(_: object) -> None:
        from IPython.display import display

        shell.events.unregister("post_run_cell", show)
        display(_box(check), metadata={"simplexbook": "controls"})

    shell.events.register("post_run_cell", show)


def _box(check: Callable[[str], Any]) -> Any:
    from IPython.display import display
    from ipywidgets import Button, Output, Textarea, VBox

    answer = Textarea(description="Your answer", rows=3, layout={"width": "95%"})
    button, reply = Button(description="Check"), Output()

    def mark(_: object) -> None:
        reply.clear_output(wait=True)
        with reply:
            display(check(answer.value))

    button.on_click(mark)
    return VBox([answer, button, reply])
