"""`read_table` reads whole columns at once, and gives each cell its own value and line."""

import re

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


def with_one(cell, usual, count=200):
    """The cell is in the second row, which a sample of evenly spaced rows passes over."""
    return [usual, cell, *[usual] * count]


@pytest.mark.parametrize(
    ("usual", "cell", "value"),
    [
        ("0.5", "0,25", 0.25),
        ("0,5", "0.25", 0.25),
        ("0,5", "1.200", 1200),
        ("7", "1 200", 1200),
        ("7", "(3)", -3),
        ("7", "1" * 25, float("1" * 25)),
        ("1.200", "1.000.000", 1e6),
    ],
)
def test_one_number_that_is_written_differently_is_read(tmp_path, usual, cell, value):
    assert read_table(saved(tmp_path, with_one(cell, usual)), "kind")[0].x[1] == value


@pytest.mark.parametrize("cell", ["1.000", "1,000", "1e999", "1_000", "0x1A", "1e", "+-5"])
def test_one_doubtful_cell_among_whole_numbers_is_refused(tmp_path, cell):
    with pytest.raises(ValueError, match=re.escape(f"line 3 has {cell!r} in 'x'")):
        read_table(saved(tmp_path, with_one(cell, "7")), "kind")


@pytest.mark.parametrize("cell", ["True", "inf", "NA"])
def test_one_word_in_a_file_that_pandas_reads_in_parts_drops_only_its_row(tmp_path, cell):
    with pytest.warns(UserWarning) as notes:
        X, _ = read_table(saved(tmp_path, with_one(cell, "7", 300_000)), "kind")
    assert (len(X), set(X.x), 1 in X.index) == (300_001, {7}, False)
    assert {note.category for note in notes} == {UserWarning}


def test_a_mark_that_one_cell_of_another_column_shows_counts(tmp_path):
    path = tmp_path / "table.csv"
    rows = [f'"1,200",{cell},{"ab"[k % 2]}\n' for k, cell in enumerate(with_one("0.5", "0"))]
    path.write_text("".join(["u,v,kind\n", *rows]), "utf-8")
    assert set(read_table(path, "kind")[0].u) == {1200}


@pytest.mark.parametrize("unit", ["feet", "e", "EUR", "%"])
def test_a_unit_is_not_taken_for_an_exponent(tmp_path, unit):
    cells = [f"1e3 {unit}", f"2,5E-1 {unit}", f"(4 {unit})", f"-5{unit}"]
    with pytest.warns(UserWarning, match=f"took the {unit!r} off"):
        assert read_table(saved(tmp_path, cells), "kind")[0].x.tolist() == [1000, 0.25, -4, -5]
