import base64
import re
from pathlib import Path

import numpy as np
import pytest

from knnlib.widgets import (
    Axis,
    Bits,
    Cell,
    Choice,
    Plot,
    Point,
    Slider,
    Table,
    Toggle,
    bar_chart,
    explore,
    figure,
)
from knnlib.widgets.states import record_states
from knnlib.widgets.static_image import draw_initial_state


def create_square_plot(**options):
    """Return a plot in which one data unit is 1,000 axis positions."""
    return Plot(Axis("x", 0, 4), Axis("y", 0, 4), **options)


def decode_vertices(mark):
    return [np.frombuffer(run, np.int64).reshape(-1, 2).tolist() for run in mark.vertex_arrays]


def draw_points(x):
    plot = create_square_plot()
    plot.points([[1, 1], [2, 2]], label="fixed")
    plot.points((x, 3), color="red")
    return plot, f"At {x}."


def test_documentation_example_runs():
    documentation = (Path(__file__).parents[2] / "docs" / "figures.md").read_text(encoding="utf-8")
    namespace = {}
    exec(re.search(r"```python\n(.*?)```", documentation, re.DOTALL)[1], namespace)
    assert namespace["draw_vote"](np.array([3, 2]), 3)[-1] == "The predicted class is b."


def test_states_are_in_row_major_order_and_receive_control_values():
    def draw_scene(**values):
        text = " ".join(str(value) for value in values.values())
        return Table([[text]]), text

    controls = {"a": Choice("a", {"one": 1, "two": 2}), "b": Bits("b", [0, 1]), "c": Toggle("c")}
    data = record_states(draw_scene, controls)
    readouts = [data["pool"][state[0]] for state in data["states"]]
    assert readouts[:3] == ["1 [0 0] False", "1 [0 0] True", "1 [0 1] False"]
    assert (len(readouts), readouts[-1]) == (16, "2 [1 1] True")


def test_constant_mark_is_stored_once():
    data = record_states(draw_points, {"x": Slider("x", [1, 2, 3])})
    marks = [entry[2] for entry in data["pool"] if isinstance(entry, list) and entry[0] == "points"]
    assert marks == [[[1000, 1000, 1000, 1000]], [[1000, 3000]], [[2000, 3000]], [[3000, 3000]]]


def test_static_image_shows_initial_state():
    static_figure = draw_initial_state(
        record_states(draw_points, {"x": Slider("x", [1, 2, 3], start=2)})
    )
    assert static_figure.axes[0].lines[1].get_xydata().tolist() == [[2000, 3000]]
    assert static_figure.get_supxlabel().strip() == "Shown for x: 2.\nAt 2."
    assert [text.get_text() for text in static_figure.legends[0].texts] == ["fixed"]


def test_mime_bundle_contains_widget_png_and_alt_text():
    bundle, _ = explore(draw_points, alt="Dots.", x=Slider("x", [1, 2]))._repr_mimebundle_()
    assert "model_id" in bundle["application/vnd.jupyter.widget-view+json"]
    assert base64.b64decode(bundle["image/png"]).startswith(b"\x89PNG")
    assert bundle["text/plain"] == "Dots."


@pytest.mark.parametrize(
    ("axis", "ticks"),
    [
        (Axis("", -0.2, 0.2, ticks=[-0.2, 0, 9]), [(0, "−0.2"), (2000, "0")]),
        (Axis("", 1, 0, ticks={0: "no", 1: "yes"}), [(4000, "no"), (0, "yes")]),
        (
            Axis("", 0, 1),
            [(800 * i, text) for i, text in enumerate(["0", "0.2", "0.4", "0.6", "0.8", "1"])],
        ),
        (Axis("", 1, 10, log=True), [(0, "1"), (1204, "2"), (2796, "5"), (4000, "10")]),
        (Axis("", 0, 1, ticks=()), []),
    ],
)
def test_compute_ticks_returns_positions_and_labels(axis, ticks):
    assert axis.compute_ticks() == ticks


def test_line_is_split_at_nan():
    plot = create_square_plot()
    plot.line([0, 1, 2, 3, 4], [1, 1, np.nan, 2, 2])
    assert decode_vertices(plot.marks[0]) == [
        [[0, 1000], [1000, 1000]],
        [[3000, 2000], [4000, 2000]],
    ]


def test_text_outside_axis_limits_is_omitted():
    plot = create_square_plot()
    plot.text([[5, 1], [4, 0]], ["out", "edge"])
    assert (decode_vertices(plot.marks[0]), plot.marks[0].texts) == ([[[4000, 0]]], ("edge",))


