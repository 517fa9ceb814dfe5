"""The book's Matplotlib style, captioned figures, and the simplex drawn as a triangle."""

from collections.abc import Sequence

import matplotlib.style
import numpy as np
from IPython import get_ipython
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike, NDArray

from simplexbook._palette import COLORS, FRAME, GREY, GRID
from simplexbook.plots._narrow import is_stacked, narrowed
from simplexbook.plots._picture import STYLE, for_slides, png_output

__all__ = ["COLORS", "GREY", "show", "to_triangle", "triangle", "use_style"]

_CORNERS = np.array([[0.0, 0.0], [1.0, 0.0], [0.5, np.sqrt(3) / 2]])
_GRID_LEVELS = (0.2, 0.4, 0.6, 0.8)


def use_style() -> None:
    """Give every later Matplotlib figure the book's size, colours and type."""
    matplotlib.style.use(STYLE)


def show(caption: str, *, alt: str) -> None:
    """Display the current figure in a notebook with a caption under it, and close it.

    `caption` is Markdown, and may hold mathematics. `alt` describes the picture to a reader who
    cannot see it. The output's metadata holds two more pictures, for phones and for slides.
    """
    import matplotlib.pyplot as plt  # Here, since only a figure that is shown needs it.

    if not plt.get_fignums():
        raise ValueError("there is no figure to show: draw one first, in the same cell")
    figure = plt.gcf()
    plt.close(figure)
    shell = get_ipython()
    if shell and "image/png" not in shell.display_formatter.active_types:
        return  # A terminal or the grader shows no picture, and drawing is slow.
    for_phones = narrowed(figure)
    on_a_slide = for_slides(figure)
    picture, metadata = png_output(figure, alt)
    metadata["slide"] = png_output(on_a_slide, alt)[0]
    metadata["narrow"] = png_output(for_phones, alt)[0]
    metadata["stacked"] = is_stacked(figure, for_phones)
    display({**picture, "text/plain": "<Figure>"}, metadata=metadata, raw=True)
    display(
        {"text/markdown": caption, "text/plain": caption},
        metadata={"simplexbook": "caption"},
        raw=True,
    )


def to_triangle(parts: ArrayLike) -> NDArray[np.float64]:
    """Map rows of three parts, (..., 3), to drawing coordinates, (..., 2).

    The map is linear. Rows that sum to 1 are points, which fall outside the triangle when a part
    is negative; rows that sum to 0 are directions. Apply `closure` to counts or percentages first.

    >>> to_triangle([0.5, 0.5, 0.0]).tolist()
    [0.5, 0.0]
    """
    rows = np.asarray(parts, dtype=np.float64)
    if rows.shape[-1:] != (3,):
        raise ValueError(f"parts must have 3 entries on its last axis, but has shape {rows.shape}")
    return rows @ _CORNERS


def triangle(ax: Axes, names: Sequence[str]) -> None:
    """Draw the simplex of three classes on `ax`, with a grid line at every 0.2 of each part.

    `names` label the corners: class 1 at the bottom left, class 2 at the bottom right and class 3
    at the top. Place points with `to_triangle`. The view grows to hold any that fall outside.
    """
    if isinstance(names, str) or len(names) != 3:
        raise ValueError(f"names must hold 3 names, one for each corner, but is {names!r}")
    ax.add_collection(LineCollection(_grid_lines(), colors=GRID, linewidths=0.7, zorder=0.8))
    ax.add_patch(Polygon(_CORNERS, fill=False, edgecolor=FRAME, linewidth=1.1, zorder=0.9))
    for name, corner, side in zip(names, _CORNERS, (-1, -1, 1), strict=True):
        ax.annotate(
            name,
            corner,
            xytext=(0, 7 * side),
            textcoords="offset points",
            ha="center",
            va="bottom" if side > 0 else "top",
        )
    ax.update_datalim([(-0.03, -0.07), (1.03, 0.94)])
    ax.autoscale_view()
    ax.set_aspect("equal")
    ax.set_axis_off()


def _grid_lines() -> list[NDArray[np.float64]]:
    return [
        to_triangle(np.roll([[level, 1 - level, 0], [level, 0, 1 - level]], part, axis=1))
        for part in range(3)
        for level in _GRID_LEVELS
    ]
