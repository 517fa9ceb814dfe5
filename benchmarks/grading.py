"""The time to grade a class on two cores, against an earlier commit's grader. Linux only.

python benchmarks/grading.py                   20 students, spread over the five labs
python benchmarks/grading.py --students 120    a whole class
python benchmarks/grading.py --homework        300 answer files for each set, or for those named

Each grader gets its own handouts, filled in alike. One student in three is right throughout. The
others have one answer wrong, or one missing. No two notebooks are the same, so every one is run.

An answer file is made from the solutions. A working keeps some of their lines, with the terms in a
random order and perhaps a factor that is still to be cancelled. One answer in three has a slip.
"""

import argparse
import csv
import io
import os
import platform
import random
import re
import resource
import subprocess
import sys
import tarfile
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import nbformat

from simplexbook.course.homework.answer_file import solved
from simplexbook.course.homework.source import homeworks_of
from simplexbook.publish.book import Book

ROOT = Path(__file__).resolve().parents[1]
LABS, CORES = 5, 2


def simplexbook(project, *words):
    subprocess.run(
        [sys.executable, "-m", "simplexbook", *words],
        cwd=project,
        env={**os.environ, "PYTHONPATH": str(project / "src"), "OMP_NUM_THREADS": "1"},
        stdout=subprocess.DEVNULL,
        check=True,
    )


def checked_out(commit, folder):
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder


