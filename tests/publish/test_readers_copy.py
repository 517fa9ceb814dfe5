from io import BytesIO
from zipfile import ZipFile

from books import code, text, write_book

from simplexbook.publish.book import Book
from simplexbook.publish.readers_copy import NAME, readers_copy

NAMED = ["data/lavas.csv", "my photo.png", "helpers.py", "weights.npy", "tools/fit.py"]
UNNAMED = ["data/marks.csv", "grades.csv", "lavas.csv.old", "exam.py", "old-lavas.csv"]


def test_it_holds_only_the_files_that_a_page_names(tmp_path, capsys):
    cells = [
        text("![A photo](my%20photo.png)"),
        code("import helpers\nfrom tools.fit import fit\nopen(Path('data') / 'lavas.csv')"),
    ]
    write_book(tmp_path, a=cells)
    for name in (*NAMED, *UNNAMED):
        (tmp_path / "chapters" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "chapters" / name).write_text("load('weights.npy')" * (name == "helpers.py"))
    (tmp_path / "course").mkdir()
    (tmp_path / "course/labs.md").write_text("# Labs\n\nRun `grade --out grades.csv`.")
    with (tmp_path / "_toc.yml").open("a") as contents:
        contents.write("chapters:\n  - file: course/labs\n")

    with ZipFile(BytesIO(readers_copy(Book(tmp_path)))) as copy:
        held = {name.partition(f"{NAME}/chapters/")[2] for name in copy.namelist()} - {""}
    assert held == {"a.ipynb", *NAMED}
    said = capsys.readouterr().out
    assert [name for name in UNNAMED if f"chapters/{name}" not in said] == []
