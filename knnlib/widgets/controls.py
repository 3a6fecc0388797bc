"""The controls of an interactive figure. Each consists of one or more native HTML inputs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knnlib.plots.regions import check_points
from knnlib.widgets.axis import format_value

MAX_RADIO_BUTTONS = 5


@dataclass
class InputSpec:
    """One HTML input: its label, the label of each option, and the initially selected index."""

    label: str
    options: list[str]
    initial_index: int


class Control:
    """Base class of the controls that :func:`explore` accepts.

    If the control is draggable, ``drag_points`` holds the data coordinates of each of its values
    in the plot with index ``panel``. Otherwise it is None.
    """

    def __init__(self, kind: str, label: str, inputs: list[InputSpec]) -> None:
        self.kind, self.label, self.inputs = kind, label, inputs
        self.drag_points: NDArray[np.float64] | None = None
        self.panel = 0

    def get_value(self, indices: Sequence[int]) -> Any:
        """Return the scene function's argument, given the selected index of each input."""
        raise NotImplementedError


class _SingleSelectControl(Control):
    def __init__(
        self, label: str, values: Iterable[Any], start: Any, fmt: str, at: ArrayLike | None
    ) -> None:
        keys = values.tolist() if isinstance(values, np.ndarray) else list(values)
        self.values = list(values.values()) if isinstance(values, Mapping) else keys
        options = [format_value(key, fmt) for key in keys]
        if len(options) < 2 or len(set(options)) < len(options):
            raise ValueError(
                f"Control {label!r} requires at least 2 values, all distinct after formatting; "
                f"got {options}."
            )
        initial_option = options[0] if start is None else format_value(start, fmt)
        if initial_option not in options:
            raise ValueError(
                f"Control {label!r} requires start to be one of {options}; got {initial_option}."
            )
        super().__init__("", label, [InputSpec(label, options, options.index(initial_option))])
        if at is not None:
            self.drag_points = check_points(at)
            if len(self.drag_points) != len(options):
                raise ValueError(
                    f"Control {label!r} requires one point in `at` per value; "
                    f"got {len(self.drag_points)} for {len(options)} values."
                )

    def get_value(self, indices: Sequence[int]) -> Any:
        return self.values[indices[0]]


class Slider(_SingleSelectControl):
    """A slider over ``values``: an iterable, or a mapping from displayed keys to passed values.

    ``play`` adds a button that animates through the values. ``at`` holds one point per value and
    adds a drag handle that snaps to those points in the plot with index ``panel``.

    Examples
    --------
    >>> Slider("p", [1, 2, float("inf")], start=2).inputs
    [InputSpec(label='p', options=['1', '2', '∞'], initial_index=1)]
    """

    def __init__(
        self,
        label: str,
        values: Iterable[Any],
        start: Any = None,
        *,
        fmt: str = "{:,g}",
        play: bool = False,
        at: ArrayLike | None = None,
        panel: int = 0,
    ) -> None:
        super().__init__(label, values, start, fmt, at)
        self.kind, self.panel = "player" if play else "slider", panel


class Choice(_SingleSelectControl):
    """Radio buttons, or a drop-down list for more than ``MAX_RADIO_BUTTONS`` values.

    The parameters are those of :class:`Slider`.
    """

    def __init__(
        self,
        label: str,
        values: Iterable[Any],
        start: Any = None,
        *,
        at: ArrayLike | None = None,
        panel: int = 0,
    ) -> None:
        super().__init__(label, values, start, "{:,g}", at)
        self.kind = "radio" if len(self.values) <= MAX_RADIO_BUTTONS else "select"
        self.panel = panel


class Toggle(Control):
    """A checkbox. The scene function receives ``True`` or ``False``."""

    def __init__(self, label: str, start: bool = False) -> None:
        super().__init__("toggle", label, [InputSpec(label, ["off", "on"], int(start))])

    def get_value(self, indices: Sequence[int]) -> bool:
        return bool(indices[0])


class Bits(Control):
    """An editable bit vector. The scene function receives an array of zeros and ones."""

    def __init__(self, label: str, start: Sequence[int]) -> None:
        if len(start) == 0 or not set(start) <= {0, 1}:
            raise ValueError(
                f"Control {label!r} requires start to be a non-empty sequence of zeros and ones; "
                f"got {start}."
            )
        inputs = [
            InputSpec(f"{label}, bit {number}", ["0", "1"], int(bit))
            for number, bit in enumerate(start, 1)
        ]
        super().__init__("bits", label, inputs)

    def get_value(self, indices: Sequence[int]) -> NDArray[np.int_]:
        return np.array(indices)


class Point(Control):
    """A draggable point in the plot with index ``panel``. It snaps to the values of two sliders.

    The scene function receives an array of its two coordinates.
    """

    def __init__(self, label: str, x: Slider, y: Slider, *, panel: int = 0) -> None:
        super().__init__("point", label, x.inputs + y.inputs)
        self._grid = np.stack(np.meshgrid(x.values, y.values, indexing="ij"), axis=-1)
        self.drag_points, self.panel = check_points(self._grid.reshape(-1, 2)), panel

    def get_value(self, indices: Sequence[int]) -> NDArray[np.float64]:
        return self._grid[indices[0], indices[1]].astype(float)
