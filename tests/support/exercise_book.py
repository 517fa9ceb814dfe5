"""A small book: an exercise of each kind, two derivations, a self-check and the progress page."""

from books import REPOSITORY, code, text, write_book

MARKUP = '</script><img src=x onerror="window.broken=1"> \\(x\\)'


def exercise(number, title, question, declaration):
    return [
        text(f"### Exercise {number}: {title}\n\n{question}"),
        code(declaration, "exercise"),
        code(f'check("{number}", ...)', "answer"),
        text(f"<details><summary>Solution</summary>\n\nSolved {number}.\n\n</details>", "solution"),
    ]


def first_chapter():
    return [
        text("# 1. First"),
        code("""
            import numpy as np
            from sympy import Derivative, Eq, Function, Symbol, exp, log
            from simplexbook.algebra import as_written
            from simplexbook.exercises import Algebra, Choice, Code, Number, WrongLine, check
            z, sigma = Symbol("z", real=True), Function("sigma")
            sigmoid = Eq(sigma(z), 1 / (1 + exp(-z)))
        """),
        text("## Exercises"),
        *exercise(
            "1.1",
            "a slope",
            r"Find the derivative of $\log\sigma(z)$, in terms of $\sigma$.",
            r"""
            Algebra("1.1", Derivative(log(sigma(z)), z), [sigmoid], solution="1 - sigma(z)",
                mistakes={"1/sigma(z)": r"That is the slope in $\sigma$."},
                hints=["Use the chain rule.", r"The slope of $\sigma$ is $\sigma(1-\sigma)$."])
            """,
        ),
        *exercise(
            "1.2",
            "odds",
            "The odds are 2 to 1. What is the probability?",
            """
            Number("1.2", 2 / 3, figures=3, mistakes=[(2, "Those are the odds.")],
                fresh=[("Now the odds are $1/4$.", 0.2, [])], hints=["Count the cases."])
            """,
        ),
        *exercise(
            "1.3",
            "find the wrong line",
            "Which is the first line that does not equal the one before?",
            """
            with as_written():
                asked = WrongLine("1.3", [(z + 1)**2, (z + 1) * (z + 1), z**2 + 1, 1 + z**2],
                    why="The term $2z$ is lost.", hints=["Try $z = 1$."])
            asked
            """,
        ),
        *exercise(
            "1.4",
            "predict",
            "What does the sigmoid do as $z$ grows?",
            f"""
            print("Printed beside it.")
            Choice("1.4", {{"it rises": "Its slope is positive.", "it falls": {MARKUP!r}}},
                right="it rises", hints=[{MARKUP!r}])
            """,
        ),
        *exercise(
            "1.5",
            "write it",
            "Write the softplus, so that it does not overflow.",
            """
            def softplus(z):
                return np.logaddexp(0, z)
            def cases():
                return [(np.array([0.0, 1.0]),), (np.array([1000.0]),)]
            Code("1.5", softplus, cases, hints=["NumPy has a function for it."])
            """,
        ),
    ]


def derivation(arguments, *tags):
    return code(
        f"""
        from sympy import Symbol
        from simplexbook.algebra import Derivation, as_written
        z = Symbol("z", real=True)
        with as_written():
            shown = Derivation({arguments}).step(z * z + z, "expand").step(z + z**2, "a square")
        shown
        """,
        *tags,
    )


def second_chapter():
    fold = "<details><summary>Check</summary>{}</details>".format
    return [
        text("# 2. Second"),
        derivation('(z + 1) * z, label="2.1"'),
        text("## Exercises"),
        *exercise(
            "2.1",
            "a list",
            "Normalise 1, 1 and 2.",
            """
            from simplexbook.exercises import Number, check
            def shares(a):
                return f"Normalise 1, {a} and {99 - a}.", [0.01, a / 100, 0.99 - a / 100], []
            Number("2.1", [0.25, 0.25, 0.5], figures=None, hints=["Divide by the total."],
                pose=shares, vary={"a": range(1, 99)})
            """,
        ),
        derivation("z * (1 + z)", "solution"),
        text(f"""
            ## Self-check

            1. What is the sigmoid of 0?
               - Zero {fold("**No.** That is a logit.")}
               - One {fold("**No.** That is the odds.")}
               - One half {fold("**Yes.** The odds are even.")}
        """),
    ]


def write_exercise_book(root):
    write_book(root, welcome=[text("# Welcome")], first=first_chapter(), second=second_chapter())
    with (root / "_toc.yml").open("a") as contents:
        for name in ("progress", "scratchpad"):
            page = (REPOSITORY / f"chapters/{name}.md").read_text(encoding="utf-8")
            linked = page.replace("check-your-own-algebra.ipynb", "welcome.ipynb")
            (root / f"chapters/{name}.md").write_text(linked, encoding="utf-8")
            contents.write(f"  - file: chapters/{name}\n")
    return root
