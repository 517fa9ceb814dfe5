"""Settings for the whole run: unit tests, doctests and chapters alike."""

import gc
import os
import signal
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parent

# Without this, scikit-learn skips one of its estimator checks. SciPy reads it on import.
os.environ["SCIPY_ARRAY_API"] = "1"
# The chapters' kernels inherit this environment, and must draw into the notebook.
os.environ.pop("MPLBACKEND", None)
# BLAS threads spin while they wait, which makes two busy workers several times slower.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# SymPy's cache holds 1,000 results by default, too few for the steps of one chapter.
os.environ.setdefault("SYMPY_CACHE_SIZE", "100000")
# By default Python looks for garbage every 700 objects, which is a tenth of a chapter's time.
STARTUP = str(ROOT / "tests/support/startup")
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [STARTUP, os.environ.get("PYTHONPATH")]))

SITE_FOLDERS = tuple(ROOT / "tests" / name for name in ("site", "runtime", "slides", "pdf"))
FIRST_TIER_FOLDERS = (
    ROOT / "chapters",
    ROOT / "src",
    *(ROOT / "tests" / name for name in ("algebra", "audit", "exercises", "models", "numerics")),
)
# These go first, so that no worker is left to finish one alone.
LONGEST_FILES = ("test_released_book.py", "test_pages.py")


def pytest_addoption(parser):
    parser.addoption("--site", action="store_true", help="run the site's, slides' and PDF's tests")


def pytest_ignore_collect(collection_path, config):
    """Import nothing from a folder that lies wholly in the other tier."""
    other_tier = FIRST_TIER_FOLDERS if config.option.site else SITE_FOLDERS
    return (_runs_one_tier(config) and _lies_in(other_tier, collection_path)) or None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Keep one tier, unless tests were named. With `-n`, a file stays on one worker."""
    if _runs_one_tier(config):
        other_tier = [item for item in items if _is_of_the_site(item) != config.option.site]
        config.hook.pytest_deselected(items=other_tier)
        items[:] = [item for item in items if _is_of_the_site(item) == config.option.site]
    items.sort(key=lambda item: item.path.name not in LONGEST_FILES)
    for item in items:
        item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}-{item.path.stem}"))


def _runs_one_tier(config):
    return config.args_source != pytest.Config.ArgsSource.ARGS or config.option.site


@cache
def _lies_in(folders, path):
    return any(map(path.is_relative_to, folders))


def _is_of_the_site(item):
    if _lies_in(FIRST_TIER_FOLDERS, item.path):
        return False
    is_filed_there = _lies_in(SITE_FOLDERS, item.path)
    return is_filed_there or not {"browser", "site"}.isdisjoint(getattr(item, "fixturenames", ()))


def pytest_collection_finish():
    # SymPy makes objects by the million, and each full collection would walk every test and import.
    gc.freeze()
    gc.set_threshold(50_000, 20)


def pytest_collectstart(collector):
    from simplexbook.publish.notebooks.files import FIGURE_MIME

    # A live figure's state is the data of a picture, in floats that differ between CPUs.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += (FIGURE_MIME,)
        if collector.path.parent == Path(__file__).parent / "chapters":
            import_module("recording").record_values(collector)


def pytest_sessionstart():
    # A run in the background ignores Ctrl+C, and so would every command that a test interrupts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The first import on a machine announces a font search, which must not land in an output.
    import_module("matplotlib.font_manager")
    import_module("nbval.kernel").KernelManager = _kernel_manager
    # nbval lays out every message for a log that is switched off.
    import_module("nbval.kernel").pformat = lambda message: message


def _kernel_manager(**settings):
    from jupyter_client import KernelManager

    from simplexbook.publish.notebooks.execute import SECONDS_TO_START
    from simplexbook.publish.notebooks.kernels import with_own_ports

    return with_own_ports(KernelManager(**settings), SECONDS_TO_START)


def _refuse_skip(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped when CI=true. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _refuse_skip((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _refuse_skip((yield))
