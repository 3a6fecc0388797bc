"""Evaluate a scene function for every combination of control values, and serialise the results.

The output of :func:`record_states` is JSON-serialisable. Each distinct object is stored once in
the list ``pool``, and other objects refer to it by its index in that list.

- ``states`` has one entry per combination, in row-major order: the last input varies fastest.
  An entry is ``[readout_index, *panel_indices]``.
- A plot is ``[layout_index, *mark_indices]``. A table is a dict.
- A mark is ``[kind, style_index, vertex_arrays, texts]``, with delta-encoded vertex arrays.
"""

import itertools
import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import Affine2D

from knnlib.plots.style import MARKER_SCALE
from knnlib.widgets.axis import MAX_POSITION
from knnlib.widgets.controls import Control
from knnlib.widgets.panels import Table
from knnlib.widgets.plot import TEXT_OFFSETS, Mark, Plot, Style

MAX_STATES = 20_000
SceneFunction = Callable[..., tuple[Any, ...]]


def record_states(scene: SceneFunction, controls: Mapping[str, Control]) -> dict[str, Any]:
    """Return the data that renders ``scene`` for any combination of the values of ``controls``."""
    inputs = [spec for control in controls.values() for spec in control.inputs]
    shape = [len(spec.options) for spec in inputs]
    if not inputs:
        raise ValueError("An interactive figure requires at least one control.")
    if math.prod(shape) > MAX_STATES:
        raise ValueError(
            f"The controls define {math.prod(shape):,} states; the limit is {MAX_STATES:,}. "
            "Use fewer controls or fewer values per control."
        )
    encoder, states = _SceneEncoder(list(controls.values())), []
    for indices in itertools.product(*map(range, shape)):
        remaining_indices = iter(indices)
        arguments = {
            name: control.get_value([next(remaining_indices) for _ in control.inputs])
            for name, control in controls.items()
        }
        try:
            states.append(encoder.add_scene(scene(**arguments)))
        except Exception as error:
            error.add_note(f"The scene function was called with {arguments}.")
            raise

    panel_indices: Any = np.reshape(states, [*shape, -1])[..., 1:]
    initial_state = tuple(spec.initial_index for spec in inputs)
    for i, spec in enumerate(inputs):
        varied_states = (*initial_state[:i], slice(None), *initial_state[i + 1 :])
        if (panel_indices[varied_states] == panel_indices[initial_state]).all():
            raise ValueError(
                f"Control {spec.label!r} has no effect on the panels in the initial state. "
                "Draw its effect, or change the start values of the other controls."
            )
    return {
        "max_position": MAX_POSITION,
        "text_offsets": TEXT_OFFSETS,
        "marker_vertices": {marker: _compute_marker_vertices(marker) for marker in MARKER_SCALE},
        "controls": [
            {"kind": control.kind, "label": control.label, "inputs": [*map(asdict, control.inputs)]}
            for control in controls.values()
        ],
        "legend": list(encoder.legend.values()),
        "pool": encoder.pool,
        "states": states,
    }


