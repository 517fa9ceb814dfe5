from contextlib import ExitStack
from threading import Thread

import pytest
from books import build_here
from exercise_book import write_exercise_book
from progress_page import NO_MATHJAX, NO_PYTHON

from simplexbook.publish.site.serve import open_server


class Tab:
    """A page that notes every error, and refuses any request outside the site."""

    def __init__(self, context, base):
        self.base, self.faults, self.requested = base, [], []
        self.page = context.new_page()
        self.page.route("**/*", self._screen)
        self.page.on("console", self._note_message)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))

    def _screen(self, route):
        address = route.request.url
        if address.startswith(self.base):
            self.requested.append(address.removeprefix(self.base).partition("?")[0])
        if address.startswith((self.base, "blob:", "data:")):
            route.continue_()
        else:
            self.faults.append(f"asked for {address}")
            route.abort()

    def _note_message(self, message):
        if message.type in ("error", "warning"):
            self.faults.append(message.text)

    def open(self, path):
        """Go to a page, and wait until its mathematics and figures are drawn."""
        self.page.goto(self.base + path)
        self.page.evaluate("MathJax.startup.promise.then(() => document.fonts.ready)")
        self.page.wait_for_function("!document.querySelector('.live-figure:not(.mounted)')")
        return self.page


@pytest.fixture
def visit(browser):
    """Opens a tab on a site, as files or served under a sub-path. It must meet no fault."""
    tabs = []

    def serve(folder):
        server = stack.enter_context(open_server(folder.parent, 0))
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        stack.callback(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}/{folder.name}/"

    def open_tab(folder, *, served=False, width=1366, **settings):
        base = serve(folder) if served else f"{folder.as_uri()}/"
        context = browser.new_context(viewport={"width": width, "height": 850}, **settings)
        tabs.append(Tab(stack.enter_context(context), base))
        return tabs[-1]

    with ExitStack() as stack:
        yield open_tab
        assert [fault for tab in tabs for fault in tab.faults] == []


@pytest.fixture(scope="session")
def small_site(browser, tmp_path_factory):
    """The site of a small book that has one exercise of each kind."""
    root = write_exercise_book(tmp_path_factory.mktemp("exercises"))
    build_here(root)
    return root / "_build" / "html"


@pytest.fixture
def new_tab(visit, small_site):
    """Opens a tab of a new browser profile, with neither Python nor MathJax."""

    def open_tab(folder=small_site):
        tab = visit(folder, served=True)
        tab.page.route("**/python.js*", lambda route: route.fulfill(body=NO_PYTHON))
        tab.page.route("**/mathjax/*", lambda route: route.fulfill(body=NO_MATHJAX))
        return tab

    return open_tab


@pytest.fixture
def tab(new_tab):
    return new_tab()
