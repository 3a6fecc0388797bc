"""Interactive figures that run without a kernel. Python precomputes every state."""

from knnlib.exceptions import import_optional_dependency

import_optional_dependency("anywidget", "plots")

from knnlib.widgets.axis import Axis  # noqa: E402
from knnlib.widgets.controls import Bits, Choice, Point, Slider, Toggle  # noqa: E402
from knnlib.widgets.figure import explore  # noqa: E402
from knnlib.widgets.panels import Cell, Table, bar_chart  # noqa: E402
from knnlib.widgets.plot import Plot  # noqa: E402

__all__ = [
    "Axis",
    "Bits",
    "Cell",
    "Choice",
    "Plot",
    "Point",
    "Slider",
    "Table",
    "Toggle",
    "bar_chart",
    "explore",
]
