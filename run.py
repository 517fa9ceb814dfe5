"""Install what a command needs into .venv, then run the command there.

python run.py serve          build the book and serve it
python run.py lab            open the chapters in JupyterLab
python run.py test           run the tests; further words go to pytest
python run.py test --site    run the tests of the site, the slides and the PDF
python run.py --help         list the other commands
"""

import hashlib
import os
import runpy
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

# An older Python must still be able to read this file, to say which versions work.
OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 15)
WRONG_PYTHON = f"The book needs Python 3.11 to 3.15, and this is {sys.version.split()[0]}."
EXTRAS = ("", "site", "book", "course", "dev")  # Each holds those before it.
# The longest name of a file below site-packages. Windows takes paths of 259 characters.
LONGEST_NAME = {"": 116, "site": 116, "book": 137, "course": 137, "dev": 137}
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
STATE = VENV / "set-up.txt"  # Lists the extras that are installed, and any that are unfinished.
CACHE = VENV / "set-up.cache"


def pins_for(extra: str) -> "list[str]":
    """The pins in requirements.txt, down to the end of the section for `extra`."""
    text = (ROOT / "requirements.txt").read_text(encoding="utf-8")
    for later in EXTRAS[EXTRAS.index(extra) + 1 :]:
        text = text.partition(f"# [{later}]")[0]
    return [line.partition(" #")[0] for line in text.splitlines() if line[:1].isalnum()]


