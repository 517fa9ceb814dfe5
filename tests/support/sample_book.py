"""A two-page book that uses every convention of course/chapters.md."""

from books import code, text, write_book

HOSTILE = '</div></script><img src=x onerror="window.broken=1"> & "quoted"'

STAND_INS = r"""
    from IPython.display import display

    def derivation(label, *verdicts, terms=2):
        anchor = f'id="eq-{label.replace(".", "-")}"' if label else ""
        latex = "+".join(["x^2"] * terms)
        html = rf'<div class="derivation" {anchor}><span class="math">\({latex}\)</span></div>'
        facts = {"label": label, "verdicts": verdicts}
        mime = "application/vnd.simplexbook.derivation+json"
        display({"text/plain": latex, "text/html": html, mime: facts}, raw=True)

    def solution(number):
        display({"text/html": "<b>fold marker</b>"}, raw=True, metadata={"simplexbook": "fold"})
"""

GLOSSARY = """
    # Glossary

    <!-- glossary -->

    **Regularisation**, also *weight decay*, *MAP*. A cost. [Chapter 2](results.ipynb#a-cost).
"""


def front_page():
    return [
        text("""
            # Welcome

            See [(1.1)](first.ipynb#eq-1-1) in [chapter 1](first.ipynb).

            <!-- step totals -->
        """),
        code(STAND_INS, "hide-input"),
        code('derivation(None, "tested")', "hide-input"),
    ]


def first_chapter():
    return [
        text(r"""
            # 1. First

            An aardvark has odds $p/(1-p)$, as [(1.1)](#eq-1-1) shows.

            > **Result.** The slope is $\sigma(1-\sigma)$.

            > **Stated result.** Means are nearly normal.

            > **Common mistake.** Sigmoids sum to 1.
            >
            > They do not.

            > **Try it.** Drag the point.

            > An ordinary quotation that mentions **Result.** later.

            $$a+b+c+d+e+f+g+h+i+j+k+l+m+n+o+p+q+r+s+t+u+v+w+x+y+z$$
        """),
        code(STAND_INS, "hide-input"),
        code('derivation("1.1", "proved", "proved", "tested", terms=30)'),
        code('print("one", flush=True)\nprint("two", flush=True)'),
        code('print("a" * 60, " 1.0  2.0")\nprint("b" * 60, " 3.0  4.0")'),
        code("import pandas as pd\npd.DataFrame([range(1000, 1030)])"),
        code("import ipywidgets\nipywidgets.VBox([ipywidgets.FloatSlider()])"),
        code(f"""
            import matplotlib.pyplot as plt
            from simplexbook import plots
            plt.subplots(1, 2, figsize=(6.4, 3))[1][0].plot([0, 1])
            plots.show("A line, $y = x$ (left), is right. Right: nothing.", alt={HOSTILE!r})
        """),
        code("from simplexbook.widgets import LogRatioPlanes\nLogRatioPlanes()"),
        code(f"LogRatioPlanes(names=[{HOSTILE!r}, 'b', 'c'])"),
        text(r"""
            ## Exercises

            ### Exercise 1.1: a slope

            <details><summary>Hint</summary>

            Use the **chain** rule on $e^{-z}$.

            </details>
        """),
        code('blank = ...\nderivation(None, "proved")', "answer"),
        text(r"<details><summary>Solution</summary>" "\n\nIt is $1/4$.\n\n</details>", "solution"),
        code('solution("1.1")\nprint("worked", 1 / 4)', "solution"),
        text("After the fold."),
    ]


def results_chapter():
    return [
        text("# 2. Results"),
        code("""
            from simplexbook.algebra import Derivation
            cube = Derivation.from_text(
                "(a + b + c)^3 = a^3 + b^3 + c^3 + 3 (a + b) (b + c) (c + a)", label="2.1"
            )
            cube
        """),
        code("""
            peak = Derivation.from_text(
                "d/dq (3 log q + log(1 - q)) = 3/q - 1/(1 - q) = 0 \\n q = 3/4",
                given="0 < q < 1",
                label="2.2",
            )
            peak
        """),
        code(
            'cube.boxed("A wombat of [chapter 1](first.ipynb) has $a$:", "and", peak)', "hide-input"
        ),
        text("## Regularisation, regularisation\n\nIt maps the centred, labelled neighbours."),
        text("## A cost\n\nThis is regularisation." + "\n\nMore words." * 80),
        text("## Last\n\nIt maps."),
    ]


def write_sample_book(root):
    chapters = {"welcome": front_page(), "first": first_chapter(), "results": results_chapter()}
    return write_book(root, **chapters, glossary=[text(GLOSSARY)])
