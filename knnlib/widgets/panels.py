"""Table and bar chart panels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from knnlib.plots.style import PALETTE
from knnlib.widgets.axis import Axis, format_value
from knnlib.widgets.plot import Plot, check_option

BAR_ROW_HEIGHT_PIXELS = 30
# The highest background opacity at which text has sufficient contrast in both themes.
MAX_CELL_OPACITY = 0.42


class Cell(NamedTuple):
    """A table cell with a background ``color``, whose intensity is ``strength`` (0 to 1)."""

    text: Any
    color: str = "blue"
    strength: float = 0.6


@dataclass(unsafe_hash=True)
class Table:
    """A table panel. The first cell of each row is the row header.

    Examples
    --------
    >>> Table([["hits", Cell(3, "green", 1)]], header=["", "count"]).rows
    ((('hits', 'paper', 0.0), ('3', 'green', 0.42)),)
    """

    rows: Iterable[Iterable[Any]]
    header: Sequence[Any] = ()
    title: str = ""
    width: float = 1

    def __post_init__(self) -> None:
        rows = tuple(tuple(_encode_cell(cell) for cell in row) for row in self.rows)
        self.rows, self.header = rows, tuple(format_value(name) for name in self.header)
        lengths = {len(row) for row in (*rows, self.header) if row}
        if len(lengths) != 1:
            raise ValueError(
                f"rows and header must all have the same length; got lengths {sorted(lengths)}."
            )


def _encode_cell(value: Any) -> tuple[str, str, float]:
    cell = value if isinstance(value, Cell) else Cell(value, "paper", 0)
    check_option("color", cell.color, PALETTE)
    if not 0 <= cell.strength <= 1:
        raise ValueError(f"strength must be between 0 and 1; got {cell.strength}.")
    return format_value(cell.text), cell.color, round(MAX_CELL_OPACITY * float(cell.strength), 2)


def bar_chart(
    names: Iterable[Any],
    values: ArrayLike,
    axis: Axis,
    *,
    colors: str | Iterable[Any] = "blue",
    classes: Iterable[Any] = (),
    fmt: str = "{:,.3g}",
    title: str = "",
    width: float = 1,
) -> Plot:
    """Return a horizontal bar chart with value labels. NaN is labelled "undefined".

    ``colors`` is one colour or one per bar. A colour is a palette name or one of ``classes``.
    """
    labels, lengths = [str(name) for name in names], np.asarray(values, dtype=float)
    category_axis = Axis("", len(labels) - 0.5, -0.5, ticks=dict(enumerate(labels)))
    height = BAR_ROW_HEIGHT_PIXELS * len(labels)
    plot = Plot(
        axis,
        category_axis,
        classes=classes,
        title=title,
        height=height,
        width=width,
        gridlines=False,
    )
    bar_colors = [colors] * len(labels) if isinstance(colors, str) else colors
    baseline = axis.low if axis.log else min(max(0, axis.low), axis.high)
    for row, (_, length, color) in enumerate(zip(labels, lengths, bar_colors, strict=True)):
        is_missing = np.isnan(length)
        end = baseline if is_missing else min(max(length, axis.low), axis.high)
        plot.boxes((baseline, row - 0.32), (end, row + 0.32), color=color, fill=0.85, width=0)
        text = "undefined" if is_missing else format_value(length, fmt)
        plot.text((max(baseline, end), row), text, side="right")
    return plot
