"""What a cell sees, shows and puts out of date when a reader runs it. No browser is needed."""

import sys

import numpy as np
import pytest
from cell_runs import SOURCES, Reader, record_chapter

from simplexbook._cells.outputs import MOST_CHARACTERS, MOST_FORMULAS

FIRST, SECOND = np.random.default_rng(0).integers(1000, size=2)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    root = tmp_path_factory.mktemp("chapter")
    return root / "html" / record_chapter(root / "book", root / "html")


@pytest.fixture
def reader(index):
    with np.printoptions(), np.errstate():
        yield Reader(index)


def test_any_cell_runs_first_and_twice_and_puts_nothing_out_of_date(reader):
    expected = {"reuse": "[10 10 10]", "draw": f"{SECOND}", "step": f"[2. 4. 6.] {FIRST}"}
    expected |= {"start": "", "total": "6.0", "algebra": "", "formula": r"$\displaystyle x - 1$"}
    for key in [*expected, *expected, *reversed(expected)]:
        assert reader.shown(key) == expected[key] and reader.stale == []


@pytest.mark.parametrize(
    ("printing", "is_the_books"),
    [
        ("print(f'next: {rng.integers(1000):5}', end='')\nprint(rate)", True),
        ("print(rng.integers(10))", False),
        ("print(rng.integers(1000))\nprint(rng.random())", False),
        ("print(f'{rng.integers(1000)}', (rate := 3))", False),
    ],
)
def test_other_printing_is_still_the_books_code(reader, printing, is_the_books):
    """Such a run takes the build's marks, so the browser's last digits put nothing out of date."""
    reader.shown("draw", printing)
    assert reader.runs["draw"]["keeps_the_rest"] == is_the_books


def test_only_the_values_that_are_read_are_fetched(reader):
    reader.shown("end", "unused = 1\ndef never(): return large")
    assert reader.fetched == ["small.json"]
    assert reader.shown("end", "print(large[-1])") == "8999.0"
    assert len(reader.fetched) == 2
    assert reader.shown("end", "eval('unused')[3].item()") == "9.0"


def test_a_change_reaches_the_cells_that_read_it_until_it_is_reset(reader):
    reader.edit("start", "= 2,", "= 5,")
    assert reader.stale == ["step", "total", "figure", "draw"]
    assert reader.shown("total") == "6.0" and "total" in reader.stale
    reader.shown("step")
    assert reader.stale == ["total", "figure"]
    assert reader.shown("total") == "15.0" and reader.stale == ["figure"]
    assert reader.ask(action="reset", key="start")["stale"] == ["step", "total", "figure", "draw"]
    reader.ask(action="reset", key="step")
    assert reader.shown("total") == "6.0" and reader.stale == []


@pytest.mark.parametrize(
    ("key", "old", "new", "stale"),
    [
        ("total", "print(total)", "print('in all', total)", []),
        ("algebra", "x - 1", "x - 2", ["formula"]),
        ("start", "rate > 0", "rate > 1", ["step", "total", "figure", "draw", "reuse"]),
        ("step", "rng.integers(1000)", "0", ["draw"]),
        ("total", "print(total)", "del total", ["figure"]),
        (
            "draw",
            "print",
            "np.set_printoptions(1); print",
            ["algebra", "formula", "reuse", "solution"],
        ),
    ],
)
def test_an_edit_marks_only_what_read_a_changed_value(reader, key, old, new, stale):
    reader.edit(key, old, new)
    assert reader.stale == stale


def test_a_change_in_place_reaches_aliases_and_not_the_cell_above(reader):
    reader.shown("step", "weights[0] = 7")
    assert reader.shown("total") == "7.0"
    reader.shown("start", "items = [1]")
    reader.shown("step", "same = {'items': items}")
    for _ in range(2):
        reader.shown("total", "same['items'].append(2)")
    assert reader.shown("figure", "items") == "[1, 2]"
    assert reader.shown("step", "items") == "[1]"


def test_a_readers_own_objects_last_from_cell_to_cell(reader):
    source = """
from dataclasses import dataclass
@dataclass
class Point:
    x: float
    def far(self): return self.x * rate
point, squares, wide = Point(2), (rate**n for n in range(9)), np.array([1], np.int64)
np.set_printoptions(precision=1)
"""
    reader.shown("step", source)
    shown = reader.shown("end", "isinstance(point, Point), point.far(), next(squares), wide / 3")
    assert shown == "(True, 20, 1, array([0.3]))"
    assert reader.shown("start", "print(np.ones(1) / 3)") == "[0.333]"


def test_the_last_cell_knows_every_name_but_a_solutions(reader):
    assert reader.shown("end", "rate, 'total' in dir(), 'secret' in dir()") == "(10, True, False)"
    assert reader.shown("end", "print(twice)") == "x + x"


