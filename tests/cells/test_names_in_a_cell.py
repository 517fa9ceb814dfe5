import pytest

from simplexbook._cells.names import names_in
from simplexbook._cells.settings import ALWAYS


@pytest.mark.parametrize(
    ("source", "reads", "binds"),
    [
        ("a = b; c = a", "b", "a c"),
        ("a = a + 1", "a", "a"),
        ("a += b", "a b", "a"),
        ("a[i] = b", "a b i", ""),
        ("del a", "a", "a"),
        ("a: T", "", ""),
        ("for a in b: c = a\nc", "b", "a c"),
        ("if a: b = 1\nb", "a b", "b"),
        ("if a: b = 1\nelse: b = 2\nb", "a", "b"),
        ("try: a = b\nexcept E as e: e\na", "E a b", "a e"),
        ("with a as b: b", "a", "b"),
        ("[a for a in b if c]\na", "a b c", ""),
        ("[a for a in a]", "a", ""),
        ("{a: c for a in b for c in a}", "b", ""),
        ("(a := b) + a", "b", "a"),
        ("match a:\n case [b, *c]: b, c", "a", "b c"),
        ("import a.b, c as d\nfrom e import f\na, d, f", "", "a d f"),
        ("def f(x=a): return b", "a", "f"),
        ("def f(x): return x + b + g()\ndef g(): return c + f\nf(1)", "b c", "f g"),
        ("def f(): return b\nb = 1\nf()", "", "b f"),
        ("def f(): return b\nf()\nb = 1", "b", "b f"),
        ("def f():\n global n\n n += 1\nf()", "n", "f n"),
        ("def f(): return b\n[f() for b in a]", "a b", "f"),
        ("f = lambda x: x + a", "a", "f"),
        ("class C(B):\n x = a\n def m(self): return b", "B a b", "C"),
        ("above()", "above its", ""),
        ("its = 1\nabove()", "above", "its"),
        ("np.random.seed(0)", "np %numpy.random", ""),
        ("np.random.default_rng(0)", "np", ""),
    ],
)
def test_reads_and_binds(source, reads, binds):
    found = names_in(source, lambda name: ["its"] * (name == "above"))
    assert (found.reads - ALWAYS, found.binds) == (set(reads.split()), set(binds.split()))
