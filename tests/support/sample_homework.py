"""A homework with one question of each kind, out of 10, and answer files for it."""

from books import code, text, write_chapter
from sample_lab import write_sample_book

from simplexbook.course.homework.versions import version_of

NUMBER = """\
rounds = [(f"Take $a = {a}$.", 1 / a, []) for a in range(4, 26)]
Number("3", 1 / 3, figures=3, fresh=rounds)"""
POSED = """\
def pose(a):
    return f"Take $a = {a}$.", 1 / a, []

Number("3", figures=3, pose=pose, vary={"a": range(3, 30)})"""


def homework_cells(week=1):
    return [
        text(f"# Homework {week}: small slopes\n\nAnswer all four."),
        code("from simplexbook.exercises import Algebra, Number, Solve, WrongLine"),
        text("### Question 1: a slope (3 marks)\n\nDifferentiate $\\log(1 + x^2)$."),
        code('Algebra("1", "d/dx log(1 + x^2)", solution="2x/(1 + x^2)")'),
        text("The chain rule gives it."),
        text("### Question 2: a root (4 marks)\n\nSolve $a/r = b/(1 - r)$ for $r$."),
        code('Solve("2", "a/r = b/(1 - r)", "r", "a, b > 0", solution="r = a/(a + b)")'),
        text("### Question 3: a reciprocal (2 marks)\n\nFind $1/a$, where $a = 3$ by default."),
        code(NUMBER),
        text("### Question 4: a slip (1 mark)\n\nWhich line is wrong?"),
        code('WrongLine("4", ["2t - 4 = t", "t - 4 = 0", "t = -4"], why="The sign changes.")'),
    ]


def write_homework_book(root):
    for week in (1, 2):
        write_chapter(root / "course" / "homework" / f"hw-{week}.ipynb", homework_cells(week))
    return write_sample_book(root)


def answer_file(student, homework="hw-1", **changed):
    """A file that is right throughout, apart from the answers in `changed`, such as `q1="x"`."""
    answers = {
        "1": "2x/(x^2 + 1)",
        "2": "r = a/(b + a)",
        "3": f"1/{3 + version_of(student, homework, '3')}",
        "4": "3",
    }
    answers |= {column[1:]: answer for column, answer in changed.items()}
    about = {"kind": "simplexbook homework", "format": 1, "homework": homework}
    return about | {"student": student, "answers": answers}
