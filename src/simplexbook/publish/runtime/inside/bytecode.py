"""Turn the libraries into archives of bytecode. This runs inside Pyodide, under Node."""

import marshal
import re
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from types import CodeType
from typing import Any
from zipfile import ZipFile, ZipInfo

DOWNLOADS = Path("/downloads")
ARCHIVES = {
    "stdlib.zip": ["package/python_stdlib.zip"],
    "libraries.zip": ["lark-*.whl", "mpmath-*.whl", "sympy-*.whl"],
    "numpy.zip": ["numpy-*.whl"],
}
UNUSED = re.compile(
    r"""(^|/)(tests|benchmarks|__pyinstaller|_pyinstaller|_examples)/ | \.(dist-info|data)/
    | _tests\.cpython | \.(pyi|pxd|h|c|a)$ | ^isympy
    | ^numpy/f2py/
    | ^sympy/(stats|categories|crypto|diffgeom|holonomic|liealgebras)/
    | ^sympy/physics/(?!__init__|matrices|units/)  # simplify and solve import the units
    | ^sympy/parsing/(latex|autolev|c|fortran)/""",
    re.VERBOSE,
)


def without_examples(constant: Any) -> Any:
    """Empty the docstrings that hold examples and are no templates. `-OO` drops assertions too."""
    if isinstance(constant, CodeType):
        return constant.replace(co_consts=tuple(map(without_examples, constant.co_consts)))
    is_example = isinstance(constant, str) and ">>> " in constant and "%s" not in constant
    return "" if is_example else constant


def compiled(name: str, source: bytes) -> bytes:
    code = compile(source, name, "exec", dont_inherit=True)
    is_mostly_examples = name.startswith(("sympy/", "mpmath/"))
    header = MAGIC_NUMBER + bytes(12)
    return header + marshal.dumps(without_examples(code) if is_mostly_examples else code)


def copy(source: ZipFile, target: ZipFile) -> None:
    for name in source.namelist():
        if name.endswith("/") or UNUSED.search(name):
            continue
        if name.endswith(".py"):
            target.writestr(ZipInfo(f"{name}c"), compiled(name, source.read(name)))
        else:
            target.writestr(ZipInfo(name), source.read(name))


def main() -> None:
    for name, patterns in ARCHIVES.items():
        with ZipFile(DOWNLOADS / name, "w") as target:
            for pattern in patterns:
                with ZipFile(next(DOWNLOADS.glob(pattern))) as source:
                    copy(source, target)


if __name__ == "__main__":
    main()
