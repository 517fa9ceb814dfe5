"""Listing, hashing and writing files so that an interruption leaves nothing half-written."""

import hashlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


def visible_files(folder: Path) -> Iterator[Path]:
    """The files under `folder` in a fixed order, without hidden ones, caches or builds."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name in ("__pycache__", "_build"):
            continue
        if path.is_dir():
            yield from visible_files(path)
        elif path.is_file():
            yield path


def digest(*texts: str) -> str:
    return hashlib.sha256(repr(texts).encode()).hexdigest()


def digest_files(paths: Iterable[Path], root: Path) -> str:
    """A hash of the files' contents and of their names under `root`."""
    return digest(*(f"{path.relative_to(root)} {digest_file(path)}" for path in paths))


def digest_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="simplexbook-", ignore_cleanup_errors=True) as name:
        yield Path(name).resolve()


def write_whole(path: Path, content: bytes) -> None:
    """Write all of `content` to `path`, or leave it as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
