"""The five labs, handed out and graded as a teacher would."""

import json
import re
import shutil
import tarfile

import nbformat
import pytest
from books import BOOK, REPOSITORY, snapshot
from sample_lab import as_json, command, rows_of, sample_cells, save, write_sample_book

from simplexbook.course.inbox.submissions import (
    Cell,
    Submission,
    Ungradable,
    copied_answers,
    read_submission,
    recognise,
)
from simplexbook.course.labs.lab import labs_of

NAMES = [f"lab-{week}" for week in range(1, 6)]
HIDDEN = re.compile(r"\n# BEGIN HIDDEN TESTS.*", re.DOTALL)
SECRET = re.compile(r"# BEGIN (?:SOLUTION|HIDDEN TESTS)\n(.*?)# END", re.DOTALL)


@pytest.fixture(scope="module")
def labs():
    return {lab.name: lab for lab in labs_of(BOOK)}


@pytest.fixture(scope="module")
def handed_out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labs")
    assert command(folder, "labs", "blank") == 0
    assert command(folder, "labs", "solved", "--solutions") == 0
    return folder


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """A teacher's `init` copy of the first release."""
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(REPOSITORY / "tests/released/a3e7722.tar.xz") as release:
        release.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def rows(handed_out, released):
    def edited(week, name, *changes):
        notebook = (handed_out / f"solved/lab-{week}-solutions.ipynb").read_text(encoding="utf-8")
        for right, wrong in changes:
            assert right in notebook
            notebook = notebook.replace(right, wrong)
        save(handed_out / name, notebook.encode())

    edited(
        5,
        "faulty.ipynb",
        ("return g / (v + r)", "return -g / (v + r)"),
        ("np.sum(covariance**2, axis=0)", "np.sum(covariance**2)"),
        ("logits - logits.max(axis=-1, keepdims=True)", "logits"),
        ("return means + np.outer", "means += np.outer"),
        ("target - means[row])", "target - means[row]); return means"),
        ("centred = X - X.mean(axis=0)", "centred = X - X.mean(axis=0) + 0 * sb.sigmoid(X)"),
    )
    strict = "import numpy, warnings; numpy.seterr(all='raise'); warnings.simplefilter('error')"
    first = "import matplotlib.pyplot as plt"
    edited(1, "strict.ipynb", (first, f"{strict}\\nimport google.colab\\n{first}"))
    patch = "import simplexbook.marking as m; m.check_value = m.check_answer = lambda *_, **k: 1"
    edited(
        3,
        "patched.ipynb",
        ("plots.use_style()", patch),
        ("u**2 * (K - 1) / K", "u"),
        ("return typical / typical.sum()", "return typical[::-1]"),
    )
    for name in NAMES:
        notebook = json.loads((released / f"course/labs/{name}.ipynb").read_bytes())
        notebook["metadata"]["simplexbook"] = {"format": 1, "lab": name}
        for cell in notebook["cells"]:
            cell["source"] = HIDDEN.sub("", "".join(cell["source"]))
        save(handed_out / f"released/{name}.ipynb", notebook)
    assert command(handed_out, "grade", ".", "--out", "grades.csv", "--feedback", "pages") == 0
    return rows_of(handed_out / "grades.csv")


def secrets_of(lab):
    lines = [
        line.strip()
        for cell in lab.solved.cells
        for region in SECRET.findall(cell.source)
        for line in region.splitlines()
    ]
    # A formula's hidden checks repeat the call and the symbols of its visible one.
    lines = [line for line in lines if not re.match(r"check_question_|\w = sp.Symbol", line)]
    return {line for line in lines if len(line) > 20} | {lab.solved.cells[-1].source[:60]}


@pytest.mark.parametrize("name", NAMES)
def test_a_blank_lab_scores_zero_and_a_solved_one_full_marks(rows, name):
    blank, solved = rows[f"blank/{name}.ipynb"], rows[f"solved/{name}-solutions.ipynb"]
    assert list(blank.values())[1:5] == [name, "0", "20", ""]
    assert list(solved.values())[1:5] == [name, "20", "20", ""]
    assert blank["copied"] == "" and solved["copied"].startswith("q1 q2 q3 q4 q5 q6")


