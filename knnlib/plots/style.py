"""Colours, markers and matplotlib settings, shared by static and interactive figures."""

from typing import Any

import matplotlib as mpl
from matplotlib.colors import LinearSegmentedColormap

# Each name maps to (light theme, dark theme). "ink" is the text colour, "muted" secondary text,
# "faint" gridlines and borders, and "paper" the background. The names are public API.
PALETTE = {
    "blue": ("#0072b2", "#4ba3e3"),
    "orange": ("#e08a00", "#f5a93a"),
    "green": ("#009e73", "#35c79a"),
    "pink": ("#cc79a7", "#e79bc5"),
    "violet": ("#5b3f99", "#a992ee"),
    "sky": ("#56b4e9", "#a3dcfa"),
    "red": ("#c8401a", "#f4744e"),
    "olive": ("#8a8420", "#d3cc5c"),
    "ink": ("#1f2933", "#e6eaef"),
    "muted": ("#5f6b78", "#a3aebb"),
    "faint": ("#e3e7ec", "#313a46"),
    "paper": ("#ffffff", "#181d25"),
}
COLORS = {name: light for name, (light, _) in PALETTE.items()}
CLASS_COLORS = tuple(PALETTE)[:8]

# 7 markers and 8 colours are coprime counts, so the first 56 classes have distinct styles.
CLASS_MARKERS = ("o", "^", "s", "D", "v", "P", "X")
# Scale factors that give the markers a similar apparent size.
MARKER_SCALE = {"o": 1.0, "^": 1.1, "s": 0.88, "D": 0.82, "v": 1.1, "P": 1.15, "X": 1.15, "*": 1.6}

REGION_OPACITY = 0.16
SEQUENTIAL_COLORMAP = LinearSegmentedColormap.from_list(
    "shades", ["#f7fafd", "#8fc1e3", "#0072b2", "#06304f"]
)

RC_PARAMS: dict[Any, Any] = {
    "figure.figsize": (6.4, 3.8),
    "figure.dpi": 100,
    "figure.constrained_layout.use": True,
    # An opaque background keeps dark text legible on a dark page.
    "figure.facecolor": COLORS["paper"],
    "axes.facecolor": COLORS["paper"],
    "font.family": "DejaVu Sans",
    "font.size": 10,
    "text.color": COLORS["ink"],
    "axes.prop_cycle": mpl.rcsetup.cycler(color=[COLORS[name] for name in CLASS_COLORS]),
    "axes.edgecolor": "#aab3bd",
    "axes.labelcolor": COLORS["ink"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": COLORS["faint"],
    "grid.linewidth": 0.6,
    "xtick.color": "#aab3bd",
    "ytick.color": "#aab3bd",
    "xtick.labelcolor": COLORS["muted"],
    "ytick.labelcolor": COLORS["muted"],
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "lines.linewidth": 2,
    "lines.markersize": 5.5,
    "legend.fontsize": 9,
    "legend.edgecolor": "none",
    "legend.framealpha": 0.85,
    "legend.handletextpad": 0.4,
}


def use_style() -> None:
    """Apply the book's style to ``rcParams``, and enable high-DPI output in a notebook."""
    from IPython import get_ipython
    from matplotlib import pyplot
    from matplotlib_inline.backend_inline import set_matplotlib_formats

    if hasattr(get_ipython(), "kernel"):
        # The inline backend resets the formats on initialisation, so initialise it first.
        pyplot.switch_backend(mpl.get_backend())
        set_matplotlib_formats("retina")
    if SEQUENTIAL_COLORMAP.name not in mpl.colormaps:
        mpl.colormaps.register(SEQUENTIAL_COLORMAP)
    mpl.rcParams.update(RC_PARAMS)
    mpl.rcParams["image.cmap"] = SEQUENTIAL_COLORMAP.name


def get_class_color_and_marker(index: int) -> tuple[str, str]:
    """Return the colour name and the marker of the class with this index.

    Examples
    --------
    >>> get_class_color_and_marker(1)
    ('orange', '^')
    """
    return CLASS_COLORS[index % len(CLASS_COLORS)], CLASS_MARKERS[index % len(CLASS_MARKERS)]


def class_style(index: int) -> dict[str, str]:
    """Return matplotlib's ``color`` and ``marker`` arguments for the class with this index.

    Examples
    --------
    >>> class_style(0)
    {'color': '#0072b2', 'marker': 'o'}
    """
    color, marker = get_class_color_and_marker(index)
    return {"color": COLORS[color], "marker": marker}