def test_a_failed_run_leaves_the_last_good_one(reader):
    reader.edit("total", ".sum()", ".max()")
    failed = reader.run("total", "total = 0; first_two[:] = 0; print('before'); 1 / 0")
    assert failed["outputs"] == [{"kind": "text", "text": "before\n"}]
    assert failed["state"] == "failed" and failed["stale"] == ["figure"]
    assert reader.shown("figure") == "5.0" and reader.shown("total") == "6.0"


def test_a_new_worker_repeats_the_readers_runs_or_marks_them(reader):
    reader.edit("start", "= 2,", "= 5,")
    reader.shown("step")
    reader.restart()
    assert reader.shown("total") == "15.0" and reader.stale == ["figure"]

    reader.shown("total", "total = np.random.default_rng().random(); print(total)")
    reader.restart()
    reader.shown("figure")
    assert reader.stale == ["total", "figure"]

    reader.shown("total", "total = first_two[1]")
    reader.shown("step", "first_two = []")
    reader.restart()
    failed = reader.run("figure")
    assert "a cell above that you ran" in failed["error"]["message"] and "total" in reader.stale


def test_output_comes_as_in_jupyter(reader):
    source = (
        "print('<b>', end='')\nprint(np.log(np.zeros(1)))\ndisplay(x**2, 'a', sp.Symbol)\nchain"
    )
    *outputs, last = reader.run("end", source)["outputs"]
    assert [(output["kind"], output["text"]) for output in outputs] == [
        ("text", "<b>"),
        ("warning", "RuntimeWarning on line 2: divide by zero encountered in log\n"),
        ("text", "[-inf]\n"),
        ("latex", r"$\displaystyle x^{2}$"),
        ("text", "'a'\n<class 'sympy.core.symbol.Symbol'>\n"),
    ]
    assert last["kind"] == "latex" and "collect" in last["text"] and "proved" in last["plain"]
    for source, shown in {"'σ' ; # no": "", "1; 2 # ;": "2", "": "", "(1,\n2);": ""}.items():
        assert reader.shown("end", source) == shown


def test_long_output_is_cut_and_the_cell_goes_on(reader):
    text, note = reader.run("total", "for total in range(30_000): print(total)")["outputs"]
    assert len(text["text"]) == MOST_CHARACTERS and "20,000 characters" in note["text"]
    assert reader.shown("figure") == "30000"
    *formulas, rest = reader.run("end", "display(*[x] * 60)")["outputs"]
    assert len(formulas) == MOST_FORMULAS and rest["text"] == "x\n" * 10


@pytest.mark.parametrize(
    ("source", "name", "words"),
    [
        ("a = (", "SyntaxError", "never closed"),
        ("return 1", "SyntaxError", "outside function"),
        ("  a = 1", "IndentationError", "unexpected indent"),
        ("scaled([1, 2])", "ValueError", "cannot reshape"),
        ("sb.softmax('a')", "TypeError", "logits"),
        ("assert rate < 1", "AssertionError", "The condition rate < 1 is false. Here rate is 2."),
        ("assert rate < 1, 'mine'", "AssertionError", "mine"),
        ("rate = -1; scaled(0)", "AssertionError", "rate > 0 is false. Here rate is -1."),
        ("import scipy.special", "ModuleNotFoundError", "needs SciPy. That is not on this page"),
        ("plt.plot([1])", "NameError", "plt needs Matplotlib. That is not on this page"),
        ("table.a", "NameError", "table needs pandas"),
        ("%timeit scaled(1)", "SyntaxError", "need Jupyter"),
        ("!pip install scipy", "SyntaxError", "need Jupyter"),
        ("input('a')", "RuntimeError", "Write the value in the cell"),
        ("weihgts", "NameError", "Did you mean 'weights'?"),
        ("shifted", "NameError", "is made further down"),
        ("raise SystemExit(3)", "SystemExit", "3"),
        ("f = lambda: f(); f()", "RecursionError", "recursion"),
    ],
)
def test_an_error_is_at_the_readers_line_and_says_what_to_do(
    reader, monkeypatch, source, name, words
):
    monkeypatch.setitem(sys.modules, "scipy.special", None)
    error = reader.run("total", f"pass\n{source}\npass")["error"]
    assert (error["name"], error["line"]) == (name, 2) and words in error["message"]
    assert ".py" not in error["trace"] and len(error["trace"]) < 200


def test_the_trace_quotes_a_function_from_above(reader):
    trace = (
        "Line 1:\n    scaled([1])\n"
        "A cell above, in scaled:\n    return rate * np.reshape(values, 3)"
    )
    assert reader.run("total", "scaled([1])")["error"]["trace"] == trace
    reader.shown("start", SOURCES["start"])
    assert reader.run("total", "scaled([1])")["error"]["trace"] == trace


def test_a_page_from_another_edition_is_told_to_reload(reader):
    assert "Reload" in reader.run("gone", "1")["error"]["message"]
