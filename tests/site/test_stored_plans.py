from books import BOOK
from recording import CACHE

from simplexbook.publish.notebooks.cache import with_records
from simplexbook.publish.notebooks.files import read_notebook
from simplexbook.publish.notebooks.plan import PLAN, store_plan


def test_each_chapter_stores_the_plan_that_a_run_gives(site_with_values):
    """If not, store the chapter's outputs again."""
    notebooks = {path: read_notebook(path) for path in BOOK.notebooks}
    records = with_records(BOOK, notebooks, CACHE, run=False)
    for path, notebook in notebooks.items():
        stored = notebook.metadata.get(PLAN)
        store_plan(notebook, records[path])
        assert stored == notebook.metadata[PLAN], path.name
