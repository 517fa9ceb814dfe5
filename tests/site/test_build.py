import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from books import (
    COMMAND,
    code,
    fails_in_words,
    run,
    simplexbook,
    snapshot,
    succeeds,
    text,
    write_book,
    write_chapter,
)

from simplexbook.cli import main
from simplexbook.publish import output
from simplexbook.publish.book import Book
from simplexbook.publish.errors import PublishError
from simplexbook.publish.notebooks import execute
from simplexbook.publish.site.build import build_site


def counted(name, title="Title", printed="6 * 7"):
    """A chapter that logs each run in the book's root."""
    log = f'with open("../runs", "a") as log:\n    log.write("{name} ")'
    return [text(f"# {title}"), code(log), code(f"print('answer', {printed})")]


def page(root, name):
    return (root / "_build/html/chapters" / f"{name}.html").read_text(encoding="utf-8")


def in_a_thread(function, *arguments):
    """Playwright keeps an event loop running in the main thread, and a build needs its own."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(function, *arguments).result()


@pytest.fixture
def root(tmp_path):
    return tmp_path / "a reader's book [1] é"


def test_a_rebuild_runs_only_what_changed(root):
    write_book(root, a=counted("a"), b=counted("b"))
    sources = snapshot(root / "chapters")
    succeeds(simplexbook("build", cwd=root))
    assert "answer 42" in page(root, "b")
    assert snapshot(root / "chapters") == sources

    assert "Typesetting" not in succeeds(simplexbook("build", cwd=root)).stdout
    whole = page(root, "b")
    (root / "_build/html/chapters/b.html").write_text("half a pa")
    succeeds(simplexbook("build", cwd=root))
    assert page(root, "b") == whole

    write_chapter(root / "chapters/a.ipynb", counted("a", title="Reworded"))
    write_chapter(root / "chapters/b.ipynb", counted("b", printed="6 * 8"))
    succeeds(simplexbook("build", cwd=root))
    assert sorted((root / "runs").read_text().split()) == ["a", "b", "b"]
    assert "Reworded" in page(root, "a")
    assert "answer 42" in page(root, "a")
    assert "answer 48" in page(root, "b")


def test_a_failing_cell_is_named_and_the_last_site_stays(root):
    write_book(root, a=counted("a"))
    succeeds(simplexbook("build", cwd=root))
    before = snapshot(root / "_build/html")
    write_book(root, a=counted("a"), b=[text("# B"), code("x = 0"), code("1 / x")])
    message = fails_in_words(simplexbook("build", cwd=root))
    assert "b.ipynb, cell 3 failed with ZeroDivisionError" in message
    assert "1 / x" in message
    assert "\x1b" not in message
    assert snapshot(root / "_build/html") == before


def test_a_dead_kernel_is_named(root):
    write_book(root, a=[text("# A"), code("import os\nos._exit(3)")])
    assert "a.ipynb, cell 2 ended the kernel" in fails_in_words(simplexbook("build", cwd=root))


def test_the_users_own_jupyter_settings_play_no_part(root, tmp_path):
    stray = tmp_path / "jupyter/kernels/python3"
    stray.mkdir(parents=True)
    kernel = {"argv": ["no-such-python"], "display_name": "stray", "language": "python"}
    (stray / "kernel.json").write_text(json.dumps(kernel))
    startup = tmp_path / "ipython/profile_default/startup"
    startup.mkdir(parents=True)
    (startup / "mine.py").write_text("mine = 1")
    check = f"import sys\nassert sys.prefix == {sys.prefix!r} and 'mine' not in dir()"
    write_book(root, a=[text("# A"), code(check)])
    env = {"JUPYTER_PATH": str(tmp_path / "jupyter"), "IPYTHONDIR": str(tmp_path / "ipython")}
    succeeds(simplexbook("build", "--out", "else where", cwd=root, env=env))
    assert (root / "else where/html/index.html").is_file()


def test_an_interrupted_build_carries_on(root):
    wait = "import os, time\nwhile not os.path.exists('../go'):\n    time.sleep(0.05)"
    write_book(root, a=counted("a"), b=[text("# B"), code(wait)])
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "build"], cwd=root, **pipes) as build:
        said = b""
        while b"[1/2]" not in said:
            said += build.stdout.read(1) or pytest.fail(build.stderr.read().decode())
        build.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
        assert b"Traceback" not in build.stderr.read()
    assert build.returncode != 0
    (root / "go").touch()
    (root / "_build/html/.html-new").mkdir(parents=True)
    succeeds(simplexbook("build", cwd=root))
    assert (root / "runs").read_text() == "a "


def test_chapters_run_side_by_side_and_a_failure_stops_the_others(root, monkeypatch):
    wait = "import os, time\nwhile not os.path.exists('../go'):\n    time.sleep(0.05)"
    forever = "open('../go', 'w').close()\nwhile True:\n    __import__('time').sleep(1)"
    write_book(root, a=[text("# A"), code(forever)], b=[text("# B"), code(wait), code("1 / 0")])
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    with pytest.raises(PublishError, match=r"^b.ipynb, cell 3 failed with ZeroDivisionError"):
        in_a_thread(build_site, Book(root), root / "_build")


def test_a_second_build_waits_for_the_first(root):
    write_book(root, a=[text("# Aardvark")])
    with output.one_build_at_a_time(root / "_build"):
        second = subprocess.Popen([*COMMAND, "build"], cwd=root, stdout=subprocess.PIPE, text=True)
        assert second.stdout.readline().startswith("Waiting for another build")
        assert not (root / "_build/html").exists()
    second.communicate()
    assert second.returncode == 0
    assert "Aardvark" in page(root, "a")


def test_a_kernel_slow_to_start_gets_one_line(root, monkeypatch, capsys):
    monkeypatch.chdir(write_book(root, a=[text("# A"), code("1")]))
    monkeypatch.setattr(execute, "SECONDS_TO_START", 0)
    (root / "sitecustomize.py").write_text("import time; time.sleep(600)")
    monkeypatch.setenv("PYTHONPATH", str(root))
    assert in_a_thread(main, ["build"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("simplexbook: the kernel for a.ipynb did not start")


@pytest.mark.parametrize("full", [".html-new", "html/_static"], ids=["out", "temporary"])
def test_a_full_disk_gets_one_line_and_leaves_nothing_behind(root, full):
    write_book(root, a=[text("# A")])
    script = f"""