def fingerprint(extra: str) -> str:
    """Changes with the requirements, and when the folder is moved."""
    files = [(ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml")]
    return hashlib.sha256(b"\0".join([os.fsencode(ROOT), *files])).hexdigest() + f"[{extra}]"


def recorded() -> "set[str]":
    return set(STATE.read_text().split()) if STATE.exists() and Path(PYTHON).exists() else set()


def run(*command: str, env: "dict[str, str] | None" = None) -> None:
    # The program inherits the lock, so it keeps the next set-up waiting even if we are killed.
    subprocess.run(command, cwd=ROOT, env=env, close_fds=False, check=True)


def succeeds(code: str) -> bool:
    command = [PYTHON, "-I", "-c", code]
    return Path(PYTHON).exists() and not subprocess.run(command, capture_output=True).returncode


def windows_limits_paths() -> bool:
    if sys.platform == "win32":
        import winreg

        place = r"SYSTEM\CurrentControlSet\Control\FileSystem"
        with suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, place) as key:
            return not winreg.QueryValueEx(key, "LongPathsEnabled")[0]
    return sys.platform == "win32"


def try_lock(descriptor: int) -> bool:
    """Lock an open file until it is closed, unless another process has."""
    with suppress(BlockingIOError, PermissionError):
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            os.set_inheritable(descriptor, True)
        return True
    return False


def prepare_environment() -> None:
    """Give .venv a Python, pip and the pinned uv, where it lacks them. Nothing is deleted."""
    if not os.path.lexists(PYTHON) and not any(VENV.glob("[Ll]ib/**/*.dist-info")):
        run(getattr(sys, "_base_executable", sys.executable), "-m", "venv", str(VENV))
    is_in_venv = f"os.path.samefile(sys.prefix, {str(VENV)!r})"
    if not succeeds(f"import os, sys; assert {is_in_venv} and sys.version_info >= {OLDEST_PYTHON}"):
        sys.exit(f"{VENV} has no working Python 3.11 or later. Rename or delete it, and try again.")
    if not succeeds("import pip.__main__"):
        run(PYTHON, "-m", "ensurepip", "--default-pip")
    uv = next(pin for pin in pins_for("dev") if pin.startswith("uv=="))
    if not any(VENV.glob(f"[Ll]ib/**/{uv.replace('==', '-')}.dist-info")):
        options = ["--quiet", "--disable-pip-version-check", "--no-input", "--no-user"]
        run(PYTHON, "-m", "pip", "install", *options, "--only-binary=:all:", uv)


def install(extra: str) -> None:
    """Add the pins that `extra` lacks. A stopped install may leave half a package, so redo it."""
    needed = EXTRAS[: EXTRAS.index(extra) + 1]
    unfinished = {word for word in recorded() if word.startswith("unfinished")}
    done = [name for name in EXTRAS if fingerprint(name) in recorded()]
    pins = [pin for pin in pins_for(extra) if not done or pin not in pins_for(done[-1])]
    STATE.write_text(" ".join({*map(fingerprint, done), *unfinished, f"unfinished[{extra}]"}))
    options = ["--python", PYTHON, "--no-deps", "--only-binary=:all:", "--editable=."]
    options += ["--reinstall"] if unfinished else []
    env = {"UV_CACHE_DIR": str(CACHE), **os.environ}
    run(PYTHON, "-I", str(ROOT / "src/simplexbook/_uv.py"), *options, *pins, env=env)
    unfinished -= {"unfinished", *(f"unfinished[{name}]" for name in needed)}
    STATE.write_text(" ".join({fingerprint(extra), *unfinished}))
    shutil.rmtree(CACHE, ignore_errors=True)


def is_ready(extra: str) -> bool:
    return any(fingerprint(name) in recorded() for name in EXTRAS[EXTRAS.index(extra) :])


def set_up(extra: str) -> None:
    excess = len(str(VENV / "Lib/site-packages")) + 1 + LONGEST_NAME[extra] - 259
    if excess > 0 and windows_limits_paths():
        sys.exit(
            f"The path {ROOT} is too long for Windows to install into: it has {len(str(ROOT))} "
            f"characters, and may have {len(str(ROOT)) - excess}. Move the folder to a shorter "
            r"one, such as C:\book, or turn on Windows' LongPathsEnabled setting."
        )
    if sys.version_info[:2] > NEWEST_PYTHON and not Path(PYTHON).exists():
        sys.exit(WRONG_PYTHON)
    VENV.mkdir(exist_ok=True)
    with (VENV / "set-up.lock").open("a") as lock:
        if not try_lock(lock.fileno()):
            print(f"Waiting for another run.py, which is setting up {VENV}", flush=True)
            while not try_lock(lock.fileno()):
                time.sleep(0.25)
        if not is_ready(extra):
            print(f"Setting up {VENV}", flush=True)
            prepare_environment()
            install(extra)


def explain(error: Exception) -> str:
    """An installer has printed the cause. It also removed its part-written files, freeing room."""
    if min(shutil.disk_usage(place).free for place in (ROOT, tempfile.gettempdir())) < 200e6:
        return f"The disk is full. Free 2 GB for {VENV} and the temporary folder, and try again."
    cause = f"{error}\n" if isinstance(error, OSError) else ""
    return f"{cause}The set-up failed. The same command starts it again."


def pytest_words(words: "list[str]") -> "list[str]":
    """`words`, on every core unless they start with a file. A later `-n` overrules ours."""
    if words and words[0].partition("::")[0].endswith((".py", ".ipynb")):
        return words
    return ["-n", "logical", "--maxprocesses=8", *words]


def hand_over(words: "list[str]") -> int:
    # Packages are installed uncompiled, and with this set each import would compile them again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [PYTHON, "-m", "simplexbook", *words]
    if words[0] == "test":
        os.chdir(ROOT)
        command = [PYTHON, "-m", "pytest", *pytest_words(words[1:])]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows cannot replace a process, so wait, and leave Ctrl+C to the command.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


def main(words: "list[str]") -> "int | str":
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(WRONG_PYTHON)
    if not words:
        print(__doc__)
        return 2
    if words[0] == "test" and not (ROOT / "tests").is_dir():
        return "This copy of the book has no tests. They are in a clone of the project."
    try:
        extras = runpy.run_path(str(ROOT / "src/simplexbook/_extras.py"))
        extra = extras["extra_for_command_line"](words)
        if not is_ready(extra):
            set_up(extra)
    except KeyboardInterrupt:
        print("\nThe set-up was interrupted. The same command starts it again.", file=sys.stderr)
        return 130
    except (OSError, subprocess.CalledProcessError) as error:
        return explain(error)
    return hand_over(words)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
