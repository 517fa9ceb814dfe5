"""A file as people save it gives the clean file's result, or says why not."""

import re
import warnings

import numpy as np
import pandas as pd
import pytest

from simplexbook.datasets import read_table

CLEAN = "mass,shift,site,kind\n1250.5,-0.5,Nord,très\n980,2.25,Süd,peu\n3400,1,Nord,peu\n"
X_CLEAN = pd.DataFrame(
    {
        "mass": [1250.5, 980, 3400],
        "shift": [-0.5, 2.25, 1],
        "site": pd.Categorical(["Nord", "Süd", "Nord"]),
    }
)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, label="kind", features=None, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            X, y = read_table(path, label, features, **options)
        assert all(note.category is UserWarning and note.filename == __file__ for note in caught)
        return X, y, "\n".join(str(note.message) for note in caught)

    return read


def table(**columns):
    count = max(map(len, columns.values()))
    columns = {"x": [k * k for k in range(count)], "kind": (["a", "b"] * count)[:count]} | columns
    return pd.DataFrame(columns).to_csv(index=False)


SAVED = {
    "clean": (CLEAN, ""),
    "byte-order mark": (CLEAN.encode("utf-8-sig"), ""),
    "Excel's Unicode text": (CLEAN.replace(",", "\t").encode("utf-16"), ""),
    "Excel on Windows": (CLEAN.replace("\n", "\r\n").encode("cp1252"), "Windows-1252"),
    "old Mac line ends": (CLEAN.replace("\n", "\r"), ""),
    "bars": (CLEAN.replace(",", " | "), ""),
    "decimal commas": (EUROPEAN, ""),
    "separator line": ("sep=;\n" + EUROPEAN, ""),
    "thousands points": (EUROPEAN.replace("1250", "1.250").replace("3400", "3.400"), ""),
    "thousands spaces": (EUROPEAN.replace("1250", "1\u202f250"), ""),
    "thousands commas": (CLEAN.replace("3400", '"3,400"'), ""),
    "one decimal comma": (CLEAN.replace("2.25", '"2,25"'), ""),
    "currency": (re.sub(r"\n(?=\d)", "\n$", CLEAN), "took the '$' off"),
    "true minus": (CLEAN.replace("-", "−"), ""),
    "accountant's minus": (CLEAN.replace("-0.5", "(0.5)"), ""),
    "exponent": (CLEAN.replace("980", "9.8E+02"), ""),
    "title": ("Kind, by site,,\nTarget,kind\n\n" + CLEAN, ""),
    "spaces": (CLEAN.replace(",", " , ").replace("kind", "Kind "), ""),
    "trailing commas": (CLEAN.replace("\n", ",\n") + ",,,,\n", ""),
    "trailing commas in the rows": (CLEAN.replace("\n", ",\n").replace("kind,", "kind"), ""),
    "one spare comma": (CLEAN.replace("très", "très,"), ""),
    "row names": ("," + re.sub(r"\n(?=\d)", "\n7,", CLEAN), "column 1, which has no name"),
    "footer": (CLEAN + "Total,2.75,,\n\nSource: a survey\n", "lines 5, 7, under the table"),
    "two files joined": (CLEAN.replace("980", "mass,shift,site,kind\n980"), "header, on line 3"),
}


@pytest.mark.parametrize(("content", "note"), SAVED.values(), ids=SAVED)
def test_a_saved_file_gives_the_clean_result(read, content, note):
    X, y, notes = read(content)
    pd.testing.assert_frame_equal(X, X_CLEAN)
    pd.testing.assert_series_equal(y, pd.Series(["très", "peu", "peu"], name="kind"))
    assert note in notes if note else not notes


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["é", "€5", "950 €", "±1", "½", "’s", "20°C", "œuf", "Größe"])
def test_each_encoding_is_read_however_little_text_there_is(read, word, encoding):
    _, y, notes = read(f"kind;u\n{word};1\nb;2\n{word};4\n".encode(encoding))
    assert y.tolist() == [word, "b", word]
    assert ("Windows-1252" in notes) == (encoding == "cp1252")


