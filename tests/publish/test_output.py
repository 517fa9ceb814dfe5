"""Putting files in place: what is replaced, what stays, and what is refused."""

import hashlib
import itertools
import json
from pathlib import Path

import pytest
from books import snapshot, text, write_book

from simplexbook.publish.book import Book
from simplexbook.publish.errors import PublishError
from simplexbook.publish.ledger import LEDGER, OLD_STAMP, files_in, is_current, unchanged_files
from simplexbook.publish.output import check_destination, one_build_at_a_time, put_files


def write(folder, texts):
    for name, content in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    return folder


def held(folder):
    return {name: path.read_text() for name, path in files_in(folder).items() if name != LEDGER}


@pytest.fixture
def site(tmp_path):
    return tmp_path / "out" / "html"


@pytest.fixture
def put(site, tmp_path_factory):
    def build(texts, **options):
        put_files(site, files_in(write(tmp_path_factory.mktemp("new"), texts)), **options)

    return build


@pytest.mark.parametrize("theirs", [".buildinfo", "index.html", ".git/HEAD"])
def test_someone_elses_folder_is_refused(theirs, site, tmp_path):
    write(site, {theirs: "theirs"})
    with pytest.raises(PublishError, match="holds files that no build wrote"):
        check_destination(Book(write_book(tmp_path, a=[text("# A")])), site)


def test_own_files_go_and_anyone_elses_stay(put, site):
    put({"a": "1", "old/deep/b": "1", "shared/c": "1"})
    theirs = {"CNAME": "mine", ".git/HEAD": "mine", "shared/notes": "mine"}
    write(site, theirs)
    (site / "empty").mkdir()
    (site / "link").symlink_to("nowhere")
    put({"a": "2"})
    assert held(site) == {"a": "2"} | theirs
    assert (site / "empty").is_dir()
    assert (site / "link").is_symlink()
    assert not (site / "old").exists()
    assert list(site.parent.iterdir()) == [site]


@pytest.mark.parametrize(("theirs", "ours"), [("b", "b"), ("b/c", "b"), ("b", "b/c")])
def test_a_file_in_the_way_is_refused_and_nothing_changes(theirs, ours, put, site):
    put({"a": "1"})
    before = snapshot(write(site, {theirs: "mine"}).parent)
    with pytest.raises(PublishError, match="b is in the way"):
        put({"a": "2", ours: "2"})
    assert snapshot(site.parent) == before


def test_nothing_is_written_through_a_link_inside(put, site, tmp_path):
    put({"a": "1"})
    (site / "labs").symlink_to(write(tmp_path / "private", {"key": "mine"}))
    with pytest.raises(PublishError, match="labs is in the way"):
        put({"labs/one": "2"})


def test_a_folder_that_is_a_link_stays_one(put, site, tmp_path):
    (tmp_path / "www").mkdir()
    site.parent.mkdir()
    site.symlink_to(tmp_path / "www")
    put({"a": "1"})
    put({"b": "2"})
    assert held(tmp_path / "www") == {"b": "2"}


def test_each_change_by_hand_is_moved_aside(put, site, capsys):
    put({"a": "1", "gone/b": "1", "c": "1"})
    write(site, {"a": "edited", "gone/b": "edited"})
    put({"a": "2", "c": "2"})
    write(site, {"a": "edited again"})
    put({"a": "2", "c": "2"})
    assert held(site) == {"a": "2", "c": "2"}
    assert held(site.with_name("html-kept-1")) == {"a": "edited", "gone/b": "edited"}
    assert held(site.with_name("html-kept-2")) == {"a": "edited again"}
    assert "html-kept-2" in capsys.readouterr().out


def test_content_is_put_as_a_file_that_holds_it_is(put, site):
    put({"deep/a": "1", "b": "1"})
    put_files(site, {"deep/a": b"2", "b": site / "b"}, inputs="second")
    assert held(site) == {"deep/a": "2", "b": "1"}
    assert is_current(site, "second")


