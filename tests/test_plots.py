import base64
import io

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image, ImageColor

from simplexbook import plots
from simplexbook.plots._narrow import is_stacked, narrowed


@pytest.fixture(autouse=True)
def book_style():
    plt.switch_backend("agg")
    with mpl.rc_context():
        plots.use_style()
        yield
    plt.close("all")


@pytest.fixture
def outputs(monkeypatch):
    shown = []
    monkeypatch.setattr(
        plots, "display", lambda data, metadata, raw: shown.append((data, metadata))
    )
    return shown


def show_curves():
    x = np.linspace(0, 6, 50)
    for shift in range(len(plots.COLORS)):
        plt.plot(x, np.sin(x + shift))
    plots.show("Six *waves*.", alt="Six sine curves.")


def decode(data):
    return Image.open(io.BytesIO(base64.b64decode(data["image/png"])))


def luminance(color):
    channels = np.array(ImageColor.getrgb(color)) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def test_show_emits_a_picture_then_its_caption_and_closes_the_figure(outputs):
    show_curves()
    (picture, metadata), caption = outputs
    assert picture["text/plain"] == "<Figure>"
    assert metadata["image/png"] == {"width": decode(picture).width // 2, "alt": "Six sine curves."}
    assert metadata["image/png"]["width"] == pytest.approx(640, abs=15)
    assert caption == (
        {"text/markdown": "Six *waves*.", "text/plain": "Six *waves*."},
        {"simplexbook": "caption"},
    )
    assert not plt.get_fignums()


def test_pictures_are_small_and_byte_stable(outputs):
    show_curves()
    show_curves()
    assert outputs[0] == outputs[2]
    assert decode(outputs[0][0]).info == {}
    assert len(outputs[0][0]["image/png"]) < 100_000


def test_pictures_keep_the_white_page_and_the_palette(outputs):
    show_curves()
    pixels = np.array(decode(outputs[0][0]).convert("RGB"), dtype=int)
    assert pixels[0, 0].tolist() == [255, 255, 255]
    for color in plots.COLORS:
        assert (np.abs(pixels - ImageColor.getrgb(color)).max(axis=-1) <= 2).sum() > 1000


def panels(rows, columns, **options):
    figure, axes = plt.subplots(rows, columns, figsize=(7, 3), squeeze=False, **options)
    for ax in axes.flat:
        for name in ("cross-entropy", "generalized", "squared", "Student-t", "shifted Gaussian"):
            ax.plot([0, len(name)], label=name)
    axes[0, 0].set_ylabel("height")
    return figure, axes


def laid_out(figure):
    narrow = narrowed(figure)
    narrow.draw_without_rendering()
    return narrow


def with_a_long_legend():
    figure, axes = panels(1, 2)
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=5)


@pytest.mark.parametrize(
    "draw",
    [
        lambda: panels(1, 1)[1][0, 0].legend(loc="center left", bbox_to_anchor=(1, 0.5)),
        lambda: panels(1, 3, sharey=True),
        lambda: panels(1, 2)[1][0, 1].twinx(),
        lambda: plt.colorbar(plt.imshow(np.eye(3))),
        lambda: plt.subplot_mosaic("AB;CC"),
        with_a_long_legend,
    ],
)
def test_on_a_phone_the_smallest_labels_have_nine_pixels(outputs, draw):
    draw()
    plots.show("A caption.", alt="A plot.")
    inches = decode(outputs[0][1]["narrow"]).width / 200
    pixels_per_point = min(100, 330 / inches) / 72
    assert mpl.rcParams["xtick.labelsize"] * pixels_per_point >= 9


def test_on_a_slide_the_smallest_labels_have_about_24_pixels(outputs):
    panels(1, 2)
    plots.show("A caption.", alt="A plot.")
    width, height = np.divide(decode(outputs[0][1]["slide"]).size, 200)
    pixels_per_point = min(1160 / width, 480 / height) / 72
    assert 22 <= mpl.rcParams["xtick.labelsize"] * pixels_per_point <= 26


