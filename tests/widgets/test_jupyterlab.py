"""A figure and a chapter in a real JupyterLab, with a kernel."""

import base64
import io
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import numpy as np
import pytest
from books import REPOSITORY
from figure_on_page import FigureOnPage
from PIL import Image
from playwright.sync_api import expect

from simplexbook.publish.notebooks.camera import Camera
from simplexbook.publish.notebooks.files import FIGURE_MIME, normalised, read_notebook
from simplexbook.publish.notebooks.stills import live_figures

PATIENCE_SECONDS = 120

CELL = """
import ipywidgets
from simplexbook.widgets import LogRatioPlanes

figure = LogRatioPlanes()
heard = ipywidgets.Label("waiting")
figure.observe(lambda change: setattr(heard, "value", "heard %.3f %.3f %.3f" % change.new), "point")
button = ipywidgets.Button(description="Move from Python")
button.on_click(lambda _: setattr(figure, "point", (1, 2, 7)))
display(heard, button, figure)
"""

OWN_FIGURES = """
from simplexbook import widgets

figure = widgets.LogisticNormal(names=["<b>a</b>", "b & c", "d"])
display(figure)
figure.mean = (1, 1)
figure
"""

SOLVED = """
from IPython.display import HTML, Markdown
from simplexbook.exercises import solution

solution("1.1")
print(1, "<", 2)
display(HTML("<b>bold</b>"))
Markdown("**last**")
"""

IS_IDLE = "sessionContext?.kernelDisplayStatus === 'idle'"
HAS_ITS_STILLS = """mime => jupyterapp.shell.currentWidget.model.toJSON().cells
  .flatMap((cell) => cell.outputs ?? [])
  .every(({ data = {} }) => !(mime in data) || "image/png" in data)"""

OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


def decline_news(config_folder):
    settings = config_folder / "lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    choices = {"fetchNews": "false", "checkForUpdates": False}
    (settings / "notification.jupyterlab-settings").write_text(json.dumps(choices))


