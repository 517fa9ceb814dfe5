import sys
import zipfile
from pathlib import Path

import pytest
from books import REPOSITORY, run, snapshot, succeeds

from simplexbook.publish.book import Book


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The contents of a wheel that was made from the sdist."""
    folder = tmp_path_factory.mktemp("wheel")
    succeeds(run(sys.executable, "-m", "build", "--no-isolation", "-o", folder, cwd=REPOSITORY))
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site packages")
    return folder / "site packages"


def test_the_wheel_carries_the_book(installed, tmp_path):
    env = {"PYTHONPATH": str(installed)}
    where = "from simplexbook.publish.book import own_book; print(own_book().root)"
    assert str(installed) in run(sys.executable, "-c", where, cwd=tmp_path, env=env).stdout
    succeeds(run(sys.executable, "-m", "simplexbook", "init", ".", cwd=tmp_path, env=env))
    sources = {f.relative_to(REPOSITORY): f.read_bytes() for f in Book(REPOSITORY).files()}
    copied, settings = snapshot(tmp_path), Path("_config.yml")
    _, own_id, copied[settings] = copied[settings].split(b"\n", 2)
    assert own_id.startswith(b"id: ")
    assert set(copied) == set(sources)
    assert [path for path in sources if copied[path] != sources[path]] == []


def test_the_wheel_carries_every_file_of_the_package(installed):
    sources = {path for path in snapshot(REPOSITORY / "src") if "__pycache__" not in path.parts}
    assert sources <= set(snapshot(installed))


def test_importing_the_package_is_light(tmp_path):
    script = "import sys, simplexbook; print(*sys.modules)"
    loaded = set(succeeds(run(sys.executable, "-c", script, cwd=tmp_path)).stdout.split())
    assert "simplexbook" in loaded
    assert not loaded & {"sympy", "matplotlib", "sklearn", "pandas", "IPython", "sphinx"}
