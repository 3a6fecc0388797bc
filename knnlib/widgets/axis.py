"""Map data coordinates to integer axis positions, so that the renderers need no scale logic."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knnlib._utils.ticks import generate_ticks

# Axis positions range from 0 to MAX_POSITION, which gives several positions per pixel.
MAX_POSITION = 4000


def format_value(value: Any, fmt: str = "{:,g}") -> str:
    """Format a number with ``fmt`` and Unicode minus and infinity signs. Other types use ``str``.

    Examples
    --------
    >>> [format_value(value) for value in (-0.1 - 0.2, float("inf"), 2500, "cosine")]
    ['−0.3', '∞', '2,500', 'cosine']
    """
    if not isinstance(value, Real):
        return str(value)
    # Adding 0.0 converts -0.0 to 0.0.
    number = value if isinstance(value, int) else round(float(value), 12) + 0.0
    text = fmt.format(number) if abs(number) != math.inf else str(number).replace("inf", "∞")
    return "−" + text[1:] if text.startswith("-") else text


@dataclass(unsafe_hash=True)
class Axis:
    """One axis of a plot, from ``low`` to ``high``.

    ``ticks`` is a list of values or a mapping from values to tick labels. By default the ticks
    are generated from the limits. ``ticks=()`` disables them.

    Examples
    --------
    >>> Axis("k", 1, 100, log=True).compute_ticks()
    [(0, '1'), (2000, '10'), (4000, '100')]
    """

    label: str
    low: float
    high: float
    ticks: Iterable[Any] | None = None
    log: bool = False

    def __post_init__(self) -> None:
        limits = f"low={self.low}, high={self.high}"
        if not math.isfinite(self.high - self.low) or self.low == self.high:
            raise ValueError(f"Axis {self.label!r} requires distinct, finite limits; got {limits}.")
        if self.log and min(self.low, self.high) <= 0:
            raise ValueError(
                f"Axis {self.label!r} with log=True requires positive limits; got {limits}."
            )
        if isinstance(self.ticks, Mapping):
            self.ticks = tuple((value, str(label)) for value, label in self.ticks.items())
        elif self.ticks is not None:
            self.ticks = tuple((value, format_value(value)) for value in self.ticks)

    def compute_positions(self, values: ArrayLike) -> NDArray[np.float64]:
        """Map ``values`` to positions: ``low`` to 0 and ``high`` to ``MAX_POSITION``."""
        data = np.asarray(values, dtype=float)
        if not self.log:
            return (data - self.low) * (MAX_POSITION / (self.high - self.low))
        if (data <= 0).any():
            raise ValueError(
                f"Axis {self.label!r} with log=True requires positive values; "
                f"got {np.nanmin(data)}."
            )
        return np.log(data / self.low) * (MAX_POSITION / math.log(self.high / self.low))

    def compute_ticks(self) -> list[tuple[int, str]]:
        """Return the position and the label of each tick within the limits.

        The browser and the static image both draw these ticks and generate none of their own.
        """
        ticks = self.ticks
        if ticks is None:
            values = generate_ticks(*sorted((self.low, self.high)), log=self.log)
            ticks = [(value, format_value(value, "{:,.10g}")) for value in values]
        ticks = [(round(float(self.compute_positions(value))), label) for value, label in ticks]
        return [(position, label) for position, label in ticks if 0 <= position <= MAX_POSITION]
