"""Every file that was handed in, from a folder or a ZIP. An archive is read, and never unpacked."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from simplexbook.publish.errors import PublishError

from ..homework.answer_file import KIND, AnswerFile
from .assignments import Work
from .students import student_in
from .submissions import Ungradable, read_json, read_submission

MB = 10**6
LARGEST_NOTEBOOK = 50 * MB
LARGEST_ANSWER_FILE = 5 * MB
DEEPEST_ARCHIVE = 3

_LITTER = ("__MACOSX", "__pycache__", ".DS_Store", "Thumbs.db", "desktop.ini")
_OTHER_ARCHIVES = (".7z", ".rar", ".tar", ".gz", ".tgz", ".xz", ".bz2")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)
_ENCRYPTED, _UTF_8_NAME = 0x1, 0x800
_ANSWERS = re.compile(rf'"kind"\s*:\s*"{KIND}"')
_SAVE = 'the file that "Save my answers" gives'

Found = tuple[str, Work | Ungradable]
Opener = Callable[[], IO[bytes]]


class NotANotebook(Ungradable):
    """A file of another kind, such as a PDF. `as_homework` says so where answers are expected."""

    def __init__(self, detail: str = "", as_homework: str = "") -> None:
        super().__init__(f"not a notebook{detail}")
        self.as_homework = as_homework or f"not an answer file{detail}"
        self.could_be_homework = bool(as_homework)


@dataclass
class Allowance:
    """The bytes and files that an archive may still hold, with any archives inside it."""

    size: int
    files: int

    def spend(self, members: list[zipfile.ZipInfo]) -> None:
        self.size -= sum(member.file_size for member in members)
        self.files -= len(members)


FOR_A_CLASS, FOR_A_STUDENT = (4000 * MB, 20_000), (200 * MB, 1000)


def files_in(source: Path, ours: Collection[Path]) -> dict[str, Work | Ungradable]:
    """Each file by its path, as work to grade or the reason why it is none. `ours` are left out."""
    if source.is_dir():
        found = list(_in_folder(source, "", {path.resolve() for path in ours}))
    elif source.is_file():
        found = list(_on_disk(source, source.name))
        inside = [(path.removeprefix(f"{source.name}/"), content) for path, content in found]
        found = inside if _is_a_download(source.name, (path for path, _ in inside)) else found
    else:
        raise PublishError(
            f"{source} is not a folder or a file: give the submissions, or their ZIP"
        )
    files: dict[str, Work | Ungradable] = {}
    for name, content in found:
        while name in files:
            name += " (again)"
        files[name] = content
    if not files:
        raise PublishError(f"{source} holds no file")
    return files


def _is_a_download(name: str, members: Iterable[str]) -> bool:
    """Whether a ZIP is the class's, even if its name (stat_301_2026_x) is like a student's."""
    return student_in(name) is None or all(map(student_in, members))


def _in_folder(folder: Path, prefix: str, ours: set[Path]) -> Iterator[Found]:
    for path in sorted(folder.iterdir()):
        name = prefix + path.name
        if _is_litter(f"{path.name}/" if path.is_dir() else path.name):
            continue
        if Path(os.path.realpath(path)) in ours:
            continue
        if path.is_file():
            yield from _on_disk(path, name)
        elif path.is_dir() and not path.is_symlink() and os.access(path, os.R_OK | os.X_OK):
            yield from _in_folder(path, f"{name}/", ours)
        else:
            yield name, Ungradable("not a file: it may be a link, or a folder that cannot be read")


def _on_disk(path: Path, name: str) -> Iterator[Found]:
    return _in_file(name, lambda: path.open("rb"), depth=0, allowance=None)


def _in_file(name: str, opener: Opener, depth: int, allowance: Allowance | None) -> Iterator[Found]:
    try:
        with opener() as file:
            if name.lower().endswith(".zip"):
                yield from _in_archive(name, file, depth + 1, allowance)
            else:
                yield name, _read(name, file)
    except Ungradable as reason:
        yield name, reason
    except OSError as error:
        yield name, Ungradable(f"the file cannot be read: {error.strerror}")
    except _DAMAGE as error:
        yield name, Ungradable(f"the archive is damaged or cut short ({error})")


def _in_archive(
    name: str, file: IO[bytes], depth: int, allowance: Allowance | None
) -> Iterator[Found]:
    if depth > DEEPEST_ARCHIVE:
        raise Ungradable(f"refused: archives are opened only {DEEPEST_ARCHIVE} deep")
    if depth > 1:
        # Seeking back in a compressed member would unpack it again each time.
        if len(content := file.read(FOR_A_STUDENT[0] + 1)) > FOR_A_STUDENT[0]:
            raise _too_much(*FOR_A_STUDENT)
        file = io.BytesIO(content)
    with zipfile.ZipFile(file) as archive:
        members = [m for m in archive.infolist() if not _name_of(m).endswith("/")]
        members = [member for member in members if not _is_litter(_name_of(member))]
        is_a_students = depth > 1 or not _is_a_download(name, map(_name_of, members))
        limits = FOR_A_STUDENT if is_a_students else FOR_A_CLASS
        allowance = allowance or Allowance(*limits)
        allowance.spend(members)
        if allowance.size < 0 or allowance.files < 0:
            raise _too_much(*limits)
        if not members:
            raise Ungradable("the archive holds no file")
        for member in sorted(members, key=_name_of):
            opener, inner = partial(_open, archive, member), f"{name}/{_name_of(member)}"
            yield from _in_file(inner, opener, depth, allowance if is_a_students else None)


def _too_much(size: int, files: int) -> Ungradable:
    return Ungradable(f"refused: it holds more than {size // MB:,} MB or {files:,} files")


def _open(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & _ENCRYPTED:
        raise Ungradable("it is locked with a password")
    # The other methods unpack in steps of unbounded size.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Ungradable("it is compressed by an unusual method: unpack it by hand")
    return archive.open(member)


def _name_of(member: zipfile.ZipInfo) -> str:
    name = member.filename
    # macOS writes names in UTF-8, and does not say so.
    if not member.flag_bits & _UTF_8_NAME:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _is_litter(path: str) -> bool:
    """What Jupyter, macOS and Windows leave about, and anything in a hidden folder."""
    *parents, name = path.split("/")
    hidden = any(re.match(r"\.[^.]", parent) or parent in _LITTER for parent in parents)
    return hidden or name in _LITTER or name.startswith("._")


def _read(name: str, file: IO[bytes]) -> Work:
    """Tell a file's kind by how it starts, since people and mail programs rename files."""
    suffix, start = PurePosixPath(name).suffix.lower(), file.read(65536)
    text = start.decode("utf-8-sig", errors="ignore").lstrip()
    is_json = text.startswith("{")
    if is_json and _ANSWERS.search(text):
        return _read_answers(_up_to(LARGEST_ANSWER_FILE, start, file))
    if suffix == ".ipynb" or (is_json and '"cell_type"' in text):
        return read_submission(_up_to(LARGEST_NOTEBOOK, start, file))
    if text.lower().startswith(("<!doctype html", "<html")):
        raise NotANotebook(as_homework=f"it is a web page, and not {_SAVE}")
    if not is_json and ".json" not in PurePosixPath(name).name.lower():
        raise NotANotebook(": only ZIP archives are opened" * (suffix in _OTHER_ARCHIVES))
    try:
        return _read_answers(_up_to(LARGEST_ANSWER_FILE, start, file))
    except Ungradable as reason:
        raise NotANotebook(as_homework=str(reason)) from reason


def _up_to(size: int, start: bytes, file: IO[bytes]) -> bytes:
    if len(content := start + file.read(size)) > size:
        raise Ungradable(f"refused: it is larger than {size // MB} MB")
    return content


def _read_answers(content: bytes) -> AnswerFile:
    data = read_json(content, "answer file")
    kind = data.get("kind") if isinstance(data, dict) else None
    if kind == "simplexbook progress":
        raise Ungradable(f"it is the book's progress file, and not {_SAVE}")
    if not isinstance(data, dict) or kind != KIND:
        raise Ungradable(f"it is JSON, but not {_SAVE}")
    try:
        return AnswerFile.from_json(data)
    except ValueError as error:
        raise Ungradable(str(error)) from error