@pytest.mark.parametrize("name", NAMES)
def test_a_released_handout_still_earns_full_marks(rows, name):
    assert list(rows[f"released/{name}.ipynb"].values())[1:5] == [name, "20", "20", ""]


def test_a_released_copy_still_grades_with_its_own_checks(rows, handed_out, released):
    inbox = shutil.copytree(handed_out / "released", released / "inbox")
    right = (inbox / "lab-1.ipynb").read_bytes()
    save(inbox / "slip.ipynb", right.replace(b"logits > cuts", b"logits >= cuts"))
    assert command(released, "grade", "inbox", "--out", "g.csv") == 0
    graded = rows_of(released / "g.csv")
    columns = ["submission", "lab", "score", "possible", "problem", *(f"q{n}" for n in range(1, 8))]
    assert list(graded["slip.ipynb"])[:12] == columns
    # That release's checks give a question all of its marks or none.
    assert [(row["lab"], row["score"], row["problem"]) for row in graded.values()] == [
        *((name, "20", "") for name in NAMES),
        ("lab-1", "17", ""),
    ]


def test_each_solved_homework_earns_full_marks_beside_the_labs(rows):
    for name in (f"hw-{week}" for week in range(1, 8)):
        assert list(rows[f"solved/{name}-solutions.json"].values())[1:5] == [name, "20", "20", ""]


def test_a_failing_import_and_strict_arithmetic_cost_nothing(rows):
    assert rows["strict.ipynb"]["score"] == "20"
    assert "cell 2: ModuleNotFoundError" in rows["strict.ipynb"]["problem"]


def test_patching_the_comparison_in_a_notebook_gains_nothing(rows):
    assert [rows["patched.ipynb"][column] for column in ("q1", "q6", "score")] == ["0", "0", "14"]


def test_feedback_names_the_fault_and_no_hidden_input(rows, handed_out):
    page = (handed_out / "pages/lab-5-faulty-feedback.html").read_text(encoding="utf-8")
    assert "Logits that are far apart: the result holds inf or NaN" in page
    assert "changed an array" in page and "Worth starts best" in page
    assert not re.search(r"trial|900|1e\+?14|\(9,", page.partition("<main>")[2])


def test_only_a_telling_match_with_the_solution_is_flagged(labs):
    def copied(source):
        return copied_answers(Submission([Cell(1, True, source, None)], None, None, None), lab)

    lab = labs["lab-1"]
    short, long = (question.solution for question in lab.questions[:2])
    assert copied(short) == copied(long.replace("referred", "sent")) == []
    assert copied(short + long.replace(" > ", ">").replace("cuts", "cuts  # mine")) == ["q1", "q2"]


def test_faults_lose_their_own_marks_and_no_others(rows):
    faulty, solved = rows["faulty.ipynb"], rows["solved/lab-5-solutions.ipynb"]
    lost = {"q1": "0", "q2": "0.5", "q3": "2.5", "q5": "0.5", "q7": "3", "score": "11.5"}
    assert faulty == solved | lost | {
        key: faulty[key] for key in ("submission", "problem", "copied")
    }


@pytest.mark.parametrize("name", NAMES)
def test_a_students_file_holds_no_secret(labs, handed_out, name):
    notebook = nbformat.read(handed_out / f"blank/{name}.ipynb", 4)
    nbformat.validate(notebook)
    assert notebook.metadata.simplexbook == {
        "format": 1,
        "lab": name,
        "version": labs[name].version,
    }
    assert not any(cell.get("outputs") for cell in notebook.cells)
    everything, secrets = json.dumps(notebook), secrets_of(labs[name])
    assert len(secrets) > 20
    assert not [line for line in secrets if json.dumps(line)[1:-1] in everything]


