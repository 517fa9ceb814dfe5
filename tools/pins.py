"""Write requirements.txt from pyproject.toml, then check that every pin has a wheel.

python tools/pins.py                  keep the pins that still fit
python tools/pins.py --upgrade        take the newest versions
python tools/pins.py -P sympy         take the newest version of one package
python tools/pins.py --check          write nothing
"""

import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from subprocess import DEVNULL

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from run import EXTRAS, NEWEST_PYTHON, OLDEST_PYTHON, pins_for  # noqa: E402

PYTHONS = [f"3.{minor}" for minor in range(OLDEST_PYTHON[1], NEWEST_PYTHON[1] + 1)]
PLATFORMS = [
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
]
INTEL_MAC = "sys_platform == 'darwin' and platform_machine == 'x86_64'"
# Where the newest version of a package cannot serve every machine. From 4.25, jsonschema imports
# rfc3987-syntax, which builds 39 parsers: two seconds of every command that reads a notebook.
EXCEPTIONS = f"""
jsonschema<4.25
argon2-cffi-bindings<26 ; {INTEL_MAC}
nbconvert<7.18 ; {INTEL_MAC}
numba<0.63 ; {INTEL_MAC}
contourpy>=1.4 ; python_version >= '3.15'
numpy>=2.5 ; python_version >= '3.15'
scipy>=1.18 ; python_version >= '3.15'
soupsieve>=4 ; python_full_version >= '3.11.5'
"""
HEADER = """\
# The versions that the book is tested with. tools/pins.py writes this file: see docs/installing.md.
# A section lists what its extra adds to those above. run.py reads as far as a command needs.
-e .
"""
COMPILE = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--no-header", "--no-annotate"]


def resolve(extra: str, preferred: list[str], options: list[str]) -> list[str]:
    """The pins of `extra` for every machine, which are the `preferred` ones where those fit."""
    with tempfile.TemporaryDirectory() as folder:
        pins = Path(folder, "pins.txt")
        pins.write_text("\n".join(preferred))
        command = [*COMPILE, "pyproject.toml", f"--extra={extra}", f"--output-file={pins}"]
        command += ["--universal", "--fork-strategy=fewest", f"--python-version={PYTHONS[0]}"]
        command += ["--constraints=-", *options]
        subprocess.run(command, input=EXCEPTIONS.encode(), cwd=ROOT, check=True, stdout=DEVNULL)
        return pins.read_text().splitlines()


def write(options: list[str]) -> None:
    everything = resolve(EXTRAS[-1], pins_for(EXTRAS[-1]), options)
    unwritten = everything
    text = HEADER
    for extra in EXTRAS[1:]:
        names = {pin.partition("==")[0] for pin in resolve(extra, everything, [])}
        section = [pin for pin in unwritten if pin.partition("==")[0] in names]
        unwritten = [pin for pin in unwritten if pin not in section]
        text += "\n".join(["", f"# [{extra}]", *section, ""])
    (ROOT / "requirements.txt").write_text(text, encoding="utf-8", newline="\n")


def has_wheels(platform: str, python: str) -> bool:
    command = [*COMPILE, "requirements.txt", "--only-binary=:all:"]
    command += [f"--python-platform={platform}", f"--python-version={python}"]
    found = subprocess.run(command, cwd=ROOT, stdout=DEVNULL).returncode == 0
    sys.stdout.write(f"{platform}, Python {python}: {'wheels' if found else 'FAILED'}\n")
    return found


def main(options: list[str]) -> int:
    if {"-h", "--help"} & set(options):
        print(__doc__)
        return 0
    if options != ["--check"]:
        write(options)
    with ThreadPoolExecutor(len(PYTHONS)) as pool:
        checks = [pool.submit(has_wheels, *machine) for machine in product(PLATFORMS, PYTHONS)]
    return 0 if all(check.result() for check in checks) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
