import json
import re

import numpy as np
import pytest
from gestures import DEVICES, move
from pytest import approx
from scipy.special import softmax

from simplexbook import datasets
from simplexbook.widgets import NextWord
from simplexbook.widgets._assets import bundle

PASSAGE = datasets.gpt2_logits()
SMALL = {"logits": np.log([[0.5, 0.3, 0.2]]), "labels": [2], "vocabulary": ["a", "b", "c"]}
EXACT_COUNTS = """async ([source, { rows, sizes }, temperatures, shares]) => {
  const address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const { sampler } = await import(address);
  return JSON.stringify(rows.map((row) => temperatures.map((T) => shares.map((share) => {
    const { count, isExact } = sampler(row, sizes, T, share);
    return isExact ? count : 0;
  }))));
}"""


def sampled(logits, temperature, top_p):
    """The chances over the whole vocabulary, with nothing grouped."""
    q = softmax(logits.astype(float) / temperature)
    order = np.argsort(-q, kind="stable")
    if top_p < 1:
        q[order[np.searchsorted(q[order].cumsum(), top_p) + 1 :]] = 0
    return q / q.sum()


def readout(figure, title):
    return figure.panel(title).locator(".sbf-readout .sbf-number").inner_text()


def bars(figure):
    texts = figure.panel("The next word").locator(".sbf-layer text").all_text_contents()
    return dict(zip(texts[::2], texts[1::2], strict=True))


def assert_agrees(figure, position, temperature, top_p):
    q, label = sampled(PASSAGE.teacher[position], temperature, top_p), PASSAGE.labels[position]
    kept = readout(figure, "Running total").replace(",", "")
    error = 0.01 if kept.startswith("about") else 0
    assert int(re.search(r"\d+", kept)[0]) == approx(np.count_nonzero(q), rel=error)
    shown = bars(figure)
    for token in (q.argmax(), label):
        text = shown[PASSAGE.vocabulary[token].strip()]
        assert (text == "cut") == (q[token] == 0)
        assert float(text.lstrip("<>").replace("cut", "0")) == approx(q[token], abs=0.0011)


def test_the_grouped_logits_give_the_whole_vocabularys_numbers(mount):
    figure = mount(NextWord())
    for position in (0, 8, 11, 22):
        for temperature, top_p in [(0.2, 1), (0.7, 0.9), (1, 0.5), (1.5, 0.9), (2, 0.99), (2, 1)]:
            state = {"position": position, "temperature": temperature, "top_p": top_p}
            for trait, value in state.items():
                figure.set(trait, value)
            assert_agrees(figure, **state)


def test_every_count_that_is_shown_without_about_is_right(page):
    summary = NextWord().summary
    temperatures, shares = np.arange(4, 41) / 20, np.arange(5, 100) / 100
    settings = [bundle("_next_word/sampler.js"), summary, temperatures.tolist(), shares.tolist()]
    shown = np.reshape(json.loads(page.evaluate(EXACT_COUNTS, settings)), (24, 37, 95))
    for logits, counts in zip(PASSAGE.teacher, shown, strict=True):
        totals = softmax(-np.sort(-logits.astype(float)) / temperatures[:, None], axis=1).cumsum(1)
        true = np.array([np.searchsorted(total, shares) + 1 for total in totals])
        np.testing.assert_array_equal(counts, np.where(true <= 128, true, 0))


def test_the_only_token_that_is_kept_has_a_chance_of_one(mount):
    assert bars(mount(NextWord(**SMALL, top_p=0.3))) == {"a": "1", "b": "cut", "c": "cut"}


@pytest.mark.parametrize("device", DEVICES)
def test_lowering_the_cut_drops_the_authors_word(mount, device):
    figure = mount(NextWord(position=-2))
    assert readout(figure, "Running total") == "119 of 50,257"
    move(figure, "The cut", (0, 75), device)
    assert figure.saved("top_p") < 0.7
    assert bars(figure)["well"] == "cut"
    assert_agrees(figure, 22, 1, figure.saved("top_p"))


def test_a_word_is_chosen_by_a_click_or_by_the_keyboard(mount):
    figure = mount(NextWord())
    figure.root.get_by_text("stopping", exact=True).click()
    assert (readout(figure, "The next word"), bars(figure)["stopping"]) == ("35", "cut")
    figure.root.get_by_role("slider", name="Word").press("ArrowRight")
    assert figure.saved("position") == 12


def test_the_token_that_reaches_the_share_is_kept(mount):
    assert bars(mount(NextWord(**SMALL, top_p=0.6))) == {"a": "0.625", "b": "0.375", "c": "cut"}


def test_tokens_stay_text_and_a_logit_may_be_masked(mount, alt_of):
    tokens = ["<b>a</b>", "\n", " "]
    widget = NextWord([[0, -1, -np.inf]], [0], vocabulary=tokens, prompt="<i>so</i>", top_p=0.99)
    figure = mount(widget)
    assert bars(figure) == {"<b>a</b>": "0.731", "↵": "0.269", "␣": "cut"}
    assert "<i>so</i><b>a</b>" in figure.root.inner_text()
    assert "keeps 2 of 3 tokens" in alt_of(widget)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"logits": [[0, np.nan, 1]]}, "logits holds NaN"),
        ({"logits": [0, 1, 2]}, r"logits has shape \(3,\)"),
        ({"logits": None}, "pass those too"),
        ({"vocabulary": ["a", "b"]}, "vocabulary's 2 tokens"),
        ({"labels": None}, "labels must hold"),
        ({"labels": [3]}, "labels"),
        ({"position": 1}, "position must be a whole number from -1 to 0"),
        ({"position": -0.5}, "position must be a whole number"),
        ({"top_p": 0}, r"top_p must be from 0\.05 to 1"),
    ],
)
def test_bad_input_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        NextWord(**SMALL | change)
