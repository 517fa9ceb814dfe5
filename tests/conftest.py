"""Fixtures that several folders of tests share: a browser, and the built book."""

import pytest
from books import build_as_stored
from recording import add_recorded_values

from simplexbook.publish.browser import NoBrowserError, chromium

RARE_COLLECTIONS = "--js-flags=--min-semi-space-size=64 --single-threaded-gc"


@pytest.fixture(scope="session")
def browser():
    try:
        with chromium(RARE_COLLECTIONS) as running:
            yield running
    except NoBrowserError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """The folder of the real book's site, which the workers share. nbval runs its chapters."""
    own = tmp_path_factory.getbasetemp()
    out = (own if worker_id == "master" else own.parent) / "book"
    return add_recorded_values(build_as_stored("site.build", "build_site", out), run=False)


@pytest.fixture(scope="session")
def site_with_values(site):
    """`site` has the values that nbval recorded, where current. This runs the other chapters."""
    return add_recorded_values(site, run=True)