@pytest.mark.parametrize(
    ("written", "expected", "note"),
    [
        (["None", "NA", "mild"], ["None", "NA", "mild"], "Kept 'NA' as a class"),
        (["None", "1", "2"], ["None", "1", "2"], "Kept 'None' as a class"),
        (["+", "-"], ["+", "-"], ""),
        (["007", "7"], ["007", "7"], ""),
        (["1.1", "1.10"], ["1.1", "1.10"], ""),
        (["1", "1.0", "-2"], [1, 1, -2], ""),
        (["0", "NA", "1"], [0, 1], "Dropped 1 row whose 'kind' is 'NA', on line 3"),
        (["a", "", "?", "#N/A", "b"], ["a", "b"], "on lines 3, 4, 5"),
        (["Cat", "cat ", "Cat", "dog"], ["Cat", "Cat", "Cat", "dog"], "merged 'cat ' into 'Cat'"),
        (["é", "e\u0301", "e"], ["é", "é", "e"], "merged"),
    ],
)
def test_labels(read, written, expected, note):
    _, y, notes = read(table(kind=written))
    assert y.tolist() == expected
    assert note in notes if note else not notes


@pytest.mark.parametrize("label", [".", "No."])
def test_the_labels_name_may_end_in_a_full_stop(read, label):
    assert read(f"x,{label}\n1,a\n2,b\n", label)[1].tolist() == ["a", "b"]


def test_a_class_with_the_labels_name_is_not_the_header(read):
    X, y, _ = read('"",x,spam\n1,0.5,spam\n2,0.7,ham\n', "spam")
    assert (X.x.tolist(), y.tolist()) == ([0.5, 0.7], ["spam", "ham"])


@pytest.mark.parametrize("cell", ["", "?", "NA", "n/a", "-", "inf", "#DIV/0!", "not weighed"])
def test_a_row_without_its_number_is_dropped_and_named(read, cell):
    X, y, notes = read(table(x=[1, 2, cell, 4, 5, 6]))
    assert X.x.to_dict() == {0: 1, 1: 2, 3: 4, 4: 5, 5: 6}
    assert y.index.equals(X.index)
    assert "Dropped 1 of 6 rows for a missing number (1 in 'x'), on line 4" in notes


@pytest.mark.parametrize("features", [None, "x"])
@pytest.mark.parametrize("cell", ["<0.5", "5k", "3 kg", "2-3", "1e999", "10³", "½", "1.200,000.5"])
def test_a_value_that_cannot_be_read_is_not_taken_as_missing(read, cell, features):
    with pytest.raises(ValueError, match=re.escape(f"line 4 has {cell!r} in 'x'")):
        read(table(x=[1, 2, cell, 4, 5, 6]), features=features)


def separated(separator, u, **others):
    kinds = ["a", "b", "a"]
    return pd.DataFrame({"kind": kinds, "u": u, **others}).to_csv(index=False, sep=separator)


POINTS, COMMAS = ["950", "1.200", "2.300"], ["950", "1,200", "2,300"]
SMALL, LARGE = [950, 1.2, 2.3], [950, 1200, 2300]
# Each has its values under a decimal point, then under a decimal comma.
AMBIGUOUS = {
    "points, semicolons": (separated(";", POINTS), SMALL, LARGE),
    "points, tabs": (separated("\t", POINTS), SMALL, LARGE),
    "points, bars": (separated("|", POINTS), SMALL, LARGE),
    "commas, semicolons": (separated(";", COMMAS), LARGE, SMALL),
    "commas, tabs": (separated("\t", COMMAS), LARGE, SMALL),
    "commas, in quotes": (separated(",", COMMAS), LARGE, SMALL),
    "both": (separated(",", ["950", "1,200", "2.300"]), [950, 1200, 2.3], [950, 1.2, 2300]),
    "a unit": (separated(";", [f"{cell} €" for cell in POINTS]), SMALL, LARGE),
    "a sign": (separated(";", ["5", "-1.000", "7"]), [5, -1, 7], [5, -1000, 7]),
    "a column with both marks": (
        "kind;u\na;0.5\nb;1.200\na;0,5\n",
        [0.5, 1.2, 0.5],
        [0.5, 1200, 0.5],
    ),
    "the others disagree": (separated(";", POINTS, v=["0.5"] * 3, w=["0,5"] * 3), SMALL, LARGE),
    "commas separate, and are decimal": (separated(",", POINTS, v=["0,5"] * 3), SMALL, LARGE),
    "the others are as doubtful": (separated(";", POINTS, v=COMMAS), SMALL, LARGE),
    "ranks are no evidence": (separated(";", POINTS, v=["1.", "3.", "2."]), SMALL, LARGE),
    "text is no evidence": (separated(";", POINTS, v=["old", "new", "2.1"]), SMALL, LARGE),
    "labels are no evidence": ("kind;u\n1.1;950\n1.2;1.200\n1.1;2.300\n", SMALL, LARGE),
}