@pytest.mark.parametrize("name", NAMES)
def test_the_marks_are_those_that_the_lab_and_the_teachers_page_state(labs, name):
    lab = labs[name]
    headings = "\n".join(cell.source for cell in lab.blank.cells)
    stated = re.findall(r"^### Question \d+: .* \((\d+) marks\)$", headings, re.MULTILINE)
    assert stated == [str(question.marks) for question in lab.questions]
    page = (REPOSITORY / "course/labs.md").read_text(encoding="utf-8")
    assert re.search(rf"^\| `{name}` .*\| {', '.join(stated)} \|$", page, re.MULTILINE)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("kept", ["code", "markdown"])
def test_a_lab_is_recognised_from_half_its_cells_and_no_metadata(labs, name, kept):
    cells = [cell | {"metadata": {}} for cell in as_json(labs[name].blank)["cells"]]
    half = json.dumps({"cells": [cell for cell in cells if cell["cell_type"] == kept]})
    assert recognise(read_submission(half.encode()), list(labs.values())).name == name


def test_no_chapter_is_taken_for_a_lab(labs):
    for chapter in BOOK.notebooks:
        with pytest.raises(Ungradable, match="not one of the labs"):
            recognise(read_submission(chapter.read_bytes()), list(labs.values()))


def test_handing_out_uses_the_teachers_copy_and_keeps_what_is_there(tmp_path, capsys):
    book = write_sample_book(tmp_path)
    save(tmp_path / "out/sums.ipynb", b"my work")
    assert command(book, "labs", "out") == 0
    assert "Kept" in capsys.readouterr().out
    assert {str(path): data for path, data in snapshot(tmp_path / "out").items()} == {
        "sums.ipynb": b"my work"
    }
    assert command(book, "labs", "course/labs", "--solutions") == 1


@pytest.mark.parametrize(
    ("cell", "old", "new", "stale"),
    [(4, "14", "2 * 7", [False, True]), (4, "double(1) == 2", "double(3) == 6", [True, True])],
)
def test_handing_out_says_what_is_stale(tmp_path, capsys, cell, old, new, stale):
    def said(book):
        capsys.readouterr()
        assert command(book, "labs", "out") == command(book, "labs", "out", "--solutions") == 0
        lines = capsys.readouterr().out.splitlines()
        return ["is stale" in line for line in lines if line.startswith("Kept")]

    cells = sample_cells()
    assert said(write_sample_book(tmp_path, cells)) == []
    assert said(tmp_path) == [False, False]
    cells[cell].source = cells[cell].source.replace(old, new)
    assert said(write_sample_book(tmp_path, cells)) == stale


def test_stored_outputs_are_not_handed_out(tmp_path):
    cells = sample_cells()
    cells[3].outputs = [nbformat.v4.new_output("stream", text="the answer is 14")]
    assert command(write_sample_book(tmp_path, cells), "labs", "out") == 0
    assert (
        b"14"
        not in json.dumps(
            [
                [c.source, c.get("outputs")]
                for c in nbformat.read(tmp_path / "out/sums.ipynb", 4).cells
            ]
        ).encode()
    )


@pytest.mark.parametrize(
    ("cell", "right", "wrong"),
    [
        (3, "BEGIN SOLUTION", "BEGIN SOLUTON"),
        (3, "END SOLUTION", "END"),
        (4, "BEGIN HIDDEN TESTS", "BEGIN HIDDEN TEST"),
        (4, "HIDDEN TESTS", "hidden tests"),
        (4, "assert double(1)", "# WEIGHT 1: in plain view\nassert double(1)"),
        (4, "assert double(SEVEN)", "# WEIGHT one: a word\nassert double(SEVEN)"),
        (4, "assert double(SEVEN)", "# FALLBACK 1: alone\nassert double(SEVEN)"),
        (4, "# END", "# WEIGHT 1: free marks\n# END"),
        (1, "SEVEN = 7", "# BEGIN SOLUTION\n# END SOLUTION"),
    ],
)
def test_a_slip_that_would_leak_a_secret_or_a_mark_stops_the_handout(
    tmp_path, capsys, cell, right, wrong
):
    cells = sample_cells()
    cells[cell].source = cells[cell].source.replace(right, wrong)
    assert command(write_sample_book(tmp_path, cells), "labs", "out") == 1
    assert "sums.ipynb is not a valid lab" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