def test_empty_input_produces_empty_marks():
    plot = create_square_plot()
    plot.segments((1, 1), np.empty((0, 2)))
    plot.rings([])
    assert [mark.vertex_arrays for mark in plot.marks] == [(), ()]


def test_histogram_baseline_is_zero():
    plot = create_square_plot()
    plot.bars([1, 2], [3])
    assert decode_vertices(plot.marks[0]) == [[[1000, 0], [2000, 0], [2000, 3000], [1000, 3000]]]


def test_class_color_is_stable_when_a_region_is_empty():
    plot = create_square_plot(classes=["a", "b"])
    plot.regions(lambda points: np.full(len(points), "b"))
    assert [(m.style.color, len(m.vertex_arrays)) for m in plot.marks] == [
        ("blue", 0),
        ("orange", 1),
    ]


def test_bar_chart_labels_out_of_range_and_nan_values():
    chart = bar_chart("abc", [-0.5, 7, np.nan], Axis("", -1, 1))
    assert [mark.texts for mark in chart.marks[1::2]] == [("−0.5",), ("7",), ("undefined",)]


def test_control_that_affects_only_the_readout_is_rejected():
    controls = {"x": Slider("x", [1, 2]), "idle": Toggle("Idle")}
    with pytest.raises(ValueError, match="'Idle' has no effect"):
        record_states(lambda x, idle: (draw_points(x)[0], str(idle)), controls)


def test_state_limit_is_checked_before_scene_is_called():
    with pytest.raises(ValueError, match="32,768 states"):
        record_states(
            lambda bits: pytest.fail("scene was called."), {"bits": Bits("bits", [0] * 15)}
        )


def test_data_above_size_limit_is_rejected(monkeypatch):
    monkeypatch.setattr(figure, "MAX_COMPRESSED_BYTES", 100)
    with pytest.raises(ValueError, match="the limit is 100"):
        explore(draw_points, alt="Dots.", x=Slider("x", [1, 2]))


def test_scene_error_reports_its_arguments():
    with pytest.raises(ValueError, match="points must be finite") as exception_info:
        record_states(draw_points, {"x": Slider("x", [1, np.inf])})
    assert exception_info.value.__notes__ == ["The scene function was called with {'x': inf}."]


OUT_OF_RANGE_POINT = Point("q", Slider("x", [0, 5]), Slider("y", [0, 1]))


@pytest.mark.parametrize(
    ("invalid_call", "message"),
    [
        (lambda: Slider("k", [1, 3], start=2), r"start to be one of \['1', '3'\]; got 2"),
        (lambda: Slider("k", [0.11, 0.12], fmt="{:.1f}"), "distinct after formatting"),
        (lambda: Slider("k", [1, 2], at=[[0, 0]]), "per value; got 1 for 2 values"),
        (lambda: Bits("x", [0, 2]), "zeros and ones"),
        (lambda: Axis("x", 1, 1), "distinct, finite"),
        (lambda: Axis("x", 0, 1, log=True), "positive limits"),
        (
            lambda: create_square_plot().points((1, 1), color="mauve"),
            "color must be one of .*; got 'mauve'",
        ),
        (lambda: create_square_plot().text((1, 1), ["a", "b"]), "same length; got 1 and 2"),
        (lambda: create_square_plot().regions([0] * 4), "non-empty classes"),
        (
            lambda: create_square_plot(classes=[0]).regions([0] * 5),
            r"resolution \*\* 2 elements.*; got 5",
        ),
        (lambda: Table([[1, 2], [3]]), r"same length; got lengths \[1, 2\]"),
        (lambda: Table([[Cell(1, strength=2)]]), "between 0 and 1"),
        (lambda: explore(draw_points, alt=" ", x=Slider("x", [1, 2])), "alt"),
        (lambda: explore(draw_points, alt="Dots.", x=[1, 2]), "x must be a Slider"),
        (lambda: explore(draw_points, alt="Dots."), "at least one control"),
        (
            lambda: record_states(lambda x: create_square_plot(), {"x": Toggle("x")}),
            "followed by a str; got Plot",
        ),
        (
            lambda: record_states(
                lambda x: (*[create_square_plot()] * (1 + x), ""), {"x": Toggle("x")}
            ),
            "every state",
        ),
        (
            lambda: record_states(lambda q: (create_square_plot(), ""), {"q": OUT_OF_RANGE_POINT}),
            "outside the axis limits",
        ),
        (
            lambda: record_states(lambda q: (Table([[1]]), ""), {"q": OUT_OF_RANGE_POINT}),
            "not the index of a Plot",
        ),
        (lambda: record_states(lambda x: (1, ""), {"x": Toggle("x")}), "must be a Plot or a Table"),
    ],
)
def test_invalid_arguments_raise_descriptive_errors(invalid_call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        invalid_call()
