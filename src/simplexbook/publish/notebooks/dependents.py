"""What still depends on a chapter that `_toc.yml` no longer lists."""

import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import unquote

from ..book import Book
from ..errors import PublishError
from ..files import write_whole
from ..output import OUTPUTS
from .files import read_notebook

Kind = Literal["link", "deck", "slide", "lab", "mention"]

_HEADINGS: dict[Kind, str] = {
    "link": "Links, which stop the site and the PDF. Remove them, or point them elsewhere:",
    "deck": "Its deck, which stops the slides. Move it out of the folder:",
    "slide": "Other slides that refer to it:",
    "lab": "Labs that refer to it:",
    "mention": "Pages that refer to it without a link:",
}
_CODE = re.compile(
    r"^ *(`{3,}|~{3,})(?![`~{]).*?^ *\1|`[^`\n]+`|<!--.*?-->", re.DOTALL | re.MULTILINE
)
_LINK = re.compile(r"(?:\]\(|^\[[^^\]]+\]: )<?([^\s:()<>#]+\.(?:ipynb|md))(?=[\s#>)]|$)", re.M)
_NUMBERS = re.compile(
    r"\b[Cc]hapters?\s((?>\d+(?:(?:,?\s(?:and|or|to)\s|,\s|[–-])\d+)*))(?!\sof\s)"
    r"|(?:(?<!\S)\(|\b[Ee]xercise\s)(\d+)\.\d+\b"
)
_RANGE = re.compile(r"(\d{1,3})(?:(?:\sto\s|[–-])(\d{1,3}))?")


@dataclass(frozen=True)
class Dependent:
    """A `file` that refers to a dropped `chapter`. `place` is a cell or a line, or 0 for all."""

    chapter: Path
    kind: Kind
    file: Path
    place: int = 0


def check_dropped(book: Book, stopped_by: Kind | None = None, out: Path | None = None) -> None:
    """Report all that depends on a dropped chapter. It is an error if any is of `stopped_by`.

    Otherwise it is a note, which builds into the folder `out` give once for each chapter.
    """
    found = list(dict.fromkeys(_dependents(book)))
    if any(dependent.kind == stopped_by for dependent in found):
        raise PublishError(_report(book, found))
    record = out / OUTPUTS / "dropped.txt" if out else None
    noted = record.read_text(encoding="utf-8").splitlines() if record and record.is_file() else []
    if new := [dependent for dependent in found if book.name_of(dependent.chapter) not in noted]:
        print(f"Note: {_report(book, new)}\nThis note is not repeated.", file=sys.stderr)
    dropped = sorted({book.name_of(dependent.chapter) for dependent in found})
    if record and dropped != noted:
        write_whole(record, "\n".join(dropped).encode())


def _dependents(book: Book) -> Iterator[Dependent]:
    decks = sorted((book.root / "course/slides").glob("[!.]*.md"))
    labs = sorted((book.root / "course/labs").glob("[!.]*.ipynb"))
    passages = defaultdict(list, {file: list(_passages(file)) for file in (*book.pages, *decks)})
    for lab in labs:
        with suppress(PublishError):  # A damaged lab stops only the commands that use it.
            passages[lab] = list(_passages(lab))
    links = [link for page in book.pages for link in _dead_links(book, page, passages[page])]
    yield from links
    dropped = _dropped(book, {link.chapter for link in links}, decks)
    yield from (Dependent(dropped[d.stem], "deck", d) for d in decks if d.stem in dropped)
    taken = {_number(page) for page in book.notebooks} | {None}
    by_number = {_number(path): path for path in dropped.values() if _number(path) not in taken}
    linked = {(link.chapter, link.file, link.place) for link in links}
    kept_decks = [deck for deck in decks if deck.stem not in dropped]
    groups: dict[Kind, list[Path]] = {"slide": kept_decks, "lab": labs, "mention": book.pages}
    for kind, files in groups.items():
        for file in files:
            for place, text in passages[file]:
                named = [by_number[n] for n in _numbers_in(text) if n in by_number]
                if kind != "mention":
                    named += [path for path in dropped.values() if path.name in text]
                for chapter in named:
                    if (chapter, file, place) not in linked:
                        yield Dependent(chapter, kind, file, place)


def _passages(file: Path) -> Iterator[tuple[int, str]]:
    """Each cell or line with its number, without Markdown's code spans, blocks and comments."""
    if file.suffix == ".ipynb":
        for number, cell in enumerate(read_notebook(file).cells, 1):
            is_code = cell.cell_type == "code"
            yield number, cell.source if is_code else _unquoted(cell.source)
    else:
        text = _unquoted(file.read_text(encoding="utf-8-sig", errors="replace"))
        yield from enumerate(text.split("\n"), 1)


def _unquoted(markdown: str) -> str:
    return _CODE.sub(lambda code: "\n" * code[0].count("\n"), markdown)


def _dead_links(book: Book, page: Path, passages: list[tuple[int, str]]) -> Iterator[Dependent]:
    """Links to a page that is there but not listed, or to a numbered chapter that is gone."""
    for place, text in passages:
        for address in _LINK.findall(text):
            target = Path(os.path.normpath(page.parent / unquote(address)))
            beside_pages = any(target.parent == other.parent for other in book.pages)
            if beside_pages and target not in book.pages and (target.exists() or _number(target)):
                yield Dependent(target, "link", page, place)


def _dropped(book: Book, linked: set[Path], decks: list[Path]) -> dict[str, Path]:
    """The pages that are not listed, by the names that their decks would have."""
    folders = sorted({page.parent for page in book.notebooks})
    unlisted = {path for folder in folders for path in folder.glob("[!.]*.ipynb")} - {*book.pages}
    gone = [folder / f"{deck.stem}.ipynb" for folder in folders[:1] for deck in decks]
    listed = {page.stem for page in book.notebooks}
    candidates = [*filter(_number, gone), *sorted(unlisted | linked)]
    return {path.stem: path for path in candidates if path.stem not in listed}


def _number(chapter: Path) -> int | None:
    found = re.match(r"(\d+)-", chapter.name)
    return int(found[1]) if found else None


def _numbers_in(text: str) -> Iterator[int]:
    """The chapters in "chapters 3 to 5 and 7", "(3.2)" or "exercise 3.2"."""
    for chapters, own in _NUMBERS.findall(text):
        for low, high in _RANGE.findall(chapters or own):
            yield from range(int(low), int(high or low) + 1)


def _report(book: Book, found: list[Dependent]) -> str:
    lines = []
    for chapter in sorted({dependent.chapter for dependent in found}):
        lines.append(f"_toc.yml does not list {book.name_of(chapter)}, but these depend on it.")
        for kind, heading in _HEADINGS.items():
            places = defaultdict(list)
            for dependent in found:
                if (dependent.chapter, dependent.kind) == (chapter, kind):
                    places[dependent.file].append(dependent.place)
            lines += [f"  {heading}"] if places else []
            lines += [f"    {book.name_of(file)}{_joined(file, at)}" for file, at in places.items()]
    return "\n".join(lines)


def _joined(file: Path, places: list[int]) -> str:
    """Such as ", cells 3, 12"."""
    unit = ("cell" if file.suffix == ".ipynb" else "line") + "s" * (len(places) > 1)
    return f", {unit} {', '.join(map(str, places))}" if any(places) else ""
