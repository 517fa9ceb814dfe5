"""Whether 1.200 is 1.2 or 1200: what the file shows, or the caller says, and otherwise an error."""

from functools import cached_property

from .cells import Column
from .columns import holds_numbers
from .numbers import Numbers, numbers_in


class DecimalMarks:
    """The evidence in a table's `columns`, their `separator`, and the mark that was `given`."""

    def __init__(self, columns: list[Column], separator: str, given: str | None) -> None:
        self._columns, self._separator, self._given = columns, separator, given

    def of(self, column: Column, numbers: Numbers) -> str:
        """The mark under which to read a column's numbers."""
        doubtful = abs(numbers.point - numbers.comma) > 0
        if not doubtful.any():
            return "."
        shown = numbers.marks_shown()
        if self._given and len(shown) != 1:
            return self._given
        with_comma = doubtful & column.where(lambda cell: "," in cell)
        # Commas between the cells speak for 1.200 being 1.2, and say nothing about "1,200".
        implied = {"."} if self._separator == "," and not with_comma.any() else set()
        shown = shown or self._shown_in_the_table | implied
        if len(shown) == 1:
            return shown.pop()
        at = (with_comma if with_comma.any() else doubtful).argmax()
        cell, point, comma = column.cells[at].decode(), numbers.point[at], numbers.comma[at]
        raise ValueError(
            f"line {column.lines[at]} has {cell!r} in {column.name!r}, which is "
            f'ambiguous. Pass decimal="." if it is {point:g}, or decimal="," if it is {comma:g}. '
            "Or save the table with commas between the cells, decimal points, and no thousands "
            "separators."
        )

    @cached_property
    def _shown_in_the_table(self) -> set[str]:
        shown: set[str] = set()
        for column in self._columns:
            if holds_numbers(column, numbers := numbers_in(column)):
                shown |= numbers.marks_shown()
        return shown
