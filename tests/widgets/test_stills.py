"""Stills: taken from the JavaScript, kept through a new run, and missed by no format."""

import base64
import io
import sys

import numpy as np
import pytest
from books import BOOK, code, run, simplexbook, succeeds, text, write_book
from nbformat.v4 import new_code_cell, new_notebook, new_output
from PIL import Image, ImageColor
from pypdf import PdfReader

from simplexbook.plots import COLORS
from simplexbook.publish.errors import PublishError
from simplexbook.publish.notebooks.camera import Camera
from simplexbook.publish.notebooks.files import FIGURE_MIME, read_notebook, write_notebook
from simplexbook.publish.notebooks.stills import live_figures, with_stills
from simplexbook.widgets import LogOdds, LogRatioPlanes

STATE = {"point": [0.5, 1e-200], "names": ["a", "b"], "rows": [1, 2], "data": None}
DECK = "# A\n\n## A logit\n\n@live LogOdds #2\n"
WITHOUT_PLAYWRIGHT = (
    "import sys; sys.modules['playwright'] = None; from simplexbook.cli import main; main()"
)


@pytest.fixture(scope="module")
def camera(browser):
    camera = Camera(browser)
    yield camera
    camera.page.close()


def figure_of(widget):
    return widget._repr_mimebundle_()[0][FIGURE_MIME]


def pixels(data):
    picture = Image.open(io.BytesIO(base64.b64decode(data["image/png"])))
    return np.array(picture.convert("RGB"), dtype=int)


def output(figure, picture=None):
    if picture is None:
        return new_output("display_data", {FIGURE_MIME: figure})
    metadata = {"image/png": {"alt": f"{picture} in words"}}
    return new_output(
        "display_data", {FIGURE_MIME: figure, "image/png": picture}, metadata=metadata
    )


def notebook(*outputs):
    return new_notebook(cells=[new_code_cell(outputs=[each]) for each in outputs])


def test_a_still_follows_the_state_and_nothing_else(camera):
    plain = camera.still(**figure_of(LogRatioPlanes()))
    moved = camera.still(**figure_of(LogRatioPlanes((1, 1, 8))))
    assert (pixels(moved[0]) != pixels(plain[0])).mean() > 0.01
    assert camera.still(**figure_of(LogRatioPlanes())) == plain


def test_a_still_keeps_its_size_for_a_far_point_no_rows_and_names_like_markup(camera):
    widget = LogRatioPlanes((1e300, 1, 1e-300), names=["</style>", "b", "c"], radius=0, data=[])
    data, metadata = camera.still(**figure_of(widget))
    assert pixels(data).shape == pixels(camera.still(**figure_of(LogRatioPlanes()))[0]).shape
    assert "(</style>: >0.99, b: <0.01, c: <0.01)" in metadata["image/png"]["alt"]


def test_a_stills_letters_are_not_fitted_to_the_pixels_of_one_browser(camera):
    camera.still(**figure_of(LogRatioPlanes()))
    parts = camera.page.locator(".sbf-still :is(text, .sbf-title, .sbf-formula)")
    renderings = parts.evaluate_all("parts => parts.map(p => getComputedStyle(p).textRendering)")
    assert {rendering.lower() for rendering in renderings} == {"geometricprecision"}


def test_a_state_that_cannot_be_drawn_names_its_figure(camera):
    with pytest.raises(PublishError, match="the figure masking could not be drawn"):
        camera.still("masking", {})


@pytest.mark.parametrize("path", BOOK.notebooks, ids=lambda path: path.stem)
def test_the_stored_stills_show_todays_javascript(camera, path):
    """If this fails, run `tools/store_outputs.py --stills`."""
    for stored in live_figures(read_notebook(path)):
        data, metadata = camera.still(**stored.data[FIGURE_MIME])
        assert stored.metadata == metadata
        old, new = pixels(stored.data), pixels(data)
        assert old.shape == new.shape
        # Only the smoothing of edges may differ between computers.
        assert (np.abs(old - new).max(axis=-1) > 128).mean() < 0.005
        assert old[0, 0].tolist() == [255, 255, 255]
        gaps = np.abs(old[::2, ::2, None] - [ImageColor.getrgb(c) for c in COLORS[:3]]).max(-1)
        assert (gaps < 40).sum() > 100
        assert len(stored.data["image/png"]) < 120_000


@pytest.mark.parametrize(
    ("name", "change", "kept"),
    [
        ("a", {}, True),
        ("a", {"point": [0.5 + 1e-9, 1e-200]}, True),
        ("b", {}, False),
        ("a", {"point": [0.501, 1e-200]}, False),
        ("a", {"point": [0.5, 1e-100]}, False),
        ("a", {"names": ["a", "c"]}, False),
        ("a", {"rows": [1, 2, 3]}, False),
        ("a", {"data": []}, False),
        ("a", {"extra": 1}, False),
    ],
)
def test_a_new_run_keeps_a_still_only_for_the_same_picture(name, change, kept):
    figure = {"name": name, "state": STATE | change}
    others = [output({"name": "c", "state": STATE}, "other"), output(figure)]
    stored = notebook(*others, output({"name": "a", "state": STATE}, "still"))
    fresh = notebook(output(figure))
    assert live_figures(with_stills(fresh, stored)) == [output(figure, "still" if kept else None)]
    assert live_figures(fresh) == [output(figure)]


def test_a_changed_figure_is_live_on_the_site_and_slides_and_true_in_the_pdf(camera, tmp_path):
    cell = code("from simplexbook.widgets import LogOdds\ndisplay(LogOdds(1), LogOdds(3))")
    write_book(tmp_path, a=[text("# A"), cell])
    path = tmp_path / "chapters" / "a.ipynb"
    chapter = read_notebook(path)
    for z in (1, 2):
        figure = figure_of(LogOdds(z))
        data, metadata = camera.still(**figure)
        stored = new_output("display_data", data | {FIGURE_MIME: figure}, metadata=metadata)
        chapter.cells[1].outputs.append(stored)
    write_notebook(chapter, path)

    succeeds(run(sys.executable, "-c", WITHOUT_PLAYWRIGHT, "build", cwd=tmp_path))
    with camera.page.context.browser.new_page() as page:
        page.goto((tmp_path / "_build/html/chapters/a.html").as_uri())
        page.wait_for_function("document.querySelectorAll('figure.mounted').length === 2")
        kept, changed = page.locator("figure.live-figure").all()
        assert "log-odds of 1.00" in kept.locator("img").get_attribute("alt")
        assert changed.locator("img").count() == 0
        assert changed.get_by_text("0.953").is_visible()

    deck = tmp_path / "course" / "slides" / "a.md"
    deck.parent.mkdir(parents=True)
    deck.write_text(DECK)
    succeeds(simplexbook("build", "--format", "slides", cwd=tmp_path))
    with camera.page.context.browser.new_page() as page:
        page.goto((tmp_path / "_build/slides/a.html").as_uri())
        page.frame_locator(".live iframe").get_by_text("0.953").wait_for(state="attached")

    succeeds(simplexbook("build", "--format", "pdf", cwd=tmp_path))
    pages = PdfReader(tmp_path / "_build/pdf/book.pdf").pages
    printed = [np.array(each.image.convert("RGB")) for page in pages for each in page.images]
    for z in (1, 3):
        expected = pixels(camera.still(**figure_of(LogOdds(z)))[0])
        assert sum(np.array_equal(picture, expected) for picture in printed) == 1