@pytest.mark.parametrize(("content", "by_point", "by_comma"), AMBIGUOUS.values(), ids=AMBIGUOUS)
def test_an_ambiguous_number_is_refused_with_a_remedy_that_works(read, content, by_point, by_comma):
    message = (
        r"line 3 has '-?1[.,][02]00( €)?' in 'u', which is ambiguous. "
        rf'Pass decimal="\." if it is {by_point[1]}, or decimal="," if it is {by_comma[1]}\.'
    )
    for features in (None, "u"):
        with pytest.raises(ValueError, match=message):
            read(content, features=features)
    assert read(content, decimal=".")[0].u.tolist() == by_point
    assert read(content, decimal=",")[0].u.tolist() == by_comma


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (separated(",", POINTS), SMALL),
        (separated(";", POINTS, v=["0,5", "1", "2"]), LARGE),
        (separated(";", POINTS, v=["0.5", "1", "2"]), SMALL),
        (separated(",", COMMAS, v=["0.5", "1", "2"]), LARGE),
        (separated(",", COMMAS, v=["0,5", "1", "2"]), SMALL),
        (separated(";", ["0.950", "1.200", "2.300"], v=["0,5"] * 3), [0.95, 1.2, 2.3]),
        (separated(";", ["1.000.000", "1.200", "5"]), [1e6, 1200, 5]),
        (separated(";", ["1234.567", "1.200", "5"]), [1234.567, 1.2, 5]),
        (separated(";", ["1 200,500", "1,200", "5"]), [1200.5, 1.2, 5]),
        (separated(";", ["12,00,000", "1,200", "5"]), [1.2e6, 1200, 5]),
        (separated(";", ["1 200", "1'200", "5"]), [1200, 1200, 5]),
        (separated("\t", ["1.200e3", "2.300E-01", "5"]), [1200, 0.23, 5]),
        (separated(";", ["1", "2", "5"], v=POINTS), [1, 2, 5]),
    ],
)
def test_numbers_with_one_reading_are_read_without_a_word(read, content, expected):
    X, _, notes = read(content, features="u")
    assert (X.u.tolist(), notes) == (expected, "")


def test_the_given_mark_comes_after_a_columns_own_and_before_the_other_columns(read):
    X, _, _ = read(separated(",", POINTS, v=["0.5", "1.200", "2"]), decimal=",")
    assert X.to_dict("list") == {"u": LARGE, "v": [0.5, 1.2, 2]}


def test_an_ambiguous_number_in_a_column_that_is_left_out_stops_nothing(read):
    X, _, notes = read(separated(";", [1, 2, 5], rare=["1.200", "", ""]))
    assert list(X) == ["u"] and "Left out 'rare'" in notes


@pytest.mark.parametrize("separator", ";\t|")
@pytest.mark.parametrize("marks", [".,", ",.", ". ", ", "])
def test_a_formatted_table_is_read_truly_or_refused(read, separator, marks):
    rng, refused = np.random.default_rng(0), 0
    for places in (0, 1, 3) * 5:
        values = (10 ** rng.uniform(-0.5, 5, 3)).round(places).tolist()
        cells = [f"{value:,.{places}f}".translate(str.maketrans(".,", marks)) for value in values]
        try:
            X, _, _ = read(separated(separator, cells))
        except ValueError:
            refused += 1
            assert places != 1
            X, _, _ = read(separated(separator, cells), decimal=marks[0])
        assert X.u.tolist() == values
    assert refused


