"""`text_says`: a false claim is a note for a reader, and a failure for the book."""

import pytest
from books import code, write_chapter
from IPython import display

from simplexbook.exercises import text_says
from simplexbook.publish.errors import PublishError
from simplexbook.publish.notebooks.execute import Run, execute
from simplexbook.publish.notebooks.files import read_notebook

CLAIM = """from simplexbook.exercises import text_says

with text_says("two tokens are kept"):
    assert kept == 2"""


@pytest.mark.parametrize(
    ("kept", "words"),
    [([2], None), ([1], "does not hold"), ([], "could not be checked (IndexError")],
)
def test_a_reader_is_told_the_claim_and_goes_on(monkeypatch, kept, words):
    notes = []
    monkeypatch.setattr(display, "display", lambda data, **_: notes.append(data["text/plain"]))
    with text_says("two tokens are kept"):
        assert kept[0] == 2
    assert len(notes) == bool(words)
    for note in notes:
        assert note.startswith("The text says that two tokens are kept. That was about the book's")
        assert words in note


def test_a_false_claim_fails_the_build(tmp_path):
    cells = [code("kept = 1"), code(CLAIM, "hide-input")]
    path = write_chapter(tmp_path / "a.ipynb", cells)
    with pytest.raises(PublishError, match=r"(?s)a\.ipynb, cell 2 .*two tokens are kept"):
        execute([Run(read_notebook(path), path, path.name, when_done=lambda: None)])
