"""The `simplexbook` command. Its imports wait until the extra is known to be there."""

import argparse
import atexit
import errno
import gc
import math
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields
from importlib.metadata import version
from pathlib import Path

from simplexbook._extras import extra_for
from simplexbook.publish.errors import PublishError, require_extra

DEFAULT_OUT = Path("_build")
DEFAULT_TIME_LIMIT = 60
INTERRUPTED = 130


def _build(args: argparse.Namespace) -> None:
    from simplexbook.publish.book import current_book

    if args.format == "html":
        from simplexbook.publish.site.build import build_site

        print(f"The book is at {build_site(current_book(), args.out) / 'index.html'}")
    elif args.format == "pdf":
        from simplexbook.publish.pdf import build_pdf

        print(f"The book is at {build_pdf(current_book(), args.out)}")
    elif args.format == "homework":
        from simplexbook.course.homework.page.build import build_homework

        print(f"The homework is at {build_homework(current_book(), args.out) / 'index.html'}")
    elif args.format == "labs":
        from simplexbook.course.labs.handouts import build_labs

        print(f"The handouts are in {build_labs(current_book(), args.out)}")
    else:
        from simplexbook.publish.slides import build_slides

        print(f"The slides are at {build_slides(current_book(), args.out) / 'index.html'}")


def _serve(args: argparse.Namespace) -> None:
    from simplexbook.publish.book import current_book
    from simplexbook.publish.site.serve import serve_book

    serve_book(current_book(), DEFAULT_OUT, args.port)


def _init(args: argparse.Namespace) -> None:
    from simplexbook.publish.book import give_id, own_book, start_book

    kept = start_book(args.folder) if args.empty else own_book().copy_to(args.folder)
    if not kept:
        give_id(args.folder)
    for path in kept:
        print(f"Kept {path}, which was already there")
    print(f"The book's sources are in {args.folder}. Run `simplexbook lab` or `serve` there.")


def _lab(args: argparse.Namespace) -> None:
    from simplexbook.publish.lab import editable_book, open_lab

    open_lab(editable_book(Path.cwd()), args.passed_on)


def _labs(args: argparse.Namespace) -> None:
    from simplexbook.course.labs.handouts import hand_out
    from simplexbook.publish.book import current_book

    hand_out(current_book(), args.folder, args.solutions)


def _grade(args: argparse.Namespace) -> None:
    from simplexbook.course.grade import Options, grade
    from simplexbook.publish.book import current_book

    grade(current_book(), Options(**{f.name: getattr(args, f.name) for f in fields(Options)}))


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a time limit: give seconds, above 0")


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a count: give a whole number, above 0")
    return int(text)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port: give a number from 0 to 65535")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="simplexbook",
        description="Build, read and edit From Bernoulli to the Simplex.",
        epilog="A command uses the book in the current folder if there is one, else its own.",
    )
    parser.add_argument("--version", action="version", version=version("simplexbook"))
    commands = parser.add_subparsers(
        title="commands", dest="command", metavar="COMMAND", required=True
    )

    build = commands.add_parser("build", help="write the site, or another format of the course")
    build.add_argument(
        "--format",
        choices=["html", "pdf", "slides", "labs", "homework"],
        default="html",
        help="what to write (html)",
    )
    build.add_argument(
        "--out", type=Path, default=DEFAULT_OUT, metavar="DIR", help="write DIR/FORMAT (_build)"
    )
    build.set_defaults(run=_build)

    serve = commands.add_parser("serve", help="serve the site on 127.0.0.1, and rebuild on save")
    serve.add_argument(
        "--port", type=_port, default=8000, metavar="N", help="the port to try first (8000)"
    )
    serve.set_defaults(run=_serve)

    init = commands.add_parser("init", help="copy the book's sources out, overwriting nothing")
    init.add_argument("folder", type=Path, metavar="DIR", help="the folder to copy them into")
    init.add_argument(
        "--empty", action="store_true", help="start a book of your own, with one sample chapter"
    )
    init.set_defaults(run=_init)

    lab = commands.add_parser(
        "lab",
        help="open the chapters in JupyterLab",
        epilog="Other options, such as --no-browser or --port N, go to JupyterLab.",
    )
    lab.set_defaults(run=_lab)

    labs = commands.add_parser(
        "labs", help="write the students' lab notebooks, overwriting nothing"
    )
    labs.add_argument("folder", type=Path, metavar="DIR", help="the folder to write them into")
    labs.add_argument(
        "--solutions",
        action="store_true",
        help="write the solved labs, with their hidden checks, and a solved file for each homework",
    )
    labs.set_defaults(run=_labs)
    _add_grade(commands)
    return parser


