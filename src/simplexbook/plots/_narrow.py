"""A figure laid out again for a phone: narrower, with the same font size and the panels stacked."""

import copy
import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpecBase, SubplotSpec
from matplotlib.legend import Legend

# Sizes are in inches. A phone shows this width in about 350 px, so 8.5 pt type comes out at 11 px.
WIDTH = 3.7
_TALLEST_PANEL = 2.7
_NARROWEST_THUMBNAIL = 0.7
# A panel can be squeezed to this share of its width and keep its ticks and its legend.
_SQUEEZE = 0.8


def narrowed(wide: Figure) -> Figure:
    """A copy of `wide` for a phone."""
    figure = copy.deepcopy(wide)
    width, height = figure.get_size_inches()
    panels = {ax: spec for ax in figure.axes if (spec := ax.get_subplotspec())}
    grids = {spec.get_gridspec() for spec in panels.values()}
    if len(grids) != 1 or figure.subfigs or any(s.num1 != s.num2 for s in panels.values()):
        figure.set_size_inches(WIDTH, height)
        return figure

    (grid,) = grids
    cell_width, cell_height = width / grid.ncols, height / grid.nrows
    are_thumbnails = all(ax.images and not ax.axison for ax in panels if ax.has_data())
    least_width = _NARROWEST_THUMBNAIL if are_thumbnails else _SQUEEZE * cell_width
    splits = math.ceil(grid.ncols / max(1, int(WIDTH / least_width)))
    columns = math.ceil(grid.ncols / splits)
    if splits > 1:
        _wrap_rows(figure, panels, grid, splits, columns)
    if are_thumbnails:
        cell_height = min(cell_height, WIDTH / columns + 0.35)
    figure.set_layout_engine("constrained", hspace=0.07)
    figure.set_size_inches(WIDTH, grid.nrows * splits * min(cell_height, _TALLEST_PANEL))

    legends = [*figure.legends]
    if len(panels) == 1 and _SQUEEZE * width > WIDTH:
        legends += filter(None, (ax.get_legend() for ax in panels))
    if len(legends) == 1:
        _put_on_top(figure, *legends)
    return figure


def is_stacked(wide: Figure, narrow: Figure) -> bool:
    """Whether one row of panels has become one column, so that left is now top."""
    before, after = (
        {spec.get_geometry()[:2] for ax in figure.axes if (spec := ax.get_subplotspec())}
        for figure in (wide, narrow)
    )
    return any(rows == 1 < columns and after == {(columns, 1)} for rows, columns in before)


def _wrap_rows(
    figure: Figure, panels: dict[Axes, SubplotSpec], grid: GridSpecBase, splits: int, columns: int
) -> None:
    """Wrap each row of panels onto `splits` rows, and repeat the labels of shared axes."""
    ratios = np.asarray(grid.get_width_ratios())[:columns]
    new_grid = figure.add_gridspec(grid.nrows * splits, columns, width_ratios=ratios)
    for ax, spec in panels.items():
        row, column = divmod(spec.num1, grid.ncols)
        ax.set_subplotspec(new_grid[row * splits + column // columns, column % columns])
        first = next(
            other for other in panels if ax.get_shared_y_axes().joined(ax, other) or other is ax
        )
        if first is not ax and column % columns == 0:
            ax.tick_params(labelleft=True)
            ax.set_ylabel(ax.get_ylabel() or first.get_ylabel())
        if len(ax.get_shared_x_axes().get_siblings(ax)) > 1:
            ax.tick_params(labelbottom=True)


def _put_on_top(figure: Figure, legend: Legend) -> None:
    """Move a legend above the panels, in as many columns as fit, and make room for it."""
    handles = [handle for handle in legend.legend_handles if handle]
    labels = [text.get_text() for text in legend.get_texts()]
    title = legend.get_title().get_text()
    legend.set_visible(False)
    for columns in range(len(labels), 0, -1):
        # `remove` on a deep copy's legend would take it from the original's list.
        figure.legends.clear()
        legend = figure.legend(
            handles, labels, title=title, loc="outside upper center", ncols=columns, columnspacing=1
        )
        if legend.get_window_extent().width <= figure.bbox.width:
            break
    figure.set_figheight(figure.get_figheight() + legend.get_window_extent().height / figure.dpi)
