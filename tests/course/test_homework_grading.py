"""A class's answer files, from a platform's ZIP to the upload and the feedback pages."""

import csv
import json
import shutil
import subprocess
import sys
from collections import Counter

import pytest
from books import REPOSITORY, snapshot, write_chapter
from bs4 import BeautifulSoup
from platforms import table
from sample_homework import POSED, answer_file, homework_cells, write_homework_book
from sample_lab import answered, command, rows_of, save, zipped

from simplexbook.course.homework.source import Homework
from simplexbook.course.homework.versions import VERSIONS, version_of
from simplexbook.course.runner import answer_pool, marker
from simplexbook.course.runner.sandbox.process import process_settings
from simplexbook.course.runner.sandbox.status import Stop
from simplexbook.publish.book import Book
from simplexbook.publish.errors import PublishError

GRADE = ["grade", "all.zip", "--out", "g.csv", "--roster", "r.csv", "--gradebook", "up.csv"]
NAMES = dict(enumerate(["Ant", "Bee", "Cod", "Doe", "Elk", "Fox", "Gnu", "Hen"], start=101))
CANVAS = "\n".join(
    [
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (6),Homework 1 (7),HW 2 (8)",
        "Points Possible,,,,,3,20,10",
        *(f"{name},{n},{n}00,{name.lower()}@uni.example,A,,," for n, name in NAMES.items()),
    ]
)
MOODLE = """\
Identifier,Full name,ID number,Email address,Status,Grade,Maximum Grade,Last modified (grade)
Participant 1,Ada Ant,0071,ada@uni.example,Submitted for grading,,10.00,-
Participant 2,Bo Bee,0072,bo@uni.example,Submitted for grading,,10.00,-
"""
STEP = "(1/(1 + x^2)) d/dx (1 + x^2) \n = 1/(1 + x^2)"


def path_of(n):
    return f"{NAMES[n].lower()}_{n}_1_hw-1.json"


@pytest.fixture
def book(tmp_path):
    (tmp_path / "r.csv").write_text(CANVAS)
    return write_homework_book(tmp_path)


@pytest.fixture
def asked(monkeypatch):
    """The answers that the checker is given. It runs in this process, to save starting one."""
    answers = []

    def ask(_, exercise, answer):
        answers.append(answer)
        if answer in set(Stop):
            return {"stop": Stop(answer)}
        return marker.credit_for(marker._exercise(exercise), answer)._asdict()

    monkeypatch.setattr(answer_pool._Markers, "_ask_once", ask)
    monkeypatch.setattr("simplexbook.course.grade.cores", lambda: 1)
    return answers


def hand_in(book, files):
    save(book / "all.zip", zipped({path_of(n) if n in NAMES else n: f for n, f in files.items()}))


def uploaded(book, column=-1):
    return {row[0]: row[column] for row in table((book / "up.csv").read_bytes())[1:]}


