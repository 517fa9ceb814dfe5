"""nbval's run of a chapter records its values, so that the site's tests need not run it again."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from books import BOOK, REPOSITORY
from filelock import FileLock

from simplexbook.publish.notebooks.cache import keys_for, values_folder
from simplexbook.publish.notebooks.files import read_notebook
from simplexbook.publish.notebooks.recorder import starter
from simplexbook.publish.notebooks.records import read_log, save_records
from simplexbook.publish.site.cell_values import add_values

CACHE = REPOSITORY / ".pytest_cache" / "values"


def record_values(collector):
    """Have nbval's collector of a chapter start a recorder, and cache a run that is whole."""
    path, start_kernel = collector.path, collector.setup

    def setup():
        start_kernel()
        notebook, recorded = read_notebook(path), tempfile.TemporaryDirectory()
        key, folder = keys_for(BOOK)(notebook, path), Path(recorded.name)
        collector.kernel.kc.execute(starter(folder), silent=True, reply=True)

        def save():
            with recorded:
                records = read_log(notebook, folder)
                if all(record.get("succeeded", not record["needs"]) for record in records):
                    save_records(records, folder, values_folder(BOOK, path, CACHE), key)

        collector.addfinalizer(save)

    if path in BOOK.notebooks:
        collector.setup = setup


def add_recorded_values(site, *, run):
    # Playwright may have an event loop running in this thread, and a chapter needs its own.
    with FileLock(CACHE / "lock"), ThreadPoolExecutor() as pool:
        pool.submit(add_values, BOOK, site, BOOK.notebooks, cache=CACHE, run=run).result()
    return site