import errno, os, shutil, sys
from pathlib import Path
from simplexbook.cli import main

def copyfile(source, target, *, copy=shutil.copyfile, **options):
    if {full!r} in Path(target).as_posix():
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(target))
    return copy(source, target, **options)

shutil.copyfile = copyfile
sys.exit(main(["build"]))
"""
    (line,) = fails_in_words(run(sys.executable, "-c", script, cwd=root)).splitlines()
    assert "the disk has no room" in line
    assert {path.name for path in (root / "_build").iterdir()} == {".outputs"}


def test_the_site_cannot_go_among_the_chapters(root):
    write_book(root, a=[text("# A")])
    with pytest.raises(PublishError, match="holds the book's sources"):
        build_site(Book(root), root / "chapters/out")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("chapters/a.ipynb", '{"cells": [', "a.ipynb is not a valid notebook"),
        ("chapters/a.ipynb", "[]", "a.ipynb is not a valid notebook"),
        ("chapters/a.ipynb", '{"nbformat": 4}', "a.ipynb is not a valid notebook"),
        ("_toc.yml", "root: [", "_toc.yml cannot be read"),
        ("_toc.yml", "", "_toc.yml cannot be read"),
        ("_toc.yml", "root: chapters/gone", "lists chapters/gone, but"),
        ("_toc.yml", "root: ../elsewhere", "outside the book's folder"),
        ("_config.yml", "title: [", "_config.yml cannot be read"),
        ("_config.yml", "", "_config.yml cannot be read"),
        ("_config.yml", "title: 2026-13-01", "_config.yml cannot be read: month"),
        ("_toc.yml", "root: chapters/a  # Données", "_toc.yml cannot be read: 'utf-8'"),
    ],
)
def test_a_damaged_source_is_named(root, name, content, message):
    write_book(root, a=[text("# A")])
    (root / name).write_text(content, encoding="latin-1")
    with pytest.raises(PublishError, match=message):
        build_site(Book(root), root / "_build")
