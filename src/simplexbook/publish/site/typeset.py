"""Typesetting a book with Jupyter Book, which no other file imports."""

import errno
import io
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import yaml
from jsonschema import ValidationError
from jupyter_book.config import get_final_config, validate_yaml
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import docutils_namespace, patch_docutils

from ..book import Book
from ..errors import PublishError, uncoloured
from ..files import scratch_folder
from ..ledger import files_in

# MyST-NB numbers line 7 of cell 12 as 120007.
_NOTEBOOK_LINE = re.compile(r"\.ipynb(?:\.rst)?:(\d+)\d{4}:")
_OVERRIDES = {
    "external_toc_path": "_toc.yml",
    "latex_individualpages": False,
    "nb_execution_mode": "off",
    "nitpicky": True,
    "simplexbook_is_plain": False,
}
_WRITTEN_ON_READING = "_images/narrow-"


class Superseded(BaseException):
    """A source was saved while the site was written. Sphinx lets only a `BaseException` by."""


def check_settings(book: Book) -> None:
    try:
        validate_yaml(book.settings(), raise_on_errors=True)
    except ValidationError as error:
        raise PublishError(f"_config.yml cannot be read: {error.message}") from error


class Typesetter:
    """Sphinx, set up as Jupyter Book does, and kept between builds. Only one may be open."""

    def __init__(self, source: Path, target: Path) -> None:
        self.source, self.target = source, target
        self._app: Sphinx | None = None
        self._patches, self._messages = ExitStack(), io.StringIO()
        self._unread: set[str] = set()
        self._reads_others = True
        self._between_pages: Callable[[], None] = lambda: None

    def close(self) -> None:
        """Forget every page, so that the next build starts afresh."""
        self._patches.close()
        self._app, self._unread = None, set()
        for folder in (self.target, self.target.parent / ".doctrees"):
            shutil.rmtree(folder, ignore_errors=True)

    @property
    def is_warm(self) -> bool:
        return self._app is not None

    def write_pages(self, changed: Iterable[Path]) -> None:
        """Read and write only the pages with these sources, and any that last had faults."""
        with self._sphinx() as app:
            self._unread |= {name for path in changed if (name := app.env.path2doc(str(path)))}
            self._reads_others, builder = False, app.builder
            assert isinstance(builder, StandaloneHTMLBuilder)
            pages = builder.read()
            builder.prepare_writing(set(pages))
            for page in pages:
                doctree = app.env.get_and_resolve_doctree(page, builder)
                builder.write_doc_serialized(page, doctree)
                builder.write_doc(page, doctree)
            builder.copy_image_files()

    def write_all(self, between_pages: Callable[[], None] = lambda: None) -> None:
        """Write the whole site. `between_pages` may raise `Superseded`, which loses nothing."""
        with self._sphinx() as app:
            self._reads_others, self._between_pages = True, between_pages
            for name, path in files_in(self.target).items():
                if not name.startswith(_WRITTEN_ON_READING):
                    path.unlink()
            app.builder.images.clear()
            try:
                app.build(force_all=True)
            finally:
                self._between_pages = lambda: None
            self._drop_unused_pictures()

    def _drop_unused_pictures(self) -> None:
        pages = b"".join(page.read_bytes() for page in self.target.rglob("*.html"))
        for picture in self.target.glob(f"{_WRITTEN_ON_READING}*"):
            if picture.name.encode() not in pages:
                picture.unlink()

    @contextmanager
    def _sphinx(self) -> Iterator[Sphinx]:
        """Sphinx's warnings, and its failures, leave this block as errors in words."""
        self._messages.seek(0)
        self._messages.truncate()
        try:
            self._app = self._app or self._start()
            builder = self._app.builder
            assert isinstance(builder, StandaloneHTMLBuilder)
            registry = self._app.registry
            common = [*registry.js_files], [*registry.css_files]
            own = [*builder._js_files], [*builder._css_files]
            try:
                yield self._app
            finally:
                # Sphinx would give every page of the next build what the last page asked for.
                registry.js_files[:], registry.css_files[:] = common
                builder._js_files[:], builder._css_files[:] = own
        except Exception as error:
            self.close()
            print(f"{error}", file=self._messages)
        messages = self._messages.getvalue()
        for full in (errno.ENOSPC, errno.EDQUOT):
            # Sphinx reports a file that it could not write as a fault of the page.
            if os.strerror(full) in messages:
                raise OSError(full, os.strerror(full), str(self.target))
        if messages:
            raise PublishError(f"the pages have faults:\n{_by_cell(messages, self.source)}")
        self._unread = set()

    def _start(self) -> Sphinx:
        settings, _ = get_final_config(
            user_yaml=self.source / "_config.yml",
            cli_config=dict(_OVERRIDES),
            sourcedir=self.source,
        )
        self._patches.enter_context(patch_docutils(None))
        self._patches.enter_context(docutils_namespace())
        folders = str(self.source), None, str(self.target), str(self.target.parent / ".doctrees")
        app = Sphinx(*folders, "html", settings, status=None, warning=self._messages)
        contents = yaml.dump(app.config.external_site_map.as_json())
        if app.config.use_multitoc_numbering and "numbered: true" in contents:
            app.setup_extension("sphinx_multitoc_numbering")
        app.connect("env-before-read-docs", self._choose_pages)
        app.connect("doctree-resolved", lambda *_: self._between_pages())
        return app

    def _choose_pages(self, app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
        self._unread |= set(pages) if self._reads_others else set()
        pages[:] = sorted(self._unread)
        for page in pages:
            # Sphinx does not expect to read a page twice, and would keep its first tree.
            env._pickled_doctree_cache.pop(page, None)
        vars(env).pop("master_doctree", None)


@contextmanager
def open_typesetter() -> Iterator[Typesetter]:
    with scratch_folder() as root, closing(Typesetter(root / "source", root / "html")) as made:
        yield made


def _by_cell(messages: str, source: Path) -> str:
    """Sphinx's messages, with paths relative to the book, and cell numbers for line numbers."""
    messages = re.sub(re.escape(str(source)) + r"[/\\]", "", uncoloured(messages))
    return _NOTEBOOK_LINE.sub(r".ipynb, cell \1:", messages).strip()
