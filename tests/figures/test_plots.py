import itertools

import matplotlib as mpl
import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays
from hypothesis.strategies import integers
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.path import Path

from knnlib import plots
from knnlib.plots.regions import compute_class_contours
from knnlib.plots.style import CLASS_COLORS, PALETTE


@pytest.fixture
def ax():
    return Figure().subplots()


def compute_luminance(color):
    rgb = np.array(to_rgb(color))
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize(
    ("name", "theme"), list(itertools.product(["ink", "muted", "blue"], [0, 1]))
)
def test_text_colors_meet_wcag_contrast_in_both_themes(name, theme):
    dark, light = sorted(compute_luminance(PALETTE[key][theme]) for key in (name, "paper"))
    assert (light + 0.05) / (dark + 0.05) >= 4.5


def test_use_style_sets_color_cycle_and_is_idempotent():
    with mpl.rc_context():
        plots.use_style()
        plots.use_style()
        colors = mpl.rcParams["axes.prop_cycle"].by_key()["color"]
    assert colors == [plots.COLORS[name] for name in CLASS_COLORS]


def test_class_styles_differ_in_marker_and_color():
    styles = [plots.class_style(i) for i in range(56)]
    assert len({style["marker"] for style in styles[:7]}) == 7
    assert len({tuple(style.values()) for style in styles}) == 56


def test_class_color_is_stable_when_another_class_is_absent(ax):
    plots.scatter_classes(ax, [[1, 2], [3, 4]], ["b", "b"], classes=["a", "b"])
    absent, present = ax.collections
    assert len(absent.get_offsets()) == 0
    assert present.get_offsets().tolist() == [[1, 2], [3, 4]]
    assert (present.get_label(), to_hex(present.get_facecolor()[0])) == (
        "b",
        plots.COLORS["orange"],
    )


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[1, 2, 3]], ["a"], r"shape \(2,\) or \(n, 2\); got \(1, 3\)"),
        ([[1, 2]], ["a", "a"], r"y must have shape \(1,\)"),
        ([[1, 2]], ["c"], "label c, which is not in classes"),
    ],
)
def test_scatter_classes_rejects_invalid_input(ax, X, y, message):
    with pytest.raises(ValueError, match=message):
        plots.scatter_classes(ax, X, y, classes=["a"])


@given(arrays(int, (7, 7), elements=integers(0, 2)))
def test_contours_contain_exactly_the_grid_points_of_their_class(labels):
    interior_points = plots.grid((0, 1), (0, 1), 7).reshape(7, 7, 2)[1:-1, 1:-1].reshape(-1, 2)
    for label, contours in enumerate(compute_class_contours(labels, [0, 1, 2])):
        crossings = sum(
            (Path(contour).contains_points(interior_points) for contour in contours), np.zeros(25)
        )
        assert np.array_equal(crossings % 2 == 1, labels[1:-1, 1:-1].ravel() == label)


def test_decision_regions_match_predictions_and_omit_unknown_labels(ax):
    ax.set(xlim=(10, 20), ylim=(-1, 1))
    plots.decision_regions(ax, lambda P: np.where(P[:, 0] < 13, "a", "rejected"), ["a", "b"])
    left_path, empty_path = (patch.get_path() for patch in ax.patches)
    assert left_path.get_extents().extents == pytest.approx([10, -1, 13, 1], abs=0.05)
    assert len(empty_path.vertices) == 0
    assert ax.get_xlim() == (10, 20)


def test_link_neighbors_draws_one_segment_per_neighbor(ax):
    plots.link_neighbors(ax, (0, 1), [[2, 3], [4, 5]])
    plots.mark_query(ax, (0, 1))
    segments, _, star = ax.collections
    assert np.array_equal(segments.get_segments(), [[[0, 1], [2, 3]], [[0, 1], [4, 5]]])
    assert star.get_offsets().tolist() == [[0, 1]]


def test_heatmap_text_contrasts_with_cell_color(ax):
    plots.heatmap(ax, [[-1, np.nan, 9]], ["row"], "abc")
    annotations = [(text.get_text(), text.get_position(), text.get_color()) for text in ax.texts]
    assert annotations == [
        ("−1", (0, 0), plots.COLORS["ink"]),
        ("9", (2, 0), plots.COLORS["paper"]),
    ]
