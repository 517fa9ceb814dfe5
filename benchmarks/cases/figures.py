"""`plots`, and making and displaying each widget. figures.py times the widgets' redraws."""

from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from cases.report import print_table
from cases.trial import SMALL, TENFOLD, USUAL, Afresh, Case, Trial, between
from simplexbook import plots, widgets


def displayed(name, *arguments, **options):
    widget = getattr(widgets, name)(*arguments, **options)
    bundle = widget._repr_mimebundle_()
    widget.close()
    return bundle


def styled():
    with plt.rc_context():
        plots.use_style()


def on_new_axes():
    return partial(plots.triangle, Figure().subplots(), ["a", "b", "c"])


def show(figure):
    with plt.rc_context():
        plots.use_style()
        plt.figure(figure)
        plots.show("A caption.", alt="Points in a triangle, and a histogram.")


def drawn(parts):
    plt.switch_backend("agg")
    with plt.rc_context():
        plots.use_style()
        figure, (left, right) = plt.subplots(1, 2)
        plots.triangle(left, ["a", "b", "c"])
        left.scatter(*plots.to_triangle(parts).T)
        right.hist(np.asarray(parts)[:, 0])
    return partial(show, figure)


def with_rows(rng, rows, form):
    """Each name that takes a user's rows, and what prepares its trial. `form` wraps a table."""
    three, four, six = (form(rng.dirichlet(np.ones(K), rows)) for K in (3, 4, 6))
    points = rng.normal(size=(rows, 2))
    bits = (points[:, 0] + rng.logistic(size=rows) > 0).astype(int)
    words = [str(token) for token in range(10 * rows)]
    made = {
        "BalanceTree": {"data": six},
        "DecisionBoundary": {"features": form(points), "targets": bits},
        "LabelFlips": {"feature": points[:, 0], "targets": bits},
        "LogRatioPlanes": {"data": three},
        "LogisticNormal": {"data": three},
        "NewtonAndGradient": {"feature": points[:, 0], "targets": bits},
        "NextWord": {"logits": form(rng.normal(size=(24, len(words)))), "labels": range(24)}
        | {"vocabulary": words},
        "Tetrahedron": {"data": four},
    }
    for name, options in made.items():
        yield f"widgets.{name}", partial(Trial, partial(displayed, name, **options))
    yield "plots.to_triangle", partial(Trial, partial(plots.to_triangle, three))
    yield "plots.show", partial(Afresh, partial(drawn, three))


def cases(seed):
    for name in widgets.__all__:
        trial = partial(Trial, partial(displayed, name))
        yield Case(f"widgets.{name}", "", "Defaults", SMALL, trial)
    yield Case("plots.use_style", "", "Defaults", SMALL, partial(Trial, styled))
    yield Case("plots.triangle", "", "Defaults", SMALL, partial(Afresh, on_new_axes))
    rng = np.random.default_rng(seed)
    rows = between(rng, 1000, 5000)
    for setting, size, count, form in [
        (f"{rows:,} rows", USUAL, rows, np.asarray),
        (f"{rows:,} rows, frame", USUAL, rows, pd.DataFrame),
        (f"{10 * rows:,} rows", TENFOLD, 10 * rows, np.asarray),
    ]:
        for name, trial in with_rows(rng, count, form):
            yield Case(name, "", setting, size, trial)


def report(results):
    print_table("CPU time to make and display a figure:", results)
