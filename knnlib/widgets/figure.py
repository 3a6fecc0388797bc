"""The anywidget widget that displays every interactive figure."""

import base64
import json
import zlib
from importlib.resources import files
from typing import Any

import anywidget
import traitlets

from knnlib.plots.style import PALETTE
from knnlib.widgets.controls import Control
from knnlib.widgets.states import SceneFunction, record_states
from knnlib.widgets.static_image import render_png

MAX_COMPRESSED_BYTES = 500_000
DARK_THEME_SELECTOR = 'html[data-theme="dark"], body[data-jp-theme-light="false"]'


def _read_assets(*names: str) -> str:
    directory = files("knnlib.widgets") / "browser"
    return "\n".join((directory / name).read_text(encoding="utf-8") for name in names)


def _build_palette_css() -> str:
    light, dark = (
        "".join(f"--knn-{name}:{colors[theme_index]};" for name, colors in PALETTE.items())
        for theme_index in (0, 1)
    )
    dark_rule = f":is({DARK_THEME_SELECTOR}) .knn-figure{{{dark}}}"
    return f".knn-figure{{{light}}} @media screen{{{dark_rule}}}"


class InteractiveFigure(anywidget.AnyWidget):
    """A widget that holds all of its states, and a static image for front ends without widgets."""

    # anywidget loads one module from a string, so the scripts are concatenated into one scope.
    _esm = _read_assets("elements.js", "panels.js", "controls.js", "handles.js", "figure.js")
    _css = _build_palette_css() + _read_assets("figure.css")
    alt = traitlets.Unicode().tag(sync=True)
    compressed_data = traitlets.Unicode().tag(sync=True)
    png = traitlets.Bytes()

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        bundle, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        fallbacks = {"text/plain": self.alt, "image/png": base64.b64encode(self.png).decode()}
        return bundle | fallbacks, metadata


def explore(scene: SceneFunction, /, *, alt: str, **controls: Control) -> InteractiveFigure:
    """Create an interactive figure by calling ``scene`` for every combination of control values.

    Parameters
    ----------
    scene : callable
        Receives each control's value as a keyword argument. Returns a tuple of one or more
        panels followed by the readout, a sentence that describes the current state.
    alt : str
        The alternative text of the figure, for screen readers.
    **controls : Slider, Choice, Toggle, Bits or Point

    Examples
    --------
    >>> from knnlib.widgets import Axis, Plot, Slider
    >>> def draw_circle(r):
    ...     plot = Plot(Axis("x", -3, 3), Axis("y", -3, 3), aspect="equal")
    ...     plot.circle((0, 0), r)
    ...     return plot, f"The radius is {r}."
    >>> figure = explore(draw_circle, alt="A circle.", r=Slider("Radius", [1, 2, 3]))
    >>> figure.png[1:4]
    b'PNG'
    """
    if not alt.strip():
        raise ValueError(f"alt must be a non-empty description of the figure; got {alt!r}.")
    for name, control in controls.items():
        if not isinstance(control, Control):
            raise TypeError(
                f"{name} must be a Slider, Choice, Toggle, Bits or Point; "
                f"got {type(control).__name__}."
            )
    data = record_states(scene, controls)
    text = json.dumps(data, separators=(",", ":"), allow_nan=False, default=lambda x: x.item())
    compressed = zlib.compress(text.encode())
    if len(compressed) > MAX_COMPRESSED_BYTES:
        raise ValueError(
            f"The compressed figure data is {len(compressed):,} bytes; the limit is "
            f"{MAX_COMPRESSED_BYTES:,}. Use fewer values per control, or draw constant and "
            "state-dependent content as separate marks."
        )
    return InteractiveFigure(
        alt=alt, compressed_data=base64.b64encode(compressed).decode(), png=render_png(data)
    )