def test_a_part_replaces_only_itself(put, site):
    put({"labs/one": "1", "labs.html": "1"})
    put({"labs/two": "2"}, replacing=["labs"])
    assert held(site) == {"labs/two": "2", "labs.html": "1"}


@pytest.mark.parametrize(
    "ledger", [{OLD_STAMP: ""}, {LEDGER: '{"checksums'}], ids=["released", "damaged"]
)
def test_without_a_ledger_nothing_is_deleted(ledger, put, site):
    page = '<script src="../_static/documentation_options.js?v=9eb32ce0">'
    built = {"chapters/dropped.html": page, "_sources/dropped.ipynb": "{}", "_static/a.css": "1"}
    theirs = {"CNAME": "mine", "chapters/mine.html": "mine", "_static/mine.css": "mine"}
    write(site, ledger | built | theirs)
    put({"book.pdf": "2"}, replacing=["book.pdf"])
    put({"_static/a.css": "2"})
    assert held(site) == {"_static/a.css": "2"} | theirs
    assert held(site.with_name("html-kept-1")) == built
    with pytest.raises(PublishError, match="CNAME is in the way"):
        put({"CNAME": "3"})


def test_a_folder_is_current_until_its_inputs_or_its_built_files_change(put, site):
    assert not is_current(site, "first")
    put({"a": "1", "b": "1"}, inputs="first")
    put({"labs/one": "1"}, replacing=["labs"])
    write(site, {"CNAME": "mine"})
    assert is_current(site, "first")
    assert not is_current(site, "second")
    assert not is_current(write(site, {"a": "edited"}), "first")
    put({"a": "1", "b": "1"}, inputs="first")
    (site / "b").unlink()
    assert not is_current(site, "first")


def test_adding_to_an_edited_file_does_not_make_the_folder_current(put, site):
    put({"a": "1"}, inputs="first")
    write(site, {"a": "edited"})
    put({"a": "edited, with a link"}, replacing=["labs"])
    assert not is_current(site, "first")


OLD, NEW = (hashlib.sha256(content).hexdigest() for content in (b"old", b"new"))


@pytest.mark.parametrize("content", ["old", "new", "edited"])
@pytest.mark.parametrize(
    ("kind", "name", "stamp"),
    [
        ("pdf", "book.pdf", json.dumps({OLD: "0" * 64, NEW: "1" * 64})),
        ("labs", "lab 1.ipynb", f"{OLD} lab 1.ipynb\n{NEW} lab 1.ipynb"),
    ],
)
def test_a_released_stamp_tells_a_built_file_from_an_edit_or_a_copy(
    kind, name, stamp, content, tmp_path
):
    folder = write(tmp_path / kind, {OLD_STAMP: stamp, name: content, "copy": content})
    assert list(unchanged_files(folder)) == ([] if content == "edited" else [name])
    put_files(folder, files_in(write(tmp_path / "next", {name: "next"})))
    assert held(folder) == {name: "next", "copy": content}
    assert (tmp_path / f"{kind}-kept-1" / name).exists() == (content == "edited")


@pytest.mark.parametrize("renames", range(4))
def test_an_interruption_disowns_nothing(renames, put, site, monkeypatch):
    put({"a": "1", "b": "1"}, inputs="first")
    calls, replace = itertools.count(), Path.replace

    def interrupted(source, target):
        if next(calls) == renames:
            raise KeyboardInterrupt
        return replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", interrupted)
        put({"a": "2", "c": "2"}, inputs="second")
    assert not is_current(site, "second")
    assert is_current(site, "first") == (renames == 0)
    put({"a": "3", "d": "3"})
    assert held(site) == {"a": "3", "d": "3"}
    assert list(site.parent.iterdir()) == [site]


def test_files_beside_the_folder_are_left_alone(put, site):
    theirs = {".lock": "mine", ".html-old/a": "mine", ".html-new/a": "mine"}
    with one_build_at_a_time(write(site.parent, theirs)):
        put({"a": "1"})
    assert theirs.items() <= held(site.parent).items()
