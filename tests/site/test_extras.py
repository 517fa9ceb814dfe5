"""Each extra does its job with only the packages that it declares.

Each extra holds the one before it, so one environment serves them all and keeps its bytecode.
uv's `--exact` removes whatever the extra does not ask for. The pins only choose the versions.
"""

import ast
import csv
import json
import runpy
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
import venv
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest
from books import REPOSITORY, code, fails_in_words, run, succeeds, text, write_book
from IPython.core.inputtransformer2 import TransformerManager

PINS = runpy.run_path(str(REPOSITORY / "run.py"))["pins_for"]("course")
FIT = """
from simplexbook.models import LogisticClassifier
print(*LogisticClassifier().fit([[0], [1], [8], [9]], list("aabb")).predict([[0], [9]]))
"""
READ_TABLE = """
from simplexbook.datasets import read_table
X, y = read_table("table.csv", "kind")
print(X["size"].sum(), *y)
"""


def lend_bytecode(packages):
    """Copy what this environment has compiled. Python uses a file only if its source matches."""
    ours = Path(sysconfig.get_path("purelib"))
    for source in packages.rglob("*.py"):
        compiled = Path(cache_from_source(ours / source.relative_to(packages)))
        if compiled.exists() and not (copy := Path(cache_from_source(source))).exists():
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(compiled, copy)


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    """A function that leaves just one extra installed, and returns the environment's Python."""
    folder = tmp_path_factory.mktemp("extras")
    build = ["-m", "build", "--wheel", "--no-isolation", "-o", folder]
    succeeds(run(sys.executable, *build, cwd=REPOSITORY))
    (wheel,) = folder.glob("*.whl")
    (folder / "pins.txt").write_text("\n".join(PINS))
    venv.create(folder / "env", symlinks=True)
    python = folder / "env/bin/python"

    def only(extra):
        options = ["--python", python, "--exact", "--constraints=pins.txt", f"{wheel}[{extra}]"]
        succeeds(run(sys.executable, "-m", "simplexbook._uv", *options, cwd=folder))
        lend_bytecode(next(folder.glob("env/lib/*/site-packages")))
        return python

    return only


@pytest.fixture(autouse=True)
def nothing_from_outside(monkeypatch, tmp_path):
    for name in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE"):
        monkeypatch.delenv(name, raising=False)
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "jupyter"))


def lacks(python, module):
    script = f"from importlib.util import find_spec; print(find_spec({module!r}))"
    return succeeds(run(python, "-c", script, cwd=python.parent)).stdout == "None\n"


def imports_of_the_chapters():
    """Those at the top level of a cell. One inside `try` or `if` may be optional."""
    notebooks = [nbformat.read(path, 4) for path in REPOSITORY.glob("chapters/*.ipynb")]
    cells = [cell.source for each in notebooks for cell in each.cells if cell.cell_type == "code"]
    trees = [ast.parse(TransformerManager().transform_cell(cell)) for cell in cells]
    nodes = [node for tree in trees for node in tree.body]
    return sorted({ast.unparse(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)})


def test_the_package_alone_fits_a_model_and_names_a_missing_extra(install, tmp_path):
    python = install("")
    assert lacks(python, "pandas")
    assert succeeds(run(python, "-c", FIT, cwd=tmp_path)).stdout == "a b\n"
    assert "`site` extra" in fails_in_words(run(python, "-m", "simplexbook", "build", cwd=tmp_path))


def test_notebook_reads_a_table_and_has_the_chapters_imports(install, tmp_path):
    python = install("notebook")
    assert lacks(python, "sphinx")
    (tmp_path / "table.csv").write_text("size;kind\n1,5;é\n2,25;b\n3,5;é\n4,5;b\n", "utf-8")
    imports = imports_of_the_chapters()
    assert "import numpy as np" in imports
    script = "\n".join([*imports, READ_TABLE])
    assert succeeds(run(python, "-c", script, cwd=tmp_path)).stdout == "11.75 é b é b\n"


def test_site_runs_a_chapter_and_builds_its_page(install, tmp_path):
    python = install("site")
    assert lacks(python, "jupyterlab")
    write_book(tmp_path, a=[text("# Aardvark"), code("print(111 * 1111)")])
    succeeds(run(python, "-m", "simplexbook", "build", cwd=tmp_path))
    assert "123321" in (tmp_path / "_build/html/chapters/a.html").read_text("utf-8")


def test_book_starts_jupyterlab(install, tmp_path):
    python = install("book")
    assert lacks(python, "nbgrader")
    write_book(tmp_path, a=[text("# Aardvark")])
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [python, "-m", "simplexbook", "lab", "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", f"--port={port}", "--IdentityProvider.token=secret"]
    with subprocess.Popen(command, cwd=tmp_path) as server:
        try:
            assert "JupyterLab" in fetch_when_ready(server, port, "lab")
            listing = json.loads(fetch_when_ready(server, port, "api/contents/chapters"))
        finally:
            server.terminate()
    assert [entry["name"] for entry in listing["content"]] == ["a.ipynb"]


def fetch_when_ready(server, port, path):
    address = f"http://127.0.0.1:{port}/{path}?token=secret"
    for _ in range(1200):
        assert server.poll() is None
        with suppress(URLError), build_opener(ProxyHandler({})).open(address) as response:
            return response.read().decode()
        time.sleep(0.1)
    return pytest.fail(f"{address} did not answer")


def test_course_writes_the_labs_and_grades_one_confined(install, tmp_path):
    python = install("course")
    assert lacks(python, "pytest")
    command = [python, "-m", "simplexbook"]
    succeeds(run(*command, "labs", "solved", "--solutions", cwd=tmp_path))
    succeeds(
        run(*command, "grade", "solved/lab-1-solutions.ipynb", "--out", "marks.csv", cwd=tmp_path)
    )
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert float(row["score"]) == float(row["possible"]) > 0
