"""Plotting functions that draw on a matplotlib ``Axes``."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.image import AxesImage
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from knnlib.plots.regions import (
    PredictFunction,
    check_points,
    compute_class_contours,
    grid,
    split_by_class,
)
from knnlib.plots.style import (
    COLORS,
    MARKER_SCALE,
    REGION_OPACITY,
    SEQUENTIAL_COLORMAP,
    class_style,
)


def scatter_classes(
    ax: Axes,
    X: ArrayLike,
    y: ArrayLike,
    classes: Sequence[Any] | None = None,
    *,
    size: float = 6,
    **options: Any,
) -> None:
    """Draw the two columns of ``X``, with a colour, a marker and a legend entry for each class.

    ``classes`` sets the class order and defaults to the sorted labels of ``y``. ``size`` is the
    marker width in points. ``options`` are passed to ``ax.scatter``.
    """
    classes = np.unique(np.asarray(y)).tolist() if classes is None else classes
    for index, points in enumerate(split_by_class(X, y, classes)):
        style: dict[str, Any] = {**class_style(index), "label": str(classes[index]), "zorder": 3}
        style |= {"edgecolors": COLORS["paper"], "linewidths": 0.5}
        style["s"] = (size * MARKER_SCALE[style["marker"]]) ** 2
        ax.scatter(points[:, 0], points[:, 1], **(style | options))


def decision_regions(
    ax: Axes, predict: PredictFunction, classes: Sequence[Any], *, resolution: int = 200
) -> None:
    """Fill the current axis limits with the colour of the class that ``predict`` returns.

    Regions whose prediction is not in ``classes``, such as rejected queries, are not filled.
    """
    xlim, ylim = ax.get_xlim(), ax.get_ylim()
    labels = predict(grid(xlim, ylim, resolution))
    origin, extent = np.array([xlim[0], ylim[0]]), np.array([xlim[1] - xlim[0], ylim[1] - ylim[0]])
    for index, contours in enumerate(compute_class_contours(labels, classes)):
        color = class_style(index)["color"]
        path = Path.make_compound_path(
            *(Path(origin + extent * contour, closed=True) for contour in contours)
        )
        face_color, edge_color = to_rgba(color, REGION_OPACITY), to_rgba(color, 0.6)
        ax.add_artist(PathPatch(path, facecolor=face_color, edgecolor=edge_color, linewidth=0.6))
    ax.set(xlim=xlim, ylim=ylim)
    ax.grid(False)


def mark_query(ax: Axes, query: ArrayLike, label: str | None = "query") -> None:
    """Draw one or more query points with a star marker."""
    x, y = check_points(query).T
    color, edge_color = COLORS["ink"], COLORS["paper"]
    ax.scatter(x, y, s=240, marker="*", color=color, edgecolors=edge_color, label=label, zorder=5)


def link_neighbors(ax: Axes, query: ArrayLike, neighbors: ArrayLike) -> None:
    """Draw a segment from ``query`` to each of ``neighbors``, and circle each neighbour."""
    ends, color = check_points(neighbors), COLORS["ink"]
    segments = [[check_points(query)[0], end] for end in ends]
    ax.add_collection(LineCollection(segments, colors=color, linewidths=1, zorder=2))
    ax.scatter(ends[:, 0], ends[:, 1], s=170, facecolors="none", edgecolors=color, zorder=4)


def heatmap(
    ax: Axes,
    values: ArrayLike,
    rows: Sequence[Any],
    columns: Sequence[Any],
    *,
    fmt: str = "{:g}",
    **options: Any,
) -> AxesImage:
    """Draw a heatmap annotated with ``values``. ``options`` are passed to ``ax.imshow``."""
    matrix = np.asarray(values, dtype=float)
    defaults: dict[str, Any] = {"cmap": SEQUENTIAL_COLORMAP, "aspect": "auto"}
    image = ax.imshow(matrix, **(defaults | options))
    brightness = np.asarray(image.to_rgba(matrix))[..., :3] @ [0.3, 0.59, 0.11]
    for i, j in np.argwhere(~np.isnan(matrix)):
        color = COLORS["ink" if brightness[i, j] > 0.5 else "paper"]
        text = fmt.format(matrix[i, j]).replace("-", "−")
        ax.text(j, i, text, ha="center", va="center", color=color, fontsize=9)
    ax.set_xticks(range(matrix.shape[1]), [str(name) for name in columns])
    ax.set_yticks(range(matrix.shape[0]), [str(name) for name in rows])
    ax.tick_params(length=0, labelcolor=COLORS["ink"])
    ax.spines[:].set_visible(False)
    ax.grid(False)
    return image
