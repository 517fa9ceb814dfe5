"""`read_table` reads whole columns at once, and gives each cell its own value and line."""

import numpy as np
import pytest

from simplexbook.datasets import read_table


def saved(folder, cells):
    path = folder / "table.csv"
    rows = [f"{cell};{'ab'[k % 2]}\n" for k, cell in enumerate(cells)]
    path.write_text("".join(["x;kind\n", *rows]), "utf-8")
    return path


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("extra", [[], ["1２.5", "٣٤", "0." + "3" * 60, "0." + "3" * 50 + "4"]])
def test_each_number_is_the_float_that_python_reads(tmp_path, mark, extra):
    rng = np.random.default_rng(0)
    values = rng.normal(size=20) * 10.0 ** rng.integers(-3, 6, 20)
    cells = [
        f"{value:.{places}{form}}" for value in values for places in range(18) for form in "fE"
    ]
    cells += ["9007199254740993", "-0.0", "007", *extra]
    X, _ = read_table(saved(tmp_path, [cell.replace(".", mark) for cell in cells]), "kind")
    assert [value.hex() for value in X.x] == [float(cell).hex() for cell in cells]


def test_words_that_differ_in_one_late_letter_stay_apart(tmp_path):
    words = ["w" * size + end for size in (7, 8, 11, 12, 39) for end in "12"] * 3
    for cells in (words, [*words, "w" * 70 + "1", "w" * 70 + "2"]):
        assert read_table(saved(tmp_path, cells), "kind")[0].x.tolist() == cells


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("1\x002", "line 9 has '1\ufffd2' in 'x'"),
        ('"1"2', "line 9 has a quotation mark"),
        ('1 "2;3"', "line 9 has 3 cells"),
        ("1" * 50 + "?", "line 9 has '1111"),
    ],
)
def test_the_first_bad_line_is_named_after_a_cell_of_two_lines(tmp_path, cell, message):
    cells = [' "not;\n""weighed"""', *"12345", cell, *"6789" * 3, cell.replace("1", "4")]
    with pytest.raises(ValueError, match=message):
        read_table(saved(tmp_path, cells), "kind")
