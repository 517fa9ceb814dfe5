"""From the decks' sources to a folder of slides."""

from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ..book import Book
from ..errors import PublishError
from ..files import scratch_folder, visible_files, write_whole
from ..ledger import files_in
from ..notebooks.cache import with_outputs
from ..notebooks.data_files import named_by
from ..notebooks.dependents import check_dropped
from ..notebooks.files import FIGURE_MIME
from ..output import check_destination, one_build_at_a_time, put_files
from ..progress import Progress
from ..site.downloads import add_downloads
from ..site.typeset import check_settings
from .assets import write_assets
from .material import Material
from .pages import Deck, deck_page, index_page
from .source import read_deck
from .text import picture_type

SOURCES = "course/slides"


def build_slides(book: Book, out: Path, *, trust_stored: bool = False) -> Path:
    """Write `out/slides` and return it. A failed build leaves the last slides as they were."""
    out = out.resolve()
    target = out / "slides"
    check_settings(book)
    check_destination(book, target)
    check_dropped(book, stopped_by="deck", out=out)
    with one_build_at_a_time(out), scratch_folder() as scratch:
        decks = _decks(book, out, trust_stored)
        with Progress("Typesetting"):
            _write(decks, book.setting("title"), scratch)
            _pack_sources(book, [deck.source for deck in decks], scratch / "sources.zip")
        put_files(target, files_in(scratch))
        add_downloads(book, out)
    return target


def _chapters(book: Book) -> dict[Path, Path]:
    """Each deck's source and the chapter of the same name, in reading order."""
    sources = {path.stem: path for path in sorted((book.root / SOURCES).glob("[!.]*.md"))}
    if not sources:
        raise PublishError(
            f"{book.root / SOURCES} has no decks, so there are no slides to build. "
            "Write one there, named as its chapter is, or add the package's chapters and decks "
            "with `simplexbook init .`"
        )
    chapters = {sources[path.stem]: path for path in book.notebooks if path.stem in sources}
    for source in sources.values():
        if source.stem == "index":
            raise PublishError(f"{book.name_of(source)} would replace the list of decks: rename it")
        if source not in chapters:
            raise PublishError(
                f"{book.name_of(source)} has no chapter: _toc.yml lists no {source.stem}.ipynb"
            )
    return chapters


def _decks(book: Book, out: Path, trust_stored: bool) -> list[Deck]:
    chapters = _chapters(book)
    # Read every deck first, so that a mistake in one is reported before any chapter runs.
    slides = {source: read_deck(source, book.name_of(source)) for source in chapters}
    notebooks = with_outputs(book, list(chapters.values()), out, trust_stored=trust_stored)
    return [
        Deck(source, slides[source], Material(notebook, book.name_of(chapter)))
        for (source, chapter), notebook in zip(chapters.items(), notebooks, strict=True)
    ]


def _write(decks: list[Deck], title: str, folder: Path) -> None:
    for deck in decks:
        write_whole(folder / deck.file_name, deck_page(deck, title).encode())
    write_whole(folder / "index.html", index_page(decks, title).encode())
    write_assets(folder / "assets", {name for deck in decks for name in _modules(deck)})


def _pack_sources(book: Book, sources: list[Path], target: Path) -> None:
    """The decks' Markdown and pictures, which hold nothing that the slides do not show."""
    pictures = filter(picture_type, visible_files(book.root / SOURCES))
    with ZipFile(target, "w") as archive:
        for path in sorted({*sources, *named_by(sources, pictures)}):
            archive.writestr(ZipInfo(book.name_of(path)), path.read_bytes(), ZIP_DEFLATED)


def _modules(deck: Deck) -> set[str]:
    blocks = [block for slide in deck.slides for column in slide.columns for block in column]
    figures = [deck.material.find(block) for block in blocks if block.kind == "live"]
    return {figure.content.data[FIGURE_MIME]["name"] for figure in figures}
