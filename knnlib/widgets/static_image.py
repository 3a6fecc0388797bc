"""Render the initial state of an interactive figure with matplotlib, for print and as a fallback.

``data`` is the output of :func:`knnlib.widgets.states.record_states`.
"""

import io
import textwrap
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Ellipse, Patch, PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke

from knnlib.plots.drawing import mark_query
from knnlib.plots.style import COLORS, MARKER_SCALE, RC_PARAMS
from knnlib.widgets.axis import MAX_POSITION
from knnlib.widgets.plot import TEXT_OFFSETS

JsonDict = dict[str, Any]
FIGURE_WIDTH_INCHES = 7.0
POINTS_PER_PIXEL = 0.7
PIXELS_PER_INCH = 72 / POINTS_PER_PIXEL


def draw_initial_state(data: JsonDict) -> Figure:
    """Draw the initial state, with the control values and the readout as a footer."""
    pool, controls = data["pool"], data["controls"]
    readout, *panels = (pool[i] for i in data["states"][_compute_initial_state_index(controls)])
    # A table holds its own title and width, so it serves as its layout.
    layouts = [pool[panel[0]] if isinstance(panel, list) else panel for panel in panels]
    width_ratios = np.array([layout["width"] for layout in layouts], dtype=float)
    widths = FIGURE_WIDTH_INCHES * width_ratios / width_ratios.sum()
    height = max(map(_compute_panel_height, layouts, widths))
    values = "; ".join(_format_initial_value(control) for control in controls)
    footer_lines = textwrap.wrap(f"Shown for {values}.", 100) + textwrap.wrap(readout, 100)

    figure_height = height + 0.17 * (len(footer_lines) + 1) + 0.3 * bool(data["legend"])
    figure = Figure(figsize=(FIGURE_WIDTH_INCHES, figure_height))
    axes = figure.subplots(1, len(panels), width_ratios=list(width_ratios), squeeze=False)[0]
    for ax, panel, layout, width in zip(axes, panels, layouts, widths, strict=True):
        ax.set_title(layout["title"])
        ax.set_anchor("N")
        if panel is layout:
            _draw_table(ax, panel, height)
            continue
        for kind, style_index, delta_arrays, texts in (pool[i] for i in panel[1:]):
            vertex_arrays = [np.reshape(deltas, (-1, 2)).cumsum(axis=0) for deltas in delta_arrays]
            if vertex_arrays:
                _draw_mark(ax, kind, pool[style_index], vertex_arrays, texts)
        _draw_handles(ax, layout["handles"], controls)
        _configure_axes(ax, layout, width)
    if data["legend"]:
        artists = [_create_legend_artist(entry) for entry in data["legend"]]
        figure.legend(handles=artists, loc="outside upper center", ncols=min(len(artists), 5))
    footer = "\n".join(["", *footer_lines])
    figure.supxlabel(footer, x=0.01, ha="left", fontsize=9, color=COLORS["muted"])
    return figure


def render_png(data: JsonDict) -> bytes:
    """Return the result of :func:`draw_initial_state` as a PNG image in the book's style."""
    buffer = io.BytesIO()
    with mpl.rc_context(RC_PARAMS):
        mpl.rcParams["text.parse_math"] = False
        draw_initial_state(data).savefig(buffer, format="png", dpi=200, bbox_inches="tight")
    return buffer.getvalue()


def _compute_initial_state_index(controls: list[JsonDict]) -> int:
    index = 0
    for control in controls:
        for spec in control["inputs"]:
            index = index * len(spec["options"]) + spec["initial_index"]
    return index


def _format_initial_value(control: JsonDict) -> str:
    options = [spec["options"][spec["initial_index"]] for spec in control["inputs"]]
    return f"{control['label']}: " + ("" if control["kind"] == "bits" else ", ").join(options)


def _compute_panel_height(layout: JsonDict, width: float) -> float:
    """Return the height in inches of a panel that is ``width`` inches wide."""
    if "rows" in layout:
        return 0.28 * (len(layout["rows"]) + 1) + 0.4
    if layout["height"]:
        return layout["height"] / PIXELS_PER_INCH + 0.8
    return min((width - 0.7) * layout["aspect"], 3.4) + 0.8


def _draw_handles(ax: Axes, handles: list[JsonDict], controls: list[JsonDict]) -> None:
    for handle in handles:
        control = controls[handle["control_index"]]
        x, y = handle["positions"][_compute_initial_state_index([control])]
        if control["kind"] == "point":
            mark_query(ax, (x, y))
        else:
            ax.plot(x, y, "o", color=COLORS["ink"], markersize=16, fillstyle="none", mew=1)


def _configure_axes(ax: Axes, layout: JsonDict, width: float) -> None:
    for axis, spec in ((ax.xaxis, layout["x"]), (ax.yaxis, layout["y"])):
        ticks = spec["ticks"]
        axis.set_ticks([position for position, _ in ticks], [label for _, label in ticks])
        axis.set_label_text(spec["label"])
    ax.spines["bottom"].set_visible(bool(layout["x"]["ticks"]))
    ax.spines["left"].set_visible(bool(layout["y"]["ticks"]))
    ax.set(xlim=(0, MAX_POSITION), ylim=(0, MAX_POSITION))
    ax.grid(layout["gridlines"])
    if layout["height"]:
        ax.set_box_aspect(layout["height"] / PIXELS_PER_INCH / max(width - 0.8, 0.5))
    else:
        ax.set_box_aspect(layout["aspect"])


