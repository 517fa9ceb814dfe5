"""A small book whose cells run on the page, and a way to use one as a reader does."""

from answering import PYTHON_MILLISECONDS
from books import REPOSITORY, code, text, write_book

CELLS = "chapters/cells.html"
LOGITS = "logits = np.array([2.0, 1.0, -1.0])  # <b> & </script>\n\nprint(logits)"
LONG = 'print(f"{np.exp(logits).sum(axis=0,keepdims=False).round(decimals=2):.2f} in all", 7)'


def cells_chapter():
    return [
        text("# 3. Cells\n\nThree logits."),
        code("import numpy as np\nfrom simplexbook.exercises import solution", "hide-input"),
        code(LOGITS),
        text("Their weights add up to this."),
        code(LONG),
        code("import scipy.special\n\nprint(scipy.special.log_softmax(logits).round(2).tolist())"),
        code(
            """
            import matplotlib.pyplot as plt
            from simplexbook import plots
            plt.figure(figsize=(4, 1)).gca().plot(logits)
            plots.show("The logits.", alt="A falling line.")
            """,
            "hide-input",
        ),
        text("The largest is in the fold."),
        code('solution("3.1")\nprint(logits.max())', "solution"),
    ]


def write_cell_book(root):
    write_book(root, welcome=[text("# Welcome")], cells=cells_chapter())
    with (root / "_toc.yml").open("a") as contents:
        contents.write("  - file: chapters/progress\n  - file: chapters/run-it\n")
    (root / "chapters/progress.md").write_bytes((REPOSITORY / "chapters/progress.md").read_bytes())
    (root / "chapters/run-it.md").write_text("# Run it\n\n## In a notebook\n")
    return root


class Cell:
    def __init__(self, page, place):
        self.whole = page.locator("[data-cell]").nth(place)
        self.field = self.whole.get_by_role("textbox")
        self.status = self.whole.get_by_role("status")

    def press(self, name):
        self.whole.get_by_role("button", name=name).click()

    def state(self):
        over = self.whole.locator("[role=status]:is([data-state=done], [data-state=failed])")
        return over.get_attribute("data-state", timeout=PYTHON_MILLISECONDS)

    def run(self, source=None):
        if source is not None:
            self.field.fill(source)
        self.press("Run")
        return self.state(), self.status.inner_text().strip()
