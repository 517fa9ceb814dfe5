import gzip
import linecache

import numpy as np
import pytest
import sympy as sp

from simplexbook._cells.packing import NOT_DATA, TOO_LARGE, Packer
from simplexbook._cells.values import unpack


def packed(source):
    """The names that `source` leaves, their entries, and the files."""
    namespace, files, file = {"__name__": "__main__", "np": np, "sp": sp}, {}, f"<{hash(source)}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec"), namespace)
    packer = Packer(namespace, lambda name, data: files.update({name: gzip.compress(data, 1)}))
    packer.sources.append(source)
    packer.forget_all_but([])
    names = [name for name in namespace if not name.startswith("__")]
    return namespace, {name: packer.pack(namespace[name]) for name in names}, files


def travelled(source):
    namespace, entries, files = packed(source)
    arrived, shared = {}, {}
    for name, entry in entries.items():
        fetched = {file: files[file] for file in entry.get("files", [])}
        arrived[name] = unpack(entry, fetched.__getitem__, arrived, shared)
    return namespace, arrived


CLASS = """
from dataclasses import dataclass
START = 2
@dataclass
class Point:
    x: int = START
    def double(self): return k * self.x
k, p = 2, Point(3)
"""
CLOSURE = """
def counter(n):
    def step(by=np.ones(2), *, times=1):
        nonlocal n
        n += times
        return n * by
    return step
step = counter(5)
"""
WRITTEN = """
x, n = sp.symbols("x n", positive=True)
z, f = sp.IndexedBase("z", real=True), sp.Function("f")
k = sp.Idx("k", (1, sp.Symbol("K", integer=True)))
with sp.evaluate(False):
    e = [x + x, sp.log(sp.exp(x)), x * 1 / x, sp.Eq(x, x), sp.Sum(z[k] + 0, k), f(x).diff(x)]
"""


@pytest.mark.parametrize(
    ("source", "use"),
    [
        ("a = np.arange(6.0).reshape(2, 3).T.astype('f4')", "a, a.flags.f_contiguous"),
        ("a = [np.int64(3), np.array(2), np.str_('é'), np.array(['a', 1], object)]", "a"),
        ("a = np.finfo('f2'), np.iinfo('i1'), slice(2), range(3)", "a"),
        ("a = np.zeros(2); b = a; c = {0.5: a}", "a.fill(1), b, c"),
        ("a = np.arange(12).reshape(3, 4).copy(); b = a[::-1, 1]", "a.__imul__(2), b"),
        ("a = np.ones((3, 4), order='F').cumsum(0).copy('F'); b = a[1:, 2]", "b.fill(0), a"),
        ("a = []; b = {'a': a}; a.append(a)", "a.append(1), b"),
        ("r = np.random.default_rng(1); r.random(); s = r", "r.random(), s.random()"),
        ("r = np.random.default_rng(1)", "r.spawn(1)[0].random()"),
        ("def f(n): return k if n < 1 else f(n - 1)\nk = 1", "f(2), (k := 5), f(2)"),
        ("f = [lambda: 1, lambda: 2, lambda x=3: lambda: x]; g = f[2]()", "f[0](), f[1](), g()"),
        (
            "from functools import partial, cache\n@cache\ndef f(a): return a\ng = partial(f, 2)",
            "g()",
        ),
        (CLOSURE, "step(), step(times=2), counter(0)()"),
        (CLASS, "p, p.double(), Point(), isinstance(p, Point)"),
        (WRITTEN, "[sp.srepr(each) for each in e], z[k].is_real, e[0].doit(), e[4].doit()"),
    ],
)
def test_a_value_behaves_as_it_did(source, use):
    original, arrived = travelled(source)
    assert repr(eval(use, arrived)) == repr(eval(use, original))


def test_a_derivation_is_not_checked_again(monkeypatch):
    original, entries, files = packed(
        "from simplexbook.algebra import Derivation\n"
        "d = Derivation.from_text('set 2 s x = s + s \\n x = 1', given='s > 0')"
    )
    monkeypatch.setattr("simplexbook.algebra._derivation.Derivation._accept", None)
    arrived = unpack(entries["d"], files.__getitem__, {}, {})
    assert arrived._repr_html_() == original["d"]._repr_html_()
    assert "%assumed" in entries["d"]["reads"]


def test_a_large_array_is_stored_once():
    _, entries, files = packed("a = np.arange(1e5); b = {'x': a}; c = a[5:]; d = a.copy()")
    assert [entries[name]["files"] for name in "abcd"] == [list(files)] * 4
    assert len(files) == 1
    assert set(entries["a"]["holds"]) <= set(entries["b"]["holds"]) - set(entries["d"]["holds"])


@pytest.mark.parametrize(
    ("source", "needs"),
    [
        ("import pandas; a = [1, {2: pandas.Series([1])}]", "pandas"),
        ("from scipy.special import expit as a", "SciPy"),
        ("def a():\n import scipy.stats", "SciPy"),
        ("a = (x for x in [1])", NOT_DATA),
        ("import itertools; a = itertools.cycle([1])", NOT_DATA),
        ("a = np.zeros(2_000_000)", TOO_LARGE),
        ("import pathlib; a = pathlib.Path('/home/me/marks.csv')", "the file marks.csv"),
    ],
)
def test_a_value_that_cannot_travel_says_why(source, needs):
    assert packed(source)[1]["a"] == {"needs": [needs]}