def _get_rgba(style: JsonDict, alpha: float = 1) -> tuple[float, float, float, float]:
    return to_rgba(COLORS[style["color"]], alpha * style["opacity"])


def _get_line_kwargs(style: JsonDict) -> dict[str, Any]:
    return {
        "linewidth": style["width"] * POINTS_PER_PIXEL,
        "linestyle": "--" if style["dash"] and style["width"] else "-",
    }


def _get_patch_kwargs(style: JsonDict) -> dict[str, Any]:
    return {
        "facecolor": _get_rgba(style, style["fill"]),
        "edgecolor": _get_rgba(style),
        **_get_line_kwargs(style),
    }


def _get_marker_kwargs(style: JsonDict) -> dict[str, Any]:
    is_filled = style["fill"] == 1
    return {
        "linestyle": "none",
        "marker": style["marker"],
        "markersize": style["size"] * MARKER_SCALE[style["marker"]] * POINTS_PER_PIXEL,
        "markerfacecolor": _get_rgba(style, style["fill"]),
        "markeredgecolor": COLORS["paper"] if is_filled else _get_rgba(style),
        "markeredgewidth": 0.4 if is_filled else style["width"] * POINTS_PER_PIXEL,
    }


def _draw_mark(
    ax: Axes, kind: str, style: JsonDict, vertex_arrays: list[Any], texts: list[str]
) -> None:
    if kind == "points":
        ax.plot(*vertex_arrays[0].T, **_get_marker_kwargs(style), clip_on=False, zorder=2)
    elif kind == "text":
        _draw_texts(ax, style, vertex_arrays[0], texts)
    elif kind == "ellipse":
        center, corner = vertex_arrays[0]
        diameters = 2 * abs(corner - center)
        ax.add_artist(Ellipse(center, *diameters, **_get_patch_kwargs(style), zorder=2))
    elif style["arrow"]:
        line_kwargs = {"color": _get_rgba(style), **_get_line_kwargs(style)}
        arrow_kwargs = {"arrowstyle": "-|>", "shrinkA": 0, "shrinkB": 0, **line_kwargs}
        for vertices in vertex_arrays:
            ax.plot(*vertices[:-1].T, **line_kwargs)
            tail = vertices[max(len(vertices) - 2, 0)]
            ax.annotate("", vertices[-1], tail, arrowprops=arrow_kwargs)
    else:
        closed = style["closed"]
        paths = [
            Path(np.vstack([vertices, vertices[:1]]) if closed else vertices, closed=closed)
            for vertices in vertex_arrays
        ]
        compound_path = Path.make_compound_path(*paths)
        ax.add_artist(PathPatch(compound_path, **_get_patch_kwargs(style), zorder=2))


def _draw_texts(ax: Axes, style: JsonDict, points: Any, texts: list[str]) -> None:
    dx, dy = TEXT_OFFSETS[style["side"]]
    # Mixing in 30% of the text colour raises the contrast of light colours.
    color = 0.7 * np.array(_get_rgba(style)) + 0.3 * np.array(_get_rgba(style | {"color": "ink"}))
    for point, text in zip(points, texts, strict=True):
        ax.annotate(
            text,
            point,
            (6 * dx, 6 * dy),
            textcoords="offset points",
            ha=("right", "center", "left")[dx + 1],
            va=("top", "center_baseline", "bottom")[dy + 1],
            color=color,
            fontsize=style["size"] * POINTS_PER_PIXEL,
            fontweight="bold" if style["bold"] else "normal",
            path_effects=[withStroke(linewidth=2, foreground=COLORS["paper"])],
        )


def _create_legend_artist(entry: JsonDict) -> Artist:
    if entry["kind"] == "points":
        return Line2D([], [], label=entry["label"], **_get_marker_kwargs(entry | {"size": 10}))
    if entry["closed"]:
        return Patch(label=entry["label"], **_get_patch_kwargs(entry))
    return Line2D([], [], label=entry["label"], color=_get_rgba(entry), **_get_line_kwargs(entry))


def _draw_table(ax: Axes, table: JsonDict, height: float) -> None:
    ax.set_axis_off()
    header = [[(name, "paper", 0) for name in table["header"]]] if table["header"] else []
    rows = [*header, *table["rows"]]
    height_fraction = min(1, 0.28 * len(rows) / (height - 0.4))
    column_widths = np.max([[len(text) + 2 for text, _, _ in row] for row in rows], axis=0)
    artist = ax.table(
        [[text for text, _, _ in row] for row in rows],
        [[to_rgba(COLORS[color], opacity) for _, color, opacity in row] for row in rows],
        cellLoc="center",
        colWidths=list(column_widths / column_widths.sum()),
        bbox=mpl.transforms.Bbox.from_bounds(0, 1 - height_fraction, 1, height_fraction),
    )
    for cell in artist.get_celld().values():
        cell.set(edgecolor=COLORS["faint"], fontsize=9)
        cell.PAD = 0.03
