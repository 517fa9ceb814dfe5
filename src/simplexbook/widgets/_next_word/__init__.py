"""The next word of a real sentence, under temperature and top-p."""

from collections.abc import Sequence

from numpy.typing import ArrayLike
from traitlets import Any, Dict, validate

from simplexbook import datasets
from simplexbook.widgets._base import LiveFigure
from simplexbook.widgets._next_word.summary import summarise
from simplexbook.widgets._traits import Between

TEMPERATURES = (0.2, 2)
TOP_PS = (0.05, 1)


class NextWord(LiveFigure):
    """A language model's next token, after a temperature and then top-p.

    Bars show the likeliest tokens and the one that came next. A staircase adds up the
    probabilities by rank, and has a point to drag that sets the cut. `position`, `temperature` and
    `top_p` are also traits, to read, set, observe or link.

    The page gets only the read-only trait `summary`, in which the logits past rank 128 are merged
    in groups. So a count of kept tokens beyond that is shown as "about".

    Parameters
    ----------
    logits
        A row for each place in a text, and a column for each token. A logit may be −inf. By
        default, GPT-2's from `datasets.gpt2_logits`, with their labels and prompt.
    labels
        The token that came next, for each row.
    vocabulary
        The text of each token. By default, GPT-2's.
    prompt
        The text before the first label.
    position
        The row that is shown, from 0. A negative one counts from the end.
    temperature
        The temperature T, from 0.2 to 2.
    top_p
        The share of the probability that the kept tokens must reach, from 0.05 to 1.

    Examples
    --------
    >>> NextWord(position=-2, top_p=0.5).position
    22
    >>> NextWord([[2, 1, -1]], [1], vocabulary=[" yes", " no", " maybe"], prompt="She said").top_p
    0.9
    """

    _figure_name = "next_word"

    summary = Dict(read_only=True).tag(sync=True)
    position = Any(0).tag(sync=True)
    temperature = Between(*TEMPERATURES).tag(sync=True)
    top_p = Between(*TOP_PS).tag(sync=True)

    def __init__(
        self,
        logits: ArrayLike | None = None,
        labels: ArrayLike | None = None,
        *,
        vocabulary: Sequence[str] | None = None,
        prompt: str = "",
        position: int = 0,
        temperature: float = 1.0,
        top_p: float = 0.9,
    ) -> None:
        if logits is None:
            if labels is not None or vocabulary is not None or prompt:
                raise ValueError("labels, vocabulary and prompt describe logits: pass those too")
            prompt, labels, vocabulary, logits, *_ = datasets.gpt2_logits()
        words = datasets.gpt2_logits().vocabulary if vocabulary is None else list(vocabulary)
        self.set_trait("summary", summarise(logits, labels, words, prompt))
        super().__init__(position=position, temperature=temperature, top_p=top_p)

    @validate("position")
    def _from_the_start(self, proposal: dict[str, float]) -> int:
        position, count = proposal["value"], len(self.summary["rows"])
        if position not in range(-count, count):
            raise ValueError(
                f"position must be a whole number from {-count} to {count - 1}, but is {position!r}"
            )
        return int(position) % count