def _add_grade(commands: argparse._SubParsersAction) -> None:
    grade = commands.add_parser(
        "grade",
        help="grade a folder or a ZIP of notebooks or answer files, and fill a gradebook",
        epilog="Homework is marked on any system. A lab's code is confined: it cannot read "
        "your files or reach the network. That needs Linux. On another system, use a container, "
        "as course/labs.md describes.",
    )
    grade.add_argument(
        "source", type=Path, metavar="DIR", help="a folder, Canvas's or Moodle's ZIP, or one file"
    )
    grade.add_argument(
        "--out", type=Path, required=True, metavar="FILE.csv", help="the grade file to write"
    )
    grade.add_argument(
        "--lab", metavar="NAME", help="grade only this lab or homework, and flag any other"
    )
    for option, metavar, words in [
        ("--roster", "FILE.csv", "Canvas's exported gradebook, or Moodle's grading worksheet"),
        ("--gradebook", "FILE.csv", "the file to write for the platform to import"),
        ("--feedback", "DIR", "write a page for each student into this folder"),
    ]:
        grade.add_argument(option, type=Path, metavar=metavar, help=words)
    grade.add_argument("--column", metavar="NAME", help="the roster's column for the marks")
    grade.add_argument(
        "--only", metavar="WHO", help="regrade the student with this name, id or file, and no other"
    )
    grade.add_argument(
        "--overwrite", action="store_true", help="grade afresh, and replace files that were edited"
    )
    grade.add_argument(
        "--jobs", type=_count, metavar="N", help="files to grade at once (one for each core)"
    )
    grade.add_argument(
        "--time-limit",
        type=_seconds,
        default=DEFAULT_TIME_LIMIT,
        metavar="SECONDS",
        help=f"stop a cell, or the marking of an answer, after this long ({DEFAULT_TIME_LIMIT})",
    )
    grade.add_argument(
        "--unconfined",
        action="store_true",
        help="run the students' code with your own rights, where it cannot be confined",
    )
    grade.set_defaults(run=_grade)


def _in_words(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        place = f" for {error.filename2 or error.filename}" if error.filename else ""
        return f"the disk has no room{place}. Free some space, and run the command again."
    return str(error)


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    args, unknown = parser.parse_known_args(argv)
    if unknown and args.run is not _lab:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    if args.run is _grade and bool(args.roster) != bool(args.gradebook):
        parser.error("--roster and --gradebook go together: one to read, and one to import")
    if args.run is _grade and args.column and not args.roster:
        parser.error("--column needs --roster and --gradebook")
    args.passed_on = unknown
    # Imports and pages make objects by the million, and little garbage. By default Python would
    # search them again and again, and once more as it exits.
    gc.set_threshold(50_000, 20)
    atexit.register(gc.freeze)
    try:
        require_extra(extra_for(args.command, vars(args).get("format")))
        args.run(args)
    except (PublishError, OSError) as error:
        print(f"simplexbook: {_in_words(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("simplexbook: interrupted. The same command carries on from here.", file=sys.stderr)
        return INTERRUPTED
    return 0