def work_of(student, handouts):
    lab = f"lab-{student % LABS + 1}"
    notebook = nbformat.read(handouts / f"{lab}.ipynb", 4)
    solved = nbformat.read(handouts / f"{lab}-solutions.ipynb", 4)
    answers = [
        (cell, model.source)
        for cell, model in zip(notebook.cells, solved.cells, strict=True)
        if "# BEGIN SOLUTION" in model.source
    ]
    hard, _ = answers[student // 3 % len(answers)]
    stub = hard.source
    for cell, solution in answers:
        cell.source = f"# Student {student}\n{solution}"
    if student % 3 == 1:
        name = re.search(r"def (\w+)", stub)[1]
        hard.source += f"\nright = {name}\n{name} = lambda *x: 0.9 * right(*x)"
    elif student % 3 == 2:
        hard.source = f"# Student {student}\n{stub}"
    return notebook


def seconds_to_grade(project, students, scratch):
    """The whole command, after a run on one notebook has filled Python's and Numba's caches."""
    handouts, inbox, grades = scratch / "handouts", scratch / "inbox", scratch / "grades.csv"
    simplexbook(project, "labs", handouts)
    simplexbook(project, "labs", handouts, "--solutions")
    inbox.mkdir()
    nbformat.write(work_of(0, handouts), inbox / "0.ipynb")
    simplexbook(project, "grade", inbox, "--out", scratch / "warm-up.csv")
    for student in range(students):
        nbformat.write(work_of(student, handouts), inbox / f"{student}.ipynb")
    start = time.perf_counter()
    simplexbook(project, "grade", inbox, "--out", grades)
    seconds = time.perf_counter() - start
    check_marks(grades, students)
    return seconds


def check_marks(grades, students):
    with grades.open(encoding="utf-8-sig", newline="") as file:
        scores = {row["submission"]: float(row["score"]) for row in csv.DictReader(file)}
    for student in range(students):
        score = scores[f"{student}.ipynb"]
        if not (16 <= score < 20 if student % 3 else score == 20):
            sys.exit(f"Student {student} was given {score:g}, so the time means nothing.")


def pieces(text, separators):
    """Cut `text` before each of the `separators` that lies outside all brackets."""
    depth, starts = 0, [0]
    for place, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if place and not depth and text.startswith(separators, place):
            starts.append(place)
    return [text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def rewritten(line, rng):
    """The line, with its last side in an equal form. Bars and commas are left alone."""
    lead, side = re.fullmatch(r"(.*[=≤≥<>] |)(.*)", line.strip()).groups()
    if re.search(r"[|‖,#Σ∑]|sum| or ", side):
        return line
    first, *rest = pieces(side, (" + ", " - "))
    terms = [f" - {first[1:]}" if first.startswith("-") else f" + {first}", *rest]
    side = "".join(rng.sample(terms, len(terms))).strip().removeprefix("+ ")
    factor = rng.randint(2, 40)
    return lead + rng.choice(
        [side, f"({factor} ({side}))/{factor}", f"-(-({side}))"][: 2 + bool(rest)]
    )


def slipped(line, rng):
    lead, side = re.fullmatch(r"(.*[=≤≥<>] |)(.*)", line.strip()).groups()
    signs = [match.start() for match in re.finditer(r"(?<= )[-+](?= )", side)]
    if signs and rng.random() < 0.6:
        at = rng.choice(signs)
        return f"{lead}{side[:at]}{'+-'[side[at] == '+']}{side[at + 1 :]}"
    return lead + rng.choice(["2 ({})", "-({})", "({})/2"]).format(side)


def answer_to(question, right, rng):
    has_slipped = rng.random() < 1 / 3
    if question.rounds:
        factor = rng.uniform(0.3, 3) if has_slipped else 1
        return ", ".join(f"{float(value) * factor:.11g}" for value in right.split(","))
    if right.isdecimal():
        return str(rng.randint(2, 3)) if has_slipped else right
    *working, last = filter(str.strip, right.splitlines())
    lines = [rewritten(line, rng) for line in working if rng.random() < 0.75]
    lines.append(rewritten(last, rng))
    if has_slipped:
        at = rng.randrange(len(lines))
        lines[at] = slipped(lines[at], rng)
    return "\n".join(lines)


def processor_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def time_homework(homework, students, scratch):
    """A row of the table. Only workings are counted as different, since numbers cost little."""
    rng, workings = random.Random(homework.name), []
    for student in range(students):
        file = solved(homework, f"s{student}")
        answers = {q.name: answer_to(q, file.answers[q.name], rng) for q in homework.questions}
        workings += [answers[q.name] for q in homework.questions if "solution" in q.exercise.data]
        (scratch / f"{student}.json").write_bytes(replace(file, answers=answers).as_bytes())
    start, used = time.perf_counter(), processor_seconds()
    simplexbook(ROOT, "grade", scratch, "--out", scratch / "g.csv", "--feedback", scratch / "pages")
    seconds, used = time.perf_counter() - start, processor_seconds() - used
    with (scratch / "g.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    mean = sum(float(row["score"]) for row in rows) / students
    waiting = sum(len(row["to_mark"].split()) for row in rows)
    different = f"{len(set(workings))} of {len(workings)}"
    return (
        f"| {homework.name} | {seconds:.0f} | {used:.0f} | {different} | {mean:.1f} | {waiting} |"
    )


def time_homeworks(names, students):
    print("| Set | Seconds | CPU seconds | Different workings | Mean mark | Left to the teacher |")
    print("|---|---|---|---|---|---|", flush=True)
    for homework in homeworks_of(Book(ROOT)):
        if homework.name in names or not names:
            with tempfile.TemporaryDirectory() as scratch:
                print(time_homework(homework, students, Path(scratch)), flush=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--students", type=int, help="20 for the labs, and 300 for homework")
    parser.add_argument("--homework", nargs="*", metavar="NAME")
    parser.add_argument("--against", default="5c7ea31", help="the last release that ran unconfined")
    options = parser.parse_args()
    is_homework, commit = options.homework is not None, options.against
    students = options.students or (300 if is_homework else 20)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    cores = len(os.sched_getaffinity(0))
    print(f"Python {platform.python_version()}, {cores} cores, {students} students\n")
    if is_homework:
        time_homeworks(options.homework, students)
        return
    print("| Grader | Seconds | For each student | Ratio |\n|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        first = None
        projects = {commit: checked_out(commit, Path(scratch, "release")), "today's": ROOT}
        for name, project in projects.items():
            seconds = seconds_to_grade(project, students, Path(tempfile.mkdtemp(dir=scratch)))
            first = first or seconds
            row = f"{name} | {seconds:.1f} | {seconds / students:.1f} | {seconds / first:.2f}"
            print(f"| {row} |", flush=True)


if __name__ == "__main__":
    main()
