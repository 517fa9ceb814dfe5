"""Each command and each import, in a new process, on copies of the book in a temporary folder.

A command runs once, with all the cores. first_page.py adds the installing, saving.py times a
rebuild under `serve`, and grading.py a whole class against an earlier grader.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import nbformat
import psutil
from first_page import cpu_seconds
from grading import ROOT, answer_to, work_of

from cases.report import print_waits
from cases.trial import SMALL, TENFOLD, USUAL, Case, Result
from simplexbook.course.homework.answer_file import solved
from simplexbook.course.homework.source import homeworks_of
from simplexbook.publish.book import Book

MODULES = "algebra datasets exercises marking models plots widgets"
FIRST_CALL = "import simplexbook; simplexbook.softmax([0, 1])"
# Python keeps its bytecode, as it does under run.py.
SETTINGS = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}
NOTEBOOKS, ANSWER_FILES = 5, 30


@dataclass
class Command:
    """Python with these `words`. A server is stopped when it has printed `until`."""

    folder: Path
    words: list[str]
    until: str | None = None
    is_repeatable: bool = False

    def measure(self, rounds, with_memory):
        results = [self.run() for _ in range(rounds if self.is_repeatable else 1)]
        return min(results, key=lambda result: result.seconds)

    def run(self):
        used, start, peak, seen = cpu_seconds(), time.perf_counter(), 0, {}
        with tempfile.TemporaryDirectory() as scratch:
            log = Path(scratch, "log")
            with log.open("w") as file, self.started(file, scratch) as process:
                while process.poll() is None and not self.is_ready(log):
                    with suppress(psutil.Error):
                        tree = family(process.pid)
                        seen |= {each.pid: sum(each.cpu_times()[:2]) for each in tree}
                        peak = max(peak, sum(each.memory_info().rss for each in tree))
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(0.1)
                wait = time.perf_counter() - start
                process.terminate()
            if not (self.is_ready(log) if self.until else process.returncode == 0):
                sys.exit(f"{' '.join(self.words)} failed:\n{log.read_text('utf-8')[-2000:]}")
        # The system's count leaves out a process that its parent did not wait for.
        return Result(max(cpu_seconds() - used, sum(seen.values())), peak_bytes=peak, waits=[wait])

    def started(self, log, scratch):
        settings = SETTINGS | {"JUPYTER_RUNTIME_DIR": scratch}
        streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        command = [sys.executable, *self.words]
        return subprocess.Popen(command, cwd=self.folder, env=os.environ | settings, **streams)

    def is_ready(self, log):
        return self.until and self.until.encode() in log.read_bytes()


def family(pid):
    process = psutil.Process(pid)
    return [process, *process.children(recursive=True)]


def simplexbook(folder, words, until=None):
    return Command(folder, ["-m", "simplexbook", *words.split()], until)


def run(folder, words):
    simplexbook(folder, words).run()


def in_book(scratch, size, words, until=None):
    """In a book of one chapter if `size` is small, and else the whole. Servers get their own."""
    name = f"{size}-{'served' if until else 'built'}"
    if not (scratch / name).exists():
        run(scratch, f"init {name}" + " --empty" * (size == SMALL))
    return simplexbook(scratch / name, words, until)


def rebuilding(scratch, size):
    command = in_book(scratch, size, "build")
    if not (command.folder / "_build" / "html").exists():
        run(command.folder, "build")
    return command


def notebooks(scratch, students):
    inbox = Path(tempfile.mkdtemp(dir=scratch))
    run(scratch, "labs handouts")
    run(scratch, "labs handouts --solutions")
    for student in range(students):
        nbformat.write(work_of(student, scratch / "handouts"), inbox / f"{student}.ipynb")
    return simplexbook(inbox, "grade . --out grades.csv --feedback pages")


def answer_files(scratch, students, seed):
    inbox, rng = Path(tempfile.mkdtemp(dir=scratch)), random.Random(seed)
    homework = rng.choice(homeworks_of(Book(ROOT)))
    for student in range(students):
        file = solved(homework, f"s{student}")
        answers = {q.name: answer_to(q, file.answers[q.name], rng) for q in homework.questions}
        (inbox / f"{student}.json").write_bytes(replace(file, answers=answers).as_bytes())
    return simplexbook(inbox, "grade . --out grades.csv --feedback pages")


def commands(scratch, seed):
    """Each command, its way and size, and what prepares it."""
    for words in ["--help", "init copy", "init new --empty", "labs a", "labs b --solutions"]:
        name = " ".join(word for n, word in enumerate(words.split()) if n != 1)
        yield name, "", SMALL, partial(simplexbook, scratch, words)
    lab = "lab --no-browser --allow-root --ip=127.0.0.1 --port=0"
    yield "lab", "until it listens", SMALL, partial(in_book, scratch, SMALL, lab, "is running at")
    for size, book in [(SMALL, "one chapter"), (USUAL, "the book")]:
        serving = partial(in_book, scratch, size, "serve --port=0", "The book is at")
        yield "serve", f"{book}, until it listens", size, serving
        yield "build --format html", book, size, partial(in_book, scratch, size, "build")
        yield "build", f"{book}, with no change", size, partial(rebuilding, scratch, size)
    for kind in ["labs", "homework", "slides", "pdf"]:
        words = f"build --format {kind}"
        yield words, "the book", USUAL, partial(in_book, scratch, USUAL, words)
    for size, scale in [(USUAL, 1), (TENFOLD, 10)]:
        some, many = scale * NOTEBOOKS, scale * ANSWER_FILES
        yield "grade", f"{some} notebooks", size, partial(notebooks, scratch, some)
        yield "grade", f"{many} answer files", size, partial(answer_files, scratch, many, seed)


def cases(seed):
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for code in [FIRST_CALL, *(f"import simplexbook.{name}" for name in MODULES.split())]:
            yield Case(
                code, "", "", SMALL, partial(Command, scratch, ["-c", code], is_repeatable=True)
            )
        for words, way, size, prepare in commands(scratch, seed):
            yield Case(f"$ simplexbook {words}", way, "", size, prepare)


def report(results):
    print_waits("Each in a new process:", results)