def test_on_a_phone_panels_stack_and_each_has_the_labels_that_they_shared():
    figure, axes = panels(1, 3, sharey=True)
    axes[0, 2].set_title("last")
    stacked = laid_out(figure).axes
    assert stacked[0].bbox.y0 > stacked[1].bbox.y1 > stacked[1].bbox.y0 > stacked[2].bbox.y1
    assert [ax.get_title() for ax in stacked] == ["", "", "last"]
    assert all(ax.get_yticklabels() and ax.get_ylabel() == "height" for ax in stacked)


@pytest.mark.parametrize(("columns", "expected"), [(5, 5), (8, 4), (7, 4)])
def test_on_a_phone_thumbnails_stay_several_to_a_row(columns, expected):
    figure, axes = plt.subplots(2, columns)
    for ax in axes.flat:
        ax.imshow(np.eye(8))
        ax.set_axis_off()
    assert len({round(ax.bbox.x0) for ax in laid_out(figure).axes}) == expected


def test_on_a_phone_a_lone_panels_legend_covers_no_data():
    figure, axes = panels(1, 1)
    axes[0, 0].legend()
    narrow = laid_out(figure)
    (legend,) = narrow.legends
    assert len(legend.get_texts()) == 5
    assert legend.get_window_extent().y0 >= narrow.axes[0].bbox.y1


@pytest.mark.parametrize(
    ("shape", "expected"), [((1, 2), True), ((1, 3), True), ((1, 1), False), ((2, 2), False)]
)
def test_only_a_row_that_became_a_column_counts_as_stacked(shape, expected):
    figure, _ = panels(*shape)
    assert is_stacked(figure, narrowed(figure)) == expected


def test_show_leaves_the_figure_fit_to_be_saved(outputs):
    figure, axes = panels(1, 2)
    plots.show("A line (left) and a line (right).", alt="Lines.")
    assert figure.get_size_inches().tolist() == [7, 3]
    assert [ax.get_title() for ax in axes.flat] == ["", ""]


def test_show_needs_a_figure():
    with pytest.raises(ValueError, match="no figure to show"):
        plots.show("A caption.", alt="Nothing.")


@pytest.mark.parametrize("page", ["#ffffff", "#14181e"])
@pytest.mark.parametrize("color", [*plots.COLORS[:4], plots.GREY])
def test_main_colors_stand_out_on_light_and_dark_pages(color, page):
    darker, lighter = sorted([luminance(color), luminance(page)])
    assert (lighter + 0.05) / (darker + 0.05) >= 3


def test_to_triangle_puts_the_classes_left_right_and_top():
    np.testing.assert_allclose(plots.to_triangle(np.eye(3)), [[0, 0], [1, 0], [0.5, 0.75**0.5]])


def test_to_triangle_maps_directions_and_outside_points():
    start, direction = np.array([0.2, 0.3, 0.5]), np.array([1.0, 0.0, -1.0])
    end = plots.to_triangle(start + direction)
    np.testing.assert_allclose(end, plots.to_triangle(start) + plots.to_triangle(direction))
    assert end[1] < 0


def test_to_triangle_keeps_leading_axes():
    assert plots.to_triangle(np.ones((4, 0, 3))).shape == (4, 0, 2)


@pytest.mark.parametrize("parts", [1.0, [0.5, 0.5], np.ones((3, 4))])
def test_to_triangle_needs_three_parts(parts):
    with pytest.raises(ValueError, match="parts must have 3 entries"):
        plots.to_triangle(parts)


def test_triangle_names_its_corners_and_grows_to_hold_outside_points():
    _, ax = plt.subplots()
    plots.triangle(ax, ["a", "b", "c"])
    assert [text.get_text() for text in ax.texts] == ["a", "b", "c"]
    np.testing.assert_allclose([text.xy for text in ax.texts], plots.to_triangle(np.eye(3)))
    ax.scatter(*plots.to_triangle([-1, 2, 0]))
    assert ax.get_xlim()[1] > 2


@pytest.mark.parametrize("names", ["abc", ["a", "b"]])
def test_triangle_needs_three_names(names):
    with pytest.raises(ValueError, match="names must hold 3 names"):
        plots.triangle(plt.gca(), names)