def wait_for_address(server, folder):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        for record in folder.glob("JUPYTER_RUNTIME_DIR/jpserver-*.json"):
            if (text := record.read_text()).endswith("}"):
                return json.loads(text)["url"]
        time.sleep(0.2)
    pytest.fail(f"JupyterLab did not start:\n{(folder / 'server.log').read_text()}")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def notebook_url(folder):
    """A plain `jupyter lab`, with none of the settings of our `lab` command."""
    shutil.copytree(REPOSITORY / "chapters", folder, dirs_exist_ok=True)
    cells = [nbformat.v4.new_code_cell(CELL), nbformat.v4.new_code_cell()]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "drag.ipynb")
    own = [nbformat.v4.new_code_cell(source) for source in (SOLVED, OWN_FIGURES)]
    nbformat.write(nbformat.v4.new_notebook(cells=own, metadata=kernel), folder / "own.ipynb")
    decline_news(folder / "JUPYTER_CONFIG_DIR")
    token = secrets.token_hex()
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    settings = {name: str(folder / name) for name in folders} | {"JUPYTER_TOKEN": token}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", *OFFLINE]
    command += ["--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
    with (folder / "server.log").open("w") as log:
        server = subprocess.Popen(
            command, cwd=folder, env=os.environ | settings, stdout=log, stderr=log
        )
    try:
        address = wait_for_address(server, folder)
        yield lambda name: f"{address}doc/tree/{name}.ipynb?token={token}&reset"
    finally:
        server.terminate()
        server.wait(PATIENCE_SECONDS)


@pytest.fixture(scope="module")
def open_notebook(browser, notebook_url):
    def open_page(name):
        page = context.new_page()
        page.set_default_timeout(1000 * PATIENCE_SECONDS)
        page.goto(notebook_url(name))
        page.wait_for_function(f"window.jupyterapp?.shell.currentWidget?.{IS_IDLE}")
        return page

    with browser.new_context(viewport={"width": 1280, "height": 1000}) as context:
        yield open_page


@pytest.fixture(scope="module")
def run_all(open_notebook):
    def open_and_run(name):
        page = open_notebook(name)
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        return page

    return open_and_run


@pytest.fixture(scope="module")
def chapter(run_all):
    return run_all("01-bernoulli")


def assert_python_hears(lab, parts):
    heard = lab.locator(".widget-label", has_text=re.compile("^heard"))
    message = "heard {:.3f} {:.3f} {:.3f}".format(*parts)
    expect(heard).to_have_text(message, timeout=1000 * PATIENCE_SECONDS)


def test_the_page_and_python_keep_each_other_up_to_date(run_all):
    lab = run_all("drag")
    figure = FigureOnPage(lab.locator(".sbf-figure"))
    figure.handle("ILR plane").hover()
    figure.drag("ILR plane", by=(30, -20))
    dragged = figure.numbers("Simplex")
    assert dragged[0] > 0.6
    assert_python_hears(lab, dragged)

    for _ in range(3):
        lab.keyboard.press("ArrowDown")
    assert figure.numbers("Simplex")[2] > dragged[2]
    expect(figure.handle("ILR plane")).to_be_focused()
    assert_python_hears(lab, figure.numbers("Simplex"))

    lab.get_by_role("button", name="Move from Python").click()
    figure.panel("Simplex").get_by_text("(0.100, 0.200, 0.700)").wait_for()
    assert figure.numbers("ALR plane") == [-1.95, -1.25]


def scroll_to(lab, text):
    lab.evaluate(
        """text => {
          const notebook = jupyterapp.shell.currentWidget.content;
          const holds = (cell) => cell.model.sharedModel.getSource().includes(text);
          return notebook.scrollToItem(notebook.widgets.findIndex(holds), "center");
        }""",
        text,
    )


def test_run_all_passes_the_blanks_and_leaves_the_solutions_folded(chapter):
    lab = chapter
    scroll_to(lab, 'solution("1.6")')
    cell = lab.locator(".jp-CodeCell", has_text="Output of solution 1.6")
    expect(cell.locator(".derivation mjx-container").first).to_be_attached()
    expect(cell.locator(".derivation")).to_be_hidden()
    expect(cell.locator(".jp-InputPlaceholder")).to_be_visible()
    expect(lab.get_by_text("The residual is multiplied by").last).to_be_hidden()
    expect(lab.get_by_text("Not answered yet").last).to_be_visible()

    cell.get_by_text("Output of solution 1.6").click()
    expect(cell.locator(".derivation")).to_be_visible()


def test_a_stock_slider_refits_the_chapters_model(chapter):
    lab = chapter
    scroll_to(lab, "def refit")
    cell = lab.locator(".jp-CodeCell", has=lab.locator(".widget-slider"))
    loglik = cell.locator(".sbf-readout .sbf-number").first
    loglik.wait_for()
    before = loglik.text_content()
    cell.locator(".widget-readout").fill("0.01")
    lab.keyboard.press("Enter")
    expect(loglik).to_have_text(re.compile(r"−0\.\d+"), timeout=1000 * PATIENCE_SECONDS)
    assert float(before.replace("−", "-")) < -5


def save(lab, path):
    lab.wait_for_function(HAS_ITS_STILLS, arg=FIGURE_MIME)
    lab.evaluate("jupyterapp.shell.currentWidget.context.save()")
    return read_notebook(path)


def save_as_a_copy(lab, folder, name, *, trusted):
    """The name of what `lab` saves, in a file that no kernel has been started for."""
    notebook = save(lab, folder / f"{name}.ipynb")
    if not trusted:
        # The signature is of the content, so an edit outside JupyterLab voids it.
        notebook.metadata.title = "From a friend"
    nbformat.write(notebook, folder / f"{name}-{trusted}.ipynb")
    return f"{name}-{trusted}"


@pytest.mark.parametrize("trusted", [True, False], ids=["own", "untrusted"])
def test_a_saved_chapter_reopens_with_its_stills(chapter, folder, open_notebook, trusted):
    lab = open_notebook(save_as_a_copy(chapter, folder, "01-bernoulli", trusted=trusted))
    for code, words in [
        ("widgets.LogOdds()", "log-odds of −1.00"),
        ("widgets.DecisionBoundary(", "Adélie and Chinstrap"),
        ("def refit", "Adélie and Gentoo"),
    ]:
        scroll_to(lab, code)
        cell = lab.locator(".jp-CodeCell", has=lab.get_by_alt_text(words))
        expect(cell.get_by_alt_text(words)).to_be_visible(timeout=1000 * PATIENCE_SECONDS)
        if trusted:
            cell.get_by_text("Error displaying widget").first.wait_for(state="attached")
        assert not re.findall("Error displaying|Loading widget", cell.inner_text())
    # A notebook that was only partly run is untrusted too.
    cell = lab.locator(".jp-CodeCell", has_text="Output of solution 1.6")
    deadline = time.monotonic() + PATIENCE_SECONDS
    # Cells that are drawn for the first time grow, and push the later ones out of sight.
    while not cell.locator(".derivation").count():
        assert time.monotonic() < deadline
        scroll_to(lab, 'solution("1.6")')
        lab.wait_for_timeout(200)
    expect(cell.locator(".derivation")).to_be_hidden()
    cell.get_by_text("Output of solution 1.6").click()
    cell.locator(".derivation mjx-container").first.wait_for()
    lab.close()


def coarse(output_data):
    picture = Image.open(io.BytesIO(base64.b64decode(output_data["image/png"])))
    return np.array(picture.convert("RGB").resize((35, 24), Image.Resampling.BOX), dtype=int)


def test_a_readers_own_figure_is_saved_as_it_was_at_each_display(browser, run_all, folder):
    lab = run_all("own")
    outputs = live_figures(normalised(save(lab, folder / "own.ipynb")))
    expect(lab.locator(".sbf-figure:visible")).to_have_count(2)
    expect(lab.locator(".jp-OutputArea img:visible")).to_have_count(0)
    assert [output.data[FIGURE_MIME].state.mean for output in outputs] == [[0, 0.4], [1, 1]]
    folds = lab.locator(".jp-OutputArea details")
    assert folds.evaluate_all("all => all.map(fold => fold.lastElementChild.outerHTML)") == [
        "<b>bold</b>",
        "<p><strong>last</strong></p>",
    ]
    expect(folds.locator("pre")).to_have_text("1 < 2")
    camera = Camera(browser)
    stills = [camera.still(**output.data[FIGURE_MIME]) for output in outputs]
    camera.page.close()
    for output, (data, metadata), (other, _) in zip(outputs, stills, stills[::-1], strict=True):
        assert output.metadata == metadata
        assert set(output.data) == {"text/plain", "image/png", FIGURE_MIME}
        own_gap, other_gap = (np.abs(coarse(output.data) - coarse(d)).mean() for d in (data, other))
        assert own_gap < other_gap / 2
