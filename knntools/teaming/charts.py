"""Compute the geometry of the report's charts. Positions and sizes are percentages."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knnlib._utils.ticks import generate_ticks
from knntools.surveys.survey import Survey
from knntools.teaming.assignment import Team
from knntools.teaming.evaluation import CostStatistic

_BIN_COUNT = 60
_MAX_MEMBERS_IN_LABEL = 3


@dataclass(frozen=True)
class Histogram:
    """A statistic over the random assignments, with a marker at its observed value."""

    bars: list[tuple[float, float]]  # position and height
    bar_width: float
    marker_position: float
    ticks: list[tuple[float, str]]  # position and label


def compute_histogram(statistic: CostStatistic) -> Histogram:
    """Return the histogram of ``statistic.random_values``, on an axis that starts at 0."""
    axis_max = 1.04 * max(statistic.value, statistic.random_values.max()) or 1.0
    counts, edges = np.histogram(statistic.random_values, _BIN_COUNT, (0, axis_max))
    return Histogram(
        bars=[
            (100 * edge / axis_max, 100 * count / counts.max())
            for edge, count in zip(edges[:-1], counts, strict=True)
            if count
        ],
        bar_width=100 / _BIN_COUNT,
        marker_position=100 * statistic.value / axis_max,
        ticks=[
            (100 * tick / axis_max, f"{tick:g}")
            for tick in generate_ticks(0, axis_max)
            if tick < axis_max
        ],
    )


def compute_strip_plot(survey: Survey, team: Team, axis_index: int) -> list[tuple[str, float]]:
    """Return the label and the position of a marker for each distinct answer of a team."""
    members_by_value: dict[float, list[str]] = {}
    for member_number, i in enumerate(team.member_indices, start=1):
        if survey.answered[i, axis_index]:
            members_by_value.setdefault(survey.X[i, axis_index], []).append(str(member_number))
    values = sorted(members_by_value)
    team_size = len(team.member_indices)
    labels = [_format_marker_label(members_by_value[value], team_size) for value in values]
    widths = np.array([max(8.5, 4.5 + 2.8 * len(label)) for label in labels])
    positions = _remove_overlaps(50 + 50 * np.array(values), widths)
    return list(zip(labels, positions.tolist(), strict=True))


def _format_marker_label(member_numbers: list[str], team_size: int) -> str:
    if len(member_numbers) == team_size:
        return "all"
    if len(member_numbers) > _MAX_MEMBERS_IN_LABEL:
        return f"×{len(member_numbers)}"
    return ",".join(member_numbers)


def _remove_overlaps(
    positions: NDArray[np.float64], widths: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Separate sorted markers with the least squared displacement.

    Markers do not overlap if ``positions - offsets`` is non-decreasing, where ``offsets`` are
    the positions of markers that touch. The solution is therefore an isotonic regression.

    Examples
    --------
    >>> _remove_overlaps(np.array([0.0, 49, 51]), np.array([10.0, 10, 10])).tolist()
    [0.0, 45.0, 55.0]
    """
    if len(positions) < 2:
        return positions
    from scipy.optimize import isotonic_regression

    offsets = np.r_[0, np.cumsum((widths[1:] + widths[:-1]) / 2)]
    offsets *= min(1, 100 / offsets[-1])
    return np.clip(isotonic_regression(positions - offsets).x, 0, 100 - offsets[-1]) + offsets
