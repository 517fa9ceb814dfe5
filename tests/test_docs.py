"""The Python examples in the README and in the manual run."""

import re

import pytest
from books import REPOSITORY


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "course/derivations.md",
        "docs/models.md",
        "docs/numerics.md",
        "course/typing.md",
    ],
)
def test_the_examples_run(page):
    text = (REPOSITORY / page).read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert examples
    exec("\n".join(examples), {})