def type_in(book, cells):
    rows = rows_of(book / "g.csv")
    for (path, column), value in cells.items():
        rows[path][column] = value
    with (book / "g.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(next(iter(rows.values()))))
        writer.writeheader()
        writer.writerows(rows.values())


def test_versions_are_fixed_spread_evenly_and_independent():
    # FNV-1a of "hw-1/3/s1", worked out with JavaScript's Math.imul.
    assert version_of(" 0Ｓ 1\u200b@uni.example", "hw-1", "3") == 3483727757 % VERSIONS
    pairs = [[version_of(str(n), "hw-1", q) for q in "34"] for n in range(4600)]
    assert min(Counter(first for first, _ in pairs).values()) > 140
    assert len({tuple(pair) for pair in pairs}) > 0.98 * VERSIONS**2


def test_marks_come_from_the_typed_answers_alone(book, asked, capsys):
    boast = {"score": 10, "verdicts": {"1": "right"}, "versions": {"3": 0}}
    files = {
        101: answer_file(" 0010 100"),
        102: answer_file("BEE", q1=STEP, q2="", q4="2 <b>") | {"shown": "other"},
        103: answer_file("103", q1=STEP, q2="a(1 - r) = b r", q3="7", q4="2") | boast,
    }
    hand_in(book, files)
    assert command(book, *GRADE, "--feedback", "pages") == 0
    rows = rows_of(book / "g.csv")
    marks = [[row[column] for column in ("score", "q1", "q2", "q3", "q4")] for row in rows.values()]
    assert marks == [
        list(row.split(",")) for row in ("10,3,4,2,1", "3.5,1.5,0,2,", "3.5,1.5,2,0,0")
    ]
    assert table((book / "up.csv").read_bytes())[0][-1] == "Homework 1 (7)"
    assert uploaded(book) == {"Ant": "20", "Cod": "7"}
    assert asked.count(STEP) == 1
    said = capsys.readouterr().out
    assert "q4, out of 1: Answer with a line number" in said and "typed: 2 <b>" in said
    assert "another version of hw-1" in rows[path_of(102)]["problem"]
    page = BeautifulSoup((book / "pages/hw-1-Bee-102-feedback.html").read_bytes(), "html.parser")
    assert [quote.text for quote in page("blockquote")][::2] == [STEP, "2 <b>"]
    assert page.code.text == "1/(1 + x^2)" and "2x" not in page.text and "a + b" not in page.text

    before, count = snapshot(book), len(asked)
    assert command(book, *GRADE, "--feedback", "pages") == 0
    assert (snapshot(book), len(asked)) == (before, count)
    assert command(book, *GRADE, "--only", "0103") == 0 and len(asked) == count + 4


def test_the_teacher_marks_what_the_checker_cannot(book, asked, capsys):
    hard = {"q1": Stop.TIME.value, "q2": Stop.DIED.value, "q3": ["1"], "q4": "3" * 10_001}
    files = {101: answer_file("ant", **hard), 102: answer_file("bee", q1="2x/(")}
    hand_in(book, files | {"bee_102_2_again.json": answer_file("bee", q4="2")})
    assert command(book, *GRADE) == 0 and uploaded(book) == {}
    assert (asked.count(hard["q1"]), asked.count(hard["q2"])) == (1, 2)
    row = rows_of(book / "g.csv")[path_of(101)]
    assert row["to_mark"] == "q1 q2 q3 q4" and not any(row[column] for column in hard)
    for cause in ("time limit", "crashed", "not stored as text", "10,000 characters"):
        assert cause in row["problem"]

    for cell, value, refusal in [("q1", "4", "from 0 to 3"), ("q2", "0", "was edited")]:
        kept = (book / "g.csv").read_bytes()
        type_in(book, {(path_of(102), cell): value})
        assert command(book, *GRADE) == 1 and refusal in capsys.readouterr().err
        (book / "g.csv").write_bytes(kept)
    type_in(book, {(path_of(101), column): "0,5" for column in hard} | {(path_of(102), "q1"): "3"})
    for _ in range(2):
        assert command(book, *GRADE) == 0 and uploaded(book) == {"Ant": "4", "Bee": "20"}

    hand_in(book, files | {102: answer_file("bee", q1="x")})
    assert command(book, *GRADE) == 1 and "has changed since" in capsys.readouterr().err
    assert command(book, *GRADE, "--overwrite") == 0 and uploaded(book)["Bee"] == "14"


def test_a_doubtful_id_waits_for_the_teacher(book, asked):
    ids = {101: "ant", 102: "ANT@uni.example", 103: "nobody", 104: "elk", 106: ""}
    files = {n: answer_file(typed) for n, typed in ids.items()}
    hand_in(book, files | {"mail/a.json": answer_file("gnu"), "mail/b.json": answer_file("who")})
    assert command(book, *GRADE) == 0 and uploaded(book) == {"Gnu": "20"}
    assert [row["problem"] for row in rows_of(book / "g.csv").values()] == [
        "its ID, ant, is also in the work of Bee (ID 102)",
        "its ID, ANT@uni.example, is that of Ant (ID 101), and is also in the work of Ant (ID 101)",
        "its ID, nobody, is not in the roster",
        "its ID, elk, is that of Elk (ID 105)",
        "it has no ID | q3 is for you to mark: the file has no ID, so the student's numbers are "
        "not known. Typed: " + files[106]["answers"]["3"],
        "",
        "unmatched: it fits no one student of the roster | its ID, who, is not in the roster",
    ]
    words = {101: "yes", 102: "No", 103: "yes"}
    type_in(book, {(path_of(n), "accept_id"): word for n, word in words.items()})
    assert command(book, *GRADE, "--overwrite") == 0
    assert uploaded(book) == {"Ant": "20", "Bee": "0", "Cod": "20", "Gnu": "20"}

    hand_in(book, files | {103: answer_file("hen")})
    assert command(book, *GRADE, "--overwrite") == 0 and set(uploaded(book)) == {"Ant", "Bee"}


def test_moodle_and_the_next_week(book, asked):
    (book / "r.csv").write_text(MOODLE)
    for week, answer in [("hw-1", "3"), ("hw-2", "2")]:
        files = {
            "Ada Ant_1_assignsubmission_file/a.json": answer_file("71", week, q4=answer),
            "Bo Bee_2_assignsubmission_file/a.json": answer_file("Bo", "hw-1"),
        }
        hand_in(book, files)
        assert command(book, *GRADE, "--lab", week) == 0
    assert list(uploaded(book, 5).values()) == ["9", "0"]
    assert "it is hw-1, and earns nothing for hw-2" in (book / "g.csv").read_text("utf-8")
    assert [row["score"] for row in rows_of(book / "g-hw-1.csv").values()] == ["10", "10"]


def test_each_file_gets_a_row_that_names_the_cause(book, asked):
    def changed(student, /, **keys):
        return json.dumps(answer_file(student) | keys).encode()

    released = REPOSITORY / "tests/released"
    files = {
        "hw-1 (1).json": (changed("a"), ""),
        "hw-1.json.txt": (b"\xef\xbb\xbf" + changed("b"), ""),
        "renamed.ipynb": (changed("c"), ""),
        "wide.json": (changed("d").decode().encode("utf-16"), ""),
        "number.json": (changed("7", student=7), ""),
        "released.json": ((released / "homework-1.json").read_bytes(), ""),
        "progress.json": ((released / "progress-1.json").read_bytes(), "progress file"),
        "hw-1.html": (b"<!DOCTYPE html><p>", "a web page"),
        "scan.pdf": (b"%PDF", "not an answer file"),
        "cut.json": (changed("e")[:90], "truncated"),
        "empty.json": (b"", "empty"),
        "list.json": (b"[1]", "it is JSON, but not"),
        "huge.json": (changed("f", more="x" * 5_000_000), "larger than 5 MB"),
        "newer.json": (changed("g", format=2), "upgrade simplexbook"),
        "types.json": (changed("h", answers=["3"]), '"answers" is not'),
        "other.json": (changed("i", homework="hw-9"), "no homework hw-9"),
        "keys.json": (changed("j", answers={"q1": "x"}), "does not have: q1"),
    }
    for name, (content, _) in files.items():
        save(book / "in" / name, content)
    assert command(book, "grade", "in", "--out", "g.csv") == 0
    rows = rows_of(book / "g.csv")
    for name, (_, cause) in files.items():
        assert cause in rows[name]["problem"] and rows[name]["score"] == ("0" if cause else "10")
    assert rows["released.json"]["student_id"] == "0012345"


def test_homework_needs_no_confinement_and_loads_nothing_of_the_labs(book):
    """The whole command, with a real marker."""
    save(book / "in/a.json", answer_file("a"))
    script = (
        "import sys; sys.modules['landlockpy'] = None\n"
        "from simplexbook.cli import main\n"
        "assert main(['grade', 'in', '--out', 'g.csv', '--jobs', '1']) == 0\n"
        "assert 'nbgrader' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], cwd=book, check=True, capture_output=True)
    assert rows_of(book / "g.csv")["a.json"]["score"] == "10"


def test_a_student_is_marked_against_the_numbers_that_were_posed(book, asked):
    cells = homework_cells()
    cells[8].source = POSED
    write_chapter(source := book / "course/homework/hw-1.ipynb", cells)
    rounds = Homework(source).questions[2].rounds
    shown = {s: rounds[version_of(s, "hw-1", "3")]["question"] for s in ("a", "b")}
    answer = f"1/{shown['a'].removeprefix('Take $a = ').removesuffix('$.')}"
    for student in shown:
        save(book / f"in/{student}.json", answer_file(student, q3=answer))
    assert command(book, "grade", "in", "--out", "g.csv") == 0
    assert [row["q3"] for row in rows_of(book / "g.csv").values()] == ["2", "0"]


def test_a_book_without_sources_is_told_what_helps(book, monkeypatch, capsys):
    shutil.rmtree(book / "course")
    assert command(book, "grade", ".", "--out", "g.csv") == 1
    assert "your own" in (said := capsys.readouterr().err) and "simplexbook init" not in said
    monkeypatch.setattr("simplexbook.course.labs.lab.own_book", lambda: Book(book))
    assert command(book, "grade", ".", "--out", "g.csv") == 1
    assert "repository" in (said := capsys.readouterr().err) and "simplexbook init" not in said


@pytest.mark.parametrize(
    ("place", "source", "cause"),
    [
        (0, "Homework 1", "first cell must start"),
        (2, "### Question 1: no marks", "cell 3 must start like"),
        (2, "### Question 1: a (3 marks)\n\n**Solution.** 4", "students see all of cell 3"),
        (3, "1 / 0", "cell 4 fails with ZeroDivisionError"),
        (3, 'Number("2", 1, figures=3)', 'numbered "1"'),
        (3, POSED.replace('"3"', '"1"').replace("30", "22"), "20 different versions, and has 19"),
        (3, POSED.replace('"3"', '"1"').replace("{a}", "a"), "versions, and has 1\\."),
    ],
)
def test_a_faulty_source_is_refused_with_its_cell(tmp_path, place, source, cause):
    cells = homework_cells()[:4]
    cells[place].source = source
    write_chapter(tmp_path / "hw.ipynb", cells)
    homework = Homework(tmp_path / "hw.ipynb")
    with pytest.raises(PublishError, match=cause):
        assert homework.title and homework.questions


def test_a_marker_is_stopped_by_the_time_that_it_has_worked():
    markers = answer_pool._Markers(seconds=0)
    with process_settings():
        process = answer_pool.Marker("marker", None, markers.cancelled)
        assert process.ask({"gc": [700]}, 0.01) == {"stop": Stop.TIME}
        process.close()


def test_labs_load_no_homework_and_solved_files_earn_full_marks(book, asked, monkeypatch):
    assert command(book, "labs", "private", "--solutions") == 0
    (book / "private/sums-solutions.ipynb").unlink()
    assert command(book, "grade", "private", "--out", "s.csv") == 0
    rows = {name: (row["score"], row["problem"]) for name, row in rows_of(book / "s.csv").items()}
    assert rows == {"hw-1-solutions.json": ("10", ""), "hw-2-solutions.json": ("10", "")}

    (book / "course/homework/hw-1.ipynb").write_text("broken")
    monkeypatch.setattr("simplexbook.course.grade.run_all", lambda *_: None)
    save(book / "in/a.ipynb", answered(book))
    assert command(book, "grade", "in", "--out", "g.csv") == 0
