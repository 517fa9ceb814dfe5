import json
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from threading import Timer
from urllib.request import ProxyHandler, build_opener

import pytest
from books import COMMAND, REPOSITORY, fails_in_words, run, snapshot, text, write_book

from simplexbook.cli import main
from simplexbook.publish.book import Book
from simplexbook.publish.lab import WORKING_COPY, editable_book
from simplexbook.publish.site.serve import open_server

CHAPTER = "chapters/03-softmax.ipynb"


@contextmanager
def started(*words, cwd, until):
    """Start a server, and give the match as soon as it prints something like `until`."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*COMMAND, *words], cwd=cwd, **pipes) as server:
        watchdog = Timer(600, server.terminate)
        watchdog.start()
        try:
            said = ""
            while not (match := re.search(until, said)):
                said += server.stdout.readline() or pytest.fail(said)
            yield match
        finally:
            watchdog.cancel()
            server.terminate()


def wait_for_port(port):
    """JupyterLab prints its address a moment before it listens."""
    for _ in range(600):
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.1)


def fetch(address):
    with build_opener(ProxyHandler({})).open(address) as response:
        return response.read().decode()


def test_serve_builds_and_steps_around_a_busy_port(tmp_path):
    write_book(tmp_path, a=[text("# Aardvark")])
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = str(busy.getsockname()[1])
        pattern = r"http://127\.0\.0\.1:(\d+)/"
        with started("serve", "--port", port, cwd=tmp_path, until=pattern) as address:
            assert address[1] != port
            assert "url=chapters/a.html" in fetch(address[0])
            assert "Aardvark" in fetch(address[0] + "chapters/a.html")


def test_a_busy_port_always_leads_to_the_same_other_one(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port, taken = busy.getsockname()[1], set()
        for _ in range(3):
            with open_server(tmp_path, port) as server:
                taken.add(server.server_port)
    assert len(taken) == 1


def test_init_restores_what_is_missing_and_overwrites_nothing(tmp_path, capsys):
    folder = tmp_path / "my course"
    assert main(["init", str(folder)]) == 0
    assert (folder / CHAPTER).read_bytes() == (REPOSITORY / CHAPTER).read_bytes()
    (folder / CHAPTER).write_text("my edits")
    edited = snapshot(folder)
    (folder / "_toc.yml").unlink()
    assert main(["init", str(folder)]) == 0
    assert snapshot(folder) == edited
    assert f"Kept {folder / CHAPTER}" in capsys.readouterr().out
    assert main(["init", str(tmp_path / "another")]) == 0
    assert Book(folder).setting("id") != Book(tmp_path / "another").setting("id")


def test_init_onto_a_file_fails_in_words(tmp_path, capsys):
    (tmp_path / "taken").write_text("mine")
    assert main(["init", str(tmp_path / "taken")]) == 1
    assert "taken" in capsys.readouterr().err


def test_lab_uses_the_book_in_the_folder(tmp_path):
    write_book(tmp_path, a=[text("# A")])
    before = snapshot(tmp_path)
    assert editable_book(tmp_path).root == tmp_path
    assert snapshot(tmp_path) == before


def test_lab_without_a_book_opens_a_copy_and_keeps_its_edits(tmp_path, monkeypatch):
    for setting in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(setting, str(tmp_path / "jupyter"))
    edited = tmp_path / "my notes" / WORKING_COPY / CHAPTER
    edited.parent.mkdir(parents=True)
    edited.write_text("my edits")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    words = ["lab", "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    pattern = r"(http://127\.0\.0\.1:(\d+))/lab/tree/chapters/00-welcome\.ipynb(\?token=\w+)"
    with started(*words, cwd=tmp_path / "my notes", until=pattern) as address:
        wait_for_port(int(address[2]))
        listing = json.loads(fetch(f"{address[1]}/api/contents/chapters{address[3]}"))
    sizes = {entry["path"]: entry["size"] for entry in listing["content"]}
    assert "chapters/00-welcome.ipynb" in sizes
    assert sizes[CHAPTER] == len("my edits")


@pytest.mark.parametrize("words", [["build"], ["serve"], ["init", "here"], ["lab"]])
def test_a_missing_extra_is_named(words, tmp_path):
    script = (
        "import sys; sys.modules.update(jupyter_book=None, nbformat=None, yaml=None);"
        "from simplexbook.cli import main; sys.exit(main())"
    )
    message = fails_in_words(run(sys.executable, "-c", script, *words, cwd=tmp_path))
    assert 'pip install ".[book]"' in message


@pytest.mark.parametrize(
    "words", [[], ["serve", "--port", "70000"], ["serve", "--port=-1"], ["build", "--typo"]]
)
def test_bad_usage_is_refused(words):
    with pytest.raises(SystemExit, match="2"):
        main(words)
