"""The build folder: where a build may write, one at a time, and how its result is put in place."""

import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from .book import Book
from .errors import PublishError
from .files import digest_file
from .ledger import LEDGER, OLD_STAMP, Ledger, checksum_of, is_built, read_ledger

OUTPUTS = ".outputs"
# For each path in a folder, the file to copy there, or its content.
Files = Mapping[str, Path | bytes]


def check_destination(book: Book, target: Path) -> None:
    """Refuse a folder among the book's sources, or one that holds only someone else's files."""
    for folder in book.folders:
        if target.resolve().is_relative_to(folder):
            raise PublishError(f"{folder} holds the book's sources: choose an --out outside it")
    if os.path.lexists(target) and not target.is_dir():
        raise PublishError(f"{target} is not a folder: move it away, or choose another --out")
    if target.exists() and not is_built(target) and set(target.iterdir()) - {_staging(target)}:
        raise PublishError(f"{target} holds files that no build wrote: choose another --out")


def refuse_edited(folder: Path, names: Iterable[str]) -> None:
    """Refuse to go on if one of these files is there, but not as a build wrote it."""
    ledger = read_ledger(folder)
    for name in names:
        if (folder / name).exists() and not ledger.is_unchanged(folder, name):
            raise PublishError(
                f"{folder / name} is not as a build left it, and may hold someone's notes: "
                "move it away, or choose another --out"
            )


@contextmanager
def one_build_at_a_time(out: Path) -> Iterator[None]:
    """Wait for any other process that is building into `out`. The lock ends with its process."""
    lock = FileLock(out / OUTPUTS / "simplexbook.lock", is_singleton=True)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(f"Waiting for another build, which is writing to {out}", flush=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def put_files(
    folder: Path, files: Files, *, replacing: Sequence[str] = (".",), inputs: str = ""
) -> None:
    """Copy `files` to those paths in `folder`, in place of what builds put under `replacing`.

    Anyone else's files stay, and one that is in the way is refused before anything changes. A
    built file that has been edited is moved aside. The files are written in full and then renamed
    into place. When the whole folder is replaced, its ledger records `inputs`.
    """
    ledger = read_ledger(folder)
    wanted = {name: _checksum(source) for name, source in files.items()}
    stale = [
        name
        for name in ledger.checksums
        if name not in wanted and any(map(Path(name).is_relative_to, replacing))
    ]
    coming = [name for name in wanted if checksum_of(folder / name) != wanted[name]]
    for name in coming:
        _refuse_obstacle(folder, name, ledger, stale)
    going = [name for name in (*stale, *coming) if (folder / name).is_file()]
    edited = [name for name in going if not ledger.is_unchanged(folder, name)]
    untouched = {name: sums for name, sums in ledger.checksums.items() if name not in stale}
    after = untouched | {name: [checksum] for name, checksum in wanted.items()}
    # The interim ledger lists the old checksums and the new, in case the build is interrupted.
    during = {n: ledger.checksums.get(n, []) + after.get(n, []) for n in (*stale, *after)}
    if "." in replacing:
        interim, final = Ledger(during, ledger.is_complete), Ledger(after, inputs=inputs)
    else:
        # Adding a link to an edited page must not make the site count as current.
        interim = Ledger(during, ledger.is_complete, "" if edited else ledger.inputs)
        final = replace(interim, checksums=after)

    with _staged(folder, {name: files[name] for name in coming}) as staging:
        interim.write(staging / LEDGER)
        final.write(last := staging / f"{LEDGER}~")
        (staging / LEDGER).replace(folder / LEDGER)
        _set_aside(folder, edited)
        for name in stale:
            _remove(folder, name)
        for name in coming:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (staging / name).replace(folder / name)
        last.replace(folder / LEDGER)
    (folder / OLD_STAMP).unlink(missing_ok=True)


def _refuse_obstacle(folder: Path, name: str, ledger: Ledger, stale: list[str]) -> None:
    """Refuse to write `name` over someone else's file or folder, or through a link."""
    path = folder / name
    for step in (folder / parent for parent in Path(name).parents[:-1]):
        if step.is_symlink() or (step.exists() and not step.is_dir()):
            raise _in_the_way(step)
    if not os.path.lexists(path):
        return
    # On a disk that ignores case, a page renamed from A to a finds its own old file here.
    is_listed = name in ledger.checksums or name.casefold() in map(str.casefold, stale)
    if checksum_of(path) is None or (ledger.is_complete and not is_listed):
        raise _in_the_way(path)


def _in_the_way(path: Path) -> PublishError:
    return PublishError(
        f"{path} is in the way, and no build wrote it: move it away, or choose another --out"
    )


def _staging(folder: Path) -> Path:
    """Where new files are written first: inside `folder`, since a rename cannot cross disks."""
    return folder / f".{folder.name}-new"


@contextmanager
def _staged(folder: Path, files: Files) -> Iterator[Path]:
    staging, is_new = _staging(folder), not folder.exists()
    shutil.rmtree(staging, ignore_errors=True)
    try:
        staging.mkdir(parents=True)
        copy_files(files, staging)
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        if is_new:
            with suppress(OSError):
                folder.rmdir()


def copy_files(files: Files, folder: Path) -> None:
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(source, bytes):
            (folder / name).write_bytes(source)
        else:
            shutil.copyfile(source, folder / name)


def _checksum(source: Path | bytes) -> str:
    return hashlib.sha256(source).hexdigest() if isinstance(source, bytes) else digest_file(source)


def _set_aside(folder: Path, names: list[str]) -> None:
    """Move these files to a new folder beside `folder`, such as `html-kept-1`."""
    if not names:
        return
    places = (folder.with_name(f"{folder.name}-kept-{number}") for number in count(1))
    kept = next(place for place in places if not os.path.lexists(place))
    for name in names:
        (kept / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(folder / name, kept / name)
    which = names[0] + (f" and {len(names) - 1} more" if names[1:] else "")
    print(f"Moved {which} to {kept}, in case of changes by hand. If there were none, delete it.")


def _remove(folder: Path, name: str) -> None:
    """Remove a file, and the folders that this leaves empty."""
    if (folder / name).is_file():
        (folder / name).unlink()
    with suppress(OSError):
        for parent in Path(name).parents[:-1]:
            (folder / parent).rmdir()
