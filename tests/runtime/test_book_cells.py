"""Most of the book's cells run on the page, and each gives there what is stored with it."""

import pytest
from book_cells import cells_that_run, comparable
from books import BOOK
from firefox import PROGRAM, firefox
from python_page import OPEN, PAGE, RESET, RUN, hosted

from simplexbook.publish.notebooks.files import read_notebook
from simplexbook.publish.notebooks.plan import plan_of
from simplexbook.publish.site.cell_values import index_of

CHAPTERS = {path.stem: path for path in BOOK.notebooks}
# Words from each cell that gives a chapter's result in NumPy.
IN_NUMPY = {
    "01-bernoulli": ["def grad(", "def climb("],
    "02-multilabel": ["def grad("],
    "03-softmax": ["def loglik_and_grad("],
    "04-one-gradient": ["def two_layers(", "def train(", "def newton_step("],
    "05-labels": ["def least_squares(", "def leads("],
    "06-log-ratios": ["basis = sb.helmert_basis(3)"],
    "07-classification-as-regression": ["np.linalg.lstsq("],
    "08-noisy-labels": ["def forward_residuals("],
    "09-gaussian-processes": ["def posterior(", "def left_out("],
    "10-stable-and-fast": ["def careful_log_softmax("],
    "11-honest-probabilities": ["def fit_temperature("],
    "12-how-sure": ["def information(", "def sandwich(", "def laplace("],
    "13-real-compositions": ["def log_contrast("],
    "14-language-models": ["def reshaped(", "def attention(", "def chunked_loglik("],
}


@pytest.fixture(scope="module")
def address(site_with_values, tmp_path_factory):
    """A bare page beside the site's files, which spares typesetting each chapter."""
    folder = tmp_path_factory.mktemp("cells")
    (folder / "index.html").write_text(PAGE)
    (folder / "_static").symlink_to(site_with_values / "_static")
    with hosted(folder) as server:
        yield server.address


@pytest.fixture(scope="module")
def page(browser):
    with browser.new_page() as page:
        yield page


def assert_as_stored(page, cells, *, alone):
    for cell in cells:
        reply = page.evaluate(RUN, [cell.key, cell.source])
        assert reply.get("state") == "done", (cell.number, reply)
        assert comparable(reply["outputs"]) == cell.outputs, f"cell {cell.number}"
        assert reply["stale"] == [], f"cell {cell.number}"
        if alone:
            page.evaluate(RESET, cell.key)


def test_two_visible_cells_in_three_run_and_every_result_in_numpy(site):
    visible = running = 0
    for name, path in CHAPTERS.items():
        notebook = read_notebook(path)
        shown = {
            p.number
            for p in plan_of(notebook)
            if not notebook.cells[p.number - 1].metadata.get("tags")
        }
        sources = [cell.source for cell in cells_that_run(site, path) if cell.number in shown]
        if name[0].isdigit() and name != "00-welcome":
            for words in IN_NUMPY[name]:
                assert any(words in source for source in sources), (name, words)
        visible, running = visible + len(shown), running + len(sources)
    assert 3 * running >= 2 * visible > 0


@pytest.mark.parametrize("name", CHAPTERS)
def test_each_cell_gives_its_stored_output_alone_and_in_order(site, address, page, name):
    cells = cells_that_run(site, CHAPTERS[name])
    page.goto(address)
    page.evaluate(OPEN, index_of(BOOK, CHAPTERS[name]))
    assert_as_stored(page, reversed(cells), alone=True)
    assert_as_stored(page, cells, alone=False)


@pytest.mark.skipif(not PROGRAM, reason="Firefox is not installed")
def test_a_chapters_first_cells_give_their_stored_outputs_in_firefox(site, address):
    path = CHAPTERS["03-softmax"]
    with firefox() as page:
        page.goto(address)
        page.evaluate(OPEN, index_of(BOOK, path))
        assert_as_stored(page, cells_that_run(site, path)[:6], alone=False)