def test_a_class_that_is_lost_with_its_rows_is_named(read):
    _, y, notes = read(table(x=[1, 2, "", 4], kind=list("abca")))
    assert set(y) == {"a", "b"}
    assert "The class 'c' lost every row. To keep more, leave out 'x'" in notes


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["None", "NA", "", "Yes", "yes"], ["None", "NA", "(missing)", "Yes", "Yes"]),
        (["0", "1", "2"] * 4 + ["3+"] * 2, None),
        (["1st", "2nd", "3rd", "3rd"], None),
    ],
)
def test_categories_lose_no_row(read, written, expected):
    X, _, _ = read(table(level=written))
    assert X.level.dtype == "category"
    assert X.level.tolist() == (expected or written)


@pytest.mark.parametrize(
    ("name", "cells", "reason", "may_be_chosen"),
    [
        ("PassengerId", range(30), "numbers the rows", True),
        ("rare", [1, 2] + [""] * 28, "is missing in 28 rows", True),
        ("name", [f"bird {k}" for k in range(30)], "holds text that seldom repeats", False),
        ("day", ["31/01/2024", "01/02/2024"] * 15, "holds dates", False),
        ("size", [f"{k} {'cm' if k % 3 else 'm'}" for k in range(30)], "mixes numbers", False),
        ("notes", [""] * 30, "is empty", False),
    ],
)
def test_a_poor_feature_is_left_out_unless_it_is_chosen(read, name, cells, reason, may_be_chosen):
    content = table(**{name: cells})
    X, _, notes = read(content)
    assert (list(X), len(X)) == (["x"], 30)
    assert f"Left out {name!r}, which {reason}" in notes
    if may_be_chosen:
        assert list(read(content, features=name)[0]) == [name]
    else:
        with pytest.raises(ValueError, match=f"{name!r} {reason}"):
            read(content, features=name)


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (table(code=[1, 2] * 5), "'code' is the label under other names"),
        (table(case=range(30)), "'case' counts the rows"),
        (table(age=[31, -999, 45]), "kept -999 as a number"),
    ],
)
def test_what_looks_suspect_is_reported(read, content, note):
    assert note in read(content)[2]


def test_a_column_that_differs_only_in_case_is_not_merged_away(read):
    with pytest.raises(ValueError, match="holds only 'AA', 'Aa'"):
        read(table(gene=["AA", "Aa", "aa"]))


def test_features_come_in_the_order_and_the_spelling_that_were_asked_for(read):
    X, y, _ = read(CLEAN, "KIND", pd.Index(["Shift", "mass"]))
    assert (list(X), y.name, X.Shift.tolist()) == (["Shift", "mass"], "KIND", [-0.5, 2.25, 1])


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "table.csv: the file is empty"),
        ("x,kind\n", {}, "no rows under the header"),
        (EUROPEAN, {"label": "sort"}, "'sort'. Line 1 has 'mass', 'shift', 'site', 'kind'"),
        (CLEAN, {"features": ["mas"]}, "no column is called 'mas'. Choose from 'mass'"),
        (CLEAN, {"features": ["mass", "kind"]}, "'kind' is the label"),
        (CLEAN.replace("shift", "mass"), {}, "2 columns are called 'mass'"),
        (CLEAN.replace("2.25", "2,25"), {}, "line 3 has 5 cells, but the header names 4"),
        ("kind,x,remark\na,1,ok\nb,2\n", {}, "line 3 has 2 of the 3 cells"),
        ("kind,x,y\na,1,200\nb,950\n", {"features": "x"}, "line 3 has 2 of the 3 cells"),
        ("kind,x,remark\na,1,200,\nb,950,\n", {}, "line 2 has 4 cells.*quotes"),
        (CLEAN, {"decimal": "comma"}, "decimal is 'comma'"),
        (CLEAN.replace("Süd", '"Süd'), {}, "line 3 has a quotation mark"),
        (CLEAN.replace("très", "peu"), {}, "only the class 'peu'"),
        (table(x=[1, "", 3, ""]), {}, "(?s)only the class 'a'.*'b' lost every row"),
        (table(kind=[k / 7 for k in range(40)]), {}, "40 values in 40 rows"),
        ("kind\na\nb\n", {}, "no column can be a feature"),
        (table(kind=["ペンギン", "カモメ"]).encode("cp932"), {}, "encoding.*CSV UTF-8"),
        (b"PK\x03\x04", {"name": "table.XLSX"}, "not plain text.*CSV UTF-8"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(read, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)


def test_columns_are_named_not_numbered(read):
    with pytest.raises(TypeError, match="3 is not a column's name"):
        read(CLEAN, 3)