class _SceneEncoder:
    """Intern the objects that a scene function returns, and collect their legend entries."""

    def __init__(self, controls: list[Control]) -> None:
        self.controls = controls
        self.pool: list[Any] = []
        self.pool_indices: dict[Hashable, int] = {}
        self.panel_types: list[type] = []
        # All states share one legend, so that adding or removing a mark causes no layout shift.
        self.legend: dict[str, dict[str, Any]] = {}

    def add_scene(self, result: Any) -> list[int]:
        """Encode one result of the scene function, and return its entry of ``states``."""
        if not (isinstance(result, tuple) and len(result) > 1 and isinstance(result[-1], str)):
            actual = (
                _format_types(list(map(type, result)))
                if isinstance(result, tuple)
                else type(result).__name__
            )
            raise TypeError(
                f"scene must return a tuple of one or more panels followed by a str; got {actual}."
            )
        *panels, readout = result
        panel_types = [type(panel) for panel in panels]
        if panel_types != self.panel_types:
            self._set_panel_types(panel_types)
        return [
            self._intern(readout, str),
            *(self._add_panel(panel, index) for index, panel in enumerate(panels)),
        ]

    def _set_panel_types(self, panel_types: list[type]) -> None:
        actual = _format_types(panel_types)
        if not set(panel_types) <= {Plot, Table}:
            raise TypeError(f"Each panel must be a Plot or a Table; got {actual}.")
        if self.panel_types:
            raise TypeError(
                "scene must return the same panel types in every state; "
                f"got {actual} after {_format_types(self.panel_types)}."
            )
        plot_indices = [index for index, kind in enumerate(panel_types) if kind is Plot]
        for control in self.controls:
            if control.drag_points is not None and control.panel not in plot_indices:
                raise ValueError(
                    f"Control {control.label!r} has panel={control.panel}, "
                    f"which is not the index of a Plot in {actual}."
                )
        self.panel_types = panel_types

    def _intern(self, key: Any, encode: Callable[[Any], Any]) -> int:
        """Return the pool index of ``key``. If it is new, append ``encode(key)`` to the pool."""
        index = self.pool_indices.setdefault(key, len(self.pool))
        if index == len(self.pool):
            self.pool.append(encode(key))
        return index

    def _add_panel(self, panel: Plot | Table, panel_index: int) -> int:
        if isinstance(panel, Table):
            return self._intern(panel, lambda table: dict(vars(table)))
        layout_index = self._intern(
            (panel_index, panel.layout), lambda _: self._encode_layout(panel, panel_index)
        )
        mark_indices = [self._add_mark(mark) for mark in panel.marks]
        return self._intern((layout_index, *mark_indices), list)

    def _add_mark(self, mark: Mark) -> int:
        style_index = self._intern(mark.style, Style._asdict)
        if mark.style.label and mark.style.label not in self.legend:
            self.legend[mark.style.label] = {"kind": mark.kind, **mark.style._asdict()}
        return self._intern(
            mark,
            lambda _: [
                mark.kind,
                style_index,
                [*map(_encode_deltas, mark.vertex_arrays)],
                mark.texts,
            ],
        )

    def _encode_layout(self, plot: Plot, panel_index: int) -> dict[str, Any]:
        handles = []
        for control_index, control in enumerate(self.controls):
            if control.drag_points is None or control.panel != panel_index:
                continue
            positions = np.rint(plot.compute_positions(control.drag_points)).astype(int)
            is_outside = ((positions < 0) | (positions > MAX_POSITION)).any(axis=1)
            if is_outside.any():
                raise ValueError(
                    f"Control {control.label!r} can be dragged to "
                    f"{control.drag_points[is_outside][0].tolist()}, outside the axis limits."
                )
            handles.append({"control_index": control_index, "positions": positions.tolist()})
            if control.kind == "point":
                style = Style(marker="*", fill=1, label=control.label)
                self.legend.setdefault(style.label, {"kind": "points", **style._asdict()})
        x, y = ({"label": axis.label, "ticks": axis.compute_ticks()} for axis in plot.layout[:2])
        return plot.layout._asdict() | {"x": x, "y": y, "handles": handles}


def _format_types(types: list[type]) -> str:
    return f"({', '.join(kind.__name__ for kind in types)})"


def _encode_deltas(vertices: bytes) -> list[int]:
    """Return ``[x0, y0, dx1, dy1, ...]``. Differences compress better than absolute positions."""
    positions = np.frombuffer(vertices, np.int64)
    deltas = positions.copy()
    deltas[2:] -= positions[:-2]
    return deltas.tolist()


def _compute_marker_vertices(marker: str) -> list[list[float]]:
    """Return the polygon of a matplotlib marker of size 1, scaled by ``MARKER_SCALE``."""
    style = MarkerStyle(marker)
    # to_polygons approximates curves with a tolerance of about one unit, so scale up first.
    vertices = style.get_path().to_polygons(style.get_transform() + Affine2D().scale(100))[0]
    return np.round(np.asarray(vertices) * MARKER_SCALE[marker] / 100, 3).tolist()
