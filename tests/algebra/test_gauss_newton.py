"""The search's solver finds a root, and gives up early where it can only crawl."""

import pytest

from simplexbook.algebra._search.arithmetic import Undefined, arithmetic
from simplexbook.algebra._search.solve import GaussNewton, Interval

mp = arithmetic(60)


def solve(residual, values):
    line = Interval(-mp.inf, mp.inf, True, True)
    GaussNewton(lambda: [residual(values["x"])], values, lambda _: line, mp).solve(50)


def test_a_root_is_found_from_where_the_full_step_overshoots():
    values = {"x": mp.mpf(40)}
    solve(lambda x: mp.atan(x - 3), values)
    assert abs(values["x"] - 3) < 1e-50


def test_a_step_that_gains_almost_nothing_is_not_taken():
    values = {"x": mp.zero}
    with pytest.raises(Undefined):
        solve(lambda x: 1 + 1e-21 * mp.tanh(1e18 * x), values)
    assert values["x"] == 0
