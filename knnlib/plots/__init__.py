"""The book's plot style, and the matplotlib functions that several chapters use."""

from knnlib.exceptions import import_optional_dependency

import_optional_dependency("matplotlib", "plots")

from knnlib.plots.drawing import (  # noqa: E402
    decision_regions,
    heatmap,
    link_neighbors,
    mark_query,
    scatter_classes,
)
from knnlib.plots.regions import grid  # noqa: E402
from knnlib.plots.style import COLORS, class_style, use_style  # noqa: E402

__all__ = [
    "COLORS",
    "class_style",
    "decision_regions",
    "grid",
    "heatmap",
    "link_neighbors",
    "mark_query",
    "scatter_classes",
    "use_style",
]
