"""The plot panel and its graphical marks.

Every drawing method produces marks of four kinds: points, text, path or ellipse.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knnlib.plots.regions import (
    DEFAULT_RESOLUTION,
    PredictFunction,
    check_points,
    compute_class_contours,
    grid,
    split_by_class,
)
from knnlib.plots.style import MARKER_SCALE, PALETTE, REGION_OPACITY, get_class_color_and_marker
from knnlib.widgets.axis import MAX_POSITION, Axis

# The direction (dx, dy) from an anchor point to its text, for each value of `side`.
TEXT_OFFSETS = {
    "center": (0, 0),
    "left": (-1, 0),
    "right": (1, 0),
    "above": (0, 1),
    "below": (0, -1),
}


class Style(NamedTuple):
    """The visual properties of a mark. Lengths are in pixels, and ``fill`` is the fill opacity."""

    color: Any = "ink"
    width: float = 1.5
    fill: float = 0
    opacity: float = 1
    dash: bool = False
    arrow: bool = False
    closed: bool = False
    marker: str = "o"
    size: float = 9
    side: str = "center"
    bold: bool = False
    label: str = ""


class Mark(NamedTuple):
    """Geometry that is drawn in one style.

    Each vertex array holds int64 (x, y) positions as bytes, which makes the mark hashable.
    """

    kind: str
    vertex_arrays: tuple[bytes, ...]
    style: Style
    texts: tuple[str, ...] = ()


class PlotLayout(NamedTuple):
    """The axes, title and size of a plot. ``height`` (pixels), if set, overrides ``aspect``."""

    x: Axis
    y: Axis
    title: str
    aspect: float
    height: float | None
    width: float
    gridlines: bool


class Plot:
    """A panel with two axes. Marks are drawn in the order in which they are added.

    Parameters
    ----------
    x, y : Axis
    classes : sequence
        The class labels for ``scatter`` and ``regions``. Each is also a valid ``color``.
    aspect : float or "equal"
        The ratio of height to width. "equal" gives both axes the same scale.
    height : float, optional
        A fixed height in pixels. Overrides ``aspect``.
    width : float
        The width relative to the other panels of the figure.

    Every drawing method takes the fields of :class:`Style` as keyword arguments.

    Examples
    --------
    >>> plot = Plot(Axis("x", 0, 4), Axis("y", 0, 2), classes=["a", "b"], aspect="equal")
    >>> plot.scatter([[1, 1], [3, 1]], ["b", "a"])
    >>> plot.layout.aspect, [mark.style.color for mark in plot.marks]
    (0.5, ['blue', 'orange'])
    """

    def __init__(
        self,
        x: Axis,
        y: Axis,
        *,
        classes: Iterable[Any] = (),
        title: str = "",
        aspect: float | Literal["equal"] = 0.66,
        height: float | None = None,
        width: float = 2,
        gridlines: bool = True,
    ) -> None:
        if aspect == "equal":
            aspect = abs((y.high - y.low) / (x.high - x.low))
        self.layout = PlotLayout(x, y, title, float(aspect), height, width, gridlines)
        self.classes = list(classes)
        self.marks: list[Mark] = []

    def points(self, points: ArrayLike, **style: Any) -> None:
        """Draw markers. If ``color`` is a class label, ``marker`` defaults to that of the class."""
        if style.get("color") in self.classes:
            _, marker = get_class_color_and_marker(self.classes.index(style["color"]))
            style.setdefault("marker", marker)
        positions = self.compute_positions(points)
        self._add_mark("points", [positions[_is_within_limits(positions)]], {"fill": 1} | style)

    def scatter(self, X: ArrayLike, y: ArrayLike, **style: Any) -> None:
        """Draw points by class, with a legend entry for each class."""
        for label, points in zip(self.classes, split_by_class(X, y, self.classes), strict=True):
            self.points(points, **{"color": label, "label": str(label)} | style)

    def rings(self, points: ArrayLike, **style: Any) -> None:
        """Highlight each point with an unfilled circle."""
        self.points(points, **{"fill": 0, "size": 18, "marker": "o"} | style)

    def text(self, points: ArrayLike, texts: str | Iterable[Any], **style: Any) -> None:
        """Draw one text label per point, offset in the direction ``side``."""
        positions = self.compute_positions(points)
        labels = [texts] if isinstance(texts, str) else [str(text) for text in texts]
        if len(labels) != len(positions):
            raise ValueError(
                "points and texts must have the same length; "
                f"got {len(positions)} and {len(labels)}."
            )
        visible_indices = np.flatnonzero(_is_within_limits(positions))
        visible_labels = [labels[i] for i in visible_indices]
        self._add_mark("text", [positions[visible_indices]], {"size": 13} | style, visible_labels)

    def line(self, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
        """Draw a polyline, interrupted at each NaN."""
        points = np.column_stack([np.asarray(x, dtype=float), np.asarray(y, dtype=float)])
        chunks = np.split(points, np.flatnonzero(np.isnan(points).any(axis=1)))
        vertex_arrays = [
            self.compute_positions(chunk[1:] if i else chunk) for i, chunk in enumerate(chunks)
        ]
        self._add_mark("path", vertex_arrays, {"width": 2.25} | style)

    def segments(self, starts: ArrayLike, ends: ArrayLike, **style: Any) -> None:
        """Draw line segments from ``starts`` to ``ends``. A single point is broadcast."""
        pairs = np.broadcast_arrays(self.compute_positions(starts), self.compute_positions(ends))
        self._add_mark("path", np.stack(pairs, axis=1), style)

    def hline(self, y: float, **style: Any) -> None:
        """Draw a dashed horizontal line across the plot."""
        x = self.layout.x
        self.segments((x.low, y), (x.high, y), **{"color": "muted", "dash": True} | style)

    def vline(self, x: float, **style: Any) -> None:
        """Draw a dashed vertical line across the plot."""
        y = self.layout.y
        self.segments((x, y.low), (x, y.high), **{"color": "muted", "dash": True} | style)

    def polygon(self, corners: ArrayLike, **style: Any) -> None:
        """Draw a filled polygon."""
        self._add_mark(
            "path", [self.compute_positions(corners)], {"closed": True, "fill": 0.12} | style
        )

    def boxes(self, lows: ArrayLike, highs: ArrayLike, **style: Any) -> None:
        """Draw rectangles, given their lower left and upper right corners."""
        low, high = np.broadcast_arrays(self.compute_positions(lows), self.compute_positions(highs))
        corners = np.hstack([low, high])[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]
        self._add_mark("path", corners, {"closed": True, "fill": 0.12, "width": 1} | style)

    def bars(self, edges: ArrayLike, heights: ArrayLike, **style: Any) -> None:
        """Draw a histogram: one bar per pair of consecutive ``edges``."""
        x, tops = np.asarray(edges, dtype=float), np.asarray(heights, dtype=float)
        baseline = np.full(len(tops), self.layout.y.low if self.layout.y.log else 0)
        lows, highs = np.column_stack([x[:-1], baseline]), np.column_stack([x[1:], tops])
        self.boxes(lows, highs, **{"color": "blue", "fill": 0.7, "width": 0} | style)

    def circle(self, center: ArrayLike, radius: ArrayLike, **style: Any) -> None:
        """Draw a circle in data units, or an ellipse if ``radius`` is a pair."""
        if self.layout.x.log or self.layout.y.log:
            raise ValueError("circle requires linear axes; got an axis with log=True.")
        center_point = np.asarray(center, dtype=float)
        vertices = self.compute_positions([center_point, center_point + np.asarray(radius)])
        self._add_mark("ellipse", [vertices], {"closed": True, "fill": 0.06} | style)

    def grid(self, resolution: int = DEFAULT_RESOLUTION) -> NDArray[np.float64]:
        """Return the grid points whose class labels ``regions`` accepts."""
        x, y = self.layout.x, self.layout.y
        if x.log or y.log:
            raise ValueError("grid requires linear axes; got an axis with log=True.")
        return grid((x.low, x.high), (y.low, y.high), resolution)

    def regions(self, labels: PredictFunction | ArrayLike, **style: Any) -> None:
        """Draw decision regions, from a ``predict`` function or its output on ``grid()``.

        Regions whose label is not in ``classes``, such as rejected queries, are not filled.
        """
        if not self.classes:
            raise ValueError("regions requires a Plot with non-empty classes.")
        grid_labels = labels(self.grid()) if callable(labels) else labels
        defaults = {"closed": True, "fill": REGION_OPACITY, "width": 0.6}
        class_contours = compute_class_contours(grid_labels, self.classes)
        for label, contours in zip(self.classes, class_contours, strict=True):
            vertex_arrays = [contour * MAX_POSITION for contour in contours]
            self._add_mark("path", vertex_arrays, defaults | {"color": label} | style)
        self.layout = self.layout._replace(gridlines=False)

    def compute_positions(self, points: ArrayLike) -> NDArray[np.float64]:
        """Map ``points`` from data coordinates to axis positions."""
        data = check_points(points)
        if not np.isfinite(data).all():
            invalid_point = data[~np.isfinite(data).all(axis=1)][0]
            raise ValueError(f"points must be finite; got {invalid_point.tolist()}.")
        positions = np.empty_like(data)
        positions[:, 0] = self.layout.x.compute_positions(data[:, 0])
        positions[:, 1] = self.layout.y.compute_positions(data[:, 1])
        return positions

    def _add_mark(
        self,
        kind: str,
        vertex_arrays: Iterable[Any],
        options: dict[str, Any],
        texts: Sequence[str] = (),
    ) -> None:
        style = Style(**options)
        if style.color in self.classes:
            color, _ = get_class_color_and_marker(self.classes.index(style.color))
            style = style._replace(color=color)
        check_option("color", style.color, PALETTE)
        check_option("marker", style.marker, MARKER_SCALE)
        check_option("side", style.side, TEXT_OFFSETS)
        buffers = tuple(
            np.rint(vertices).astype(np.int64).tobytes()
            for vertices in vertex_arrays
            if len(vertices)
        )
        self.marks.append(Mark(kind, buffers, style, tuple(texts)))


def check_option(parameter: str, value: Any, allowed_values: Iterable[str]) -> None:
    """Raise ValueError if ``value`` is not in ``allowed_values``."""
    if value not in allowed_values:
        raise ValueError(f"{parameter} must be one of {list(allowed_values)}; got {value!r}.")


def _is_within_limits(positions: NDArray[np.float64]) -> NDArray[np.bool_]:
    midpoint = MAX_POSITION / 2
    return np.asarray((np.abs(positions - midpoint) <= midpoint + 0.5).all(axis=1))
