"""What holds for each live figure, wherever its handles are put."""

import itertools

import pytest
from gestures import middle

from simplexbook import widgets

CLIPPED_LABELS = """(root) => [...root.querySelectorAll(".sbf-layer text")].filter((text) => {
  const sheet = text.ownerSVGElement;
  const clip = getComputedStyle(sheet).getPropertyValue("--sbf-clip");
  const [top, right, bottom, left] = clip.match(/[\\d.e-]+(?=px)/g).map(Number);
  const [box, stage] = [text, sheet].map((part) => part.getBoundingClientRect());
  // A line of type is taller than its letters.
  return box.left < stage.left + left - 2 || box.right > stage.right - right + 2
    || box.top < stage.top + top - 4 || box.bottom > stage.bottom - bottom + 4;
}).map((text) => text.textContent)"""
BASELINES = """(parts) => parts.map((part) =>
  part.matches(".sbf-stage text *") && [...document.styleSheets[0].cssRules].some((rule) =>
    rule.style?.dominantBaseline === "central" && part.matches(rule.selectorText)))"""


@pytest.mark.parametrize(
    "name",
    ["NewtonAndGradient", "GaussianProcessPosterior", "GradientField", "LogOdds", "SoftmaxPoint"],
)
def test_a_label_that_follows_a_handle_stays_in_sight(mount, name):
    figure = mount(getattr(widgets, name)())
    handle = figure.root.locator(".sbf-handle").last
    for corner in itertools.product([1, 799], [1, 1099]):
        figure.page.mouse.move(*middle(handle))
        figure.page.mouse.down()
        figure.page.mouse.move(*corner)
        figure.page.mouse.up()
        assert figure.root.evaluate(CLIPPED_LABELS) == []


def test_an_italic_letter_has_a_baseline_of_its_own_since_webkit_inherits_none(mount):
    letters = mount(widgets.LogOdds()).root.locator("tspan")
    assert set(letters.evaluate_all(BASELINES)) == {True}


@pytest.mark.parametrize(
    ("name", "state", "shown"),
    [
        ("GradientField", {"prediction": [998, 1, 1]}, "(0.998, 0.001, 0.001)"),
        ("GradientField", {"prediction": [1, 1e-9, 1e-9]}, "(>0.999, <0.001, <0.001)"),
        ("SoftmaxPoint", {"logits": [4, -4, -4], "temperature": 0.1}, "(>0.999, <0.001, <0.001)"),
        ("LogRatioPlanes", {"point": [1, 1, 1e-9]}, "(0.500, 0.500, <0.001)"),
        ("LogisticNormal", {"mean": [0, 6]}, "(0.50, 0.50, <0.01)"),
        ("CubeAndTriangle", {"logits": [4, -4, -4]}, "<0.01"),
    ],
)
def test_a_probability_with_a_finite_log_is_never_shown_as_zero(mount, name, state, shown):
    assert shown in mount(getattr(widgets, name)(**state)).root.inner_text()


@pytest.mark.parametrize("name", widgets.__all__)
def test_the_status_never_keeps_an_old_result(mount, name):
    figure = mount(getattr(widgets, name)()).root
    status = figure.get_by_role("status")
    reset = figure.get_by_role("button", name="Reset")
    reset.press("Enter")
    opening = status.text_content()
    figure.locator("[tabindex='0']").last.press("ArrowUp")
    moved = status.text_content()
    assert len({"", opening, moved}) == 3
    for slider in figure.get_by_role("slider").all()[:1]:
        slider.press("Home")
        slider.press("End")
        assert status.text_content() not in ("", moved)
    reset.press("Enter")
    assert status.text_content() == opening


def test_a_change_from_python_clears_the_status(mount):
    figure = mount(widgets.LogOdds(z=6))
    figure.root.get_by_role("button", name="p = 0").click()
    assert "a probability of >0.99" in figure.root.get_by_role("status").text_content()
    figure.set("z", 0)
    assert figure.root.get_by_role("status").text_content() == ""
