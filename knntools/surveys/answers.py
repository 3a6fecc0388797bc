"""Parse answer cells into axis values and team status."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from knnlib._utils.text import format_suggestion, normalize_text, normalize_words, quote_text
from knnlib.classroom.questions import SOLO_CHOICE, TEAM_CHOICE
from knntools.surveys.tables import Row, Table

Scale = tuple[float, float]  # the answers that map to −1 and +1

_BLANK_ANSWERS = {"", "-", "?", "na", "n/a", "nan", "null", "no answer", "prefer not to say"}
_NUMBER_PATTERN = r"[+-]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:e[+-]?[0-9]+)?"
# A label may follow the number, as in "4 - Agree" and "5 (very much)".
_NUMERIC_ANSWER = re.compile(rf"({_NUMBER_PATTERN})(?:\s*[-=:.(]\s*[^\W\d_]\D*)?")
_HEADER_SCALE = re.compile(r"(-?\d+) ?=.*?(-?\d+) ?=[^=]*$|\((-?\d+) ?(?:-|to) ?\+?(\d+)\)")
_NEUTRAL_ANSWERS = {"neutral", "neither", "undecided", "neither agree nor disagree",
                    "neither disagree nor agree", "neither agree or disagree"}  # fmt: skip
_LIKERT_ANSWER = re.compile(
    r"(?:(?P<strong>strongly|completely)|(?P<weak>somewhat|slightly))? ?(?P<negation>dis)?agree"
)
_UNIT_SCALE = (-1.0, 1.0)
_FIVE_POINT_SCALE = (1.0, 5.0)

_SOLO_ANSWERS = {
    "solo",
    "alone",
    "work alone",
    "work solo",
    "working solo",
    normalize_words(SOLO_CHOICE),
}
_TEAM_ANSWERS = {
    "", "team", "open", "looking", "available", "seeking", "eligible", "looking for a team",
    "looking for team", "needs team", normalize_words(TEAM_CHOICE),
}  # fmt: skip
_SOLO_KEYWORD = re.compile(r"\b(solo|alone|own|myself|individual\w*|no|not|false|0)\b")


def is_blank(cell: str) -> bool:
    """Return whether a cell is a missing answer. The word "None" is not one."""
    return normalize_text(cell) in _BLANK_ANSWERS


def read_axes(
    table: Table, rows: Sequence[Row], columns: Sequence[int], scale: Scale | None
) -> NDArray[np.float64]:
    """Return the answers rescaled to [−1, 1], with NaN for a missing answer.

    A column's scale is ``scale``, else the scale in its header, else the one inferred from the
    values. A number outside the scale raises UsageError.
    """
    cells = list({row.cells[j] for row in rows for j in columns})
    numbers = {cell: number for cell in cells if (number := _parse_number(cell)) is not None}
    text_values = _parse_likert_answers(cells) | {cell: np.nan for cell in cells if is_blank(cell)}
    scales = {j: scale or _parse_header_scale(table.header[j]) for j in columns}
    unscaled_cells = [row.cells[j] for j in columns if scales[j] is None for row in rows]
    inferred_scale = _infer_scale([numbers[cell] for cell in unscaled_cells if cell in numbers])
    if inferred_scale == _FIVE_POINT_SCALE:
        table.notes.append("Answers were read on a scale of 1 to 5. For another, give --scale.")

    X = np.empty((len(rows), len(columns)))
    for i, row in enumerate(rows):
        for axis_index, column in enumerate(columns):
            cell = row.cells[column]
            low, high = scales[column] or inferred_scale
            if cell in text_values:
                X[i, axis_index] = text_values[cell]
            elif cell not in numbers:
                problem = 'is neither a number nor an answer such as "Strongly agree"'
                message = f"{quote_text(cell)} {problem}. Correct it or empty it."
                raise table.create_cell_error(row, column, message)
            elif low <= numbers[cell] <= high:
                X[i, axis_index] = (numbers[cell] - (low + high) / 2) / ((high - low) / 2)
            else:
                advice = "Correct it, or give the form's scale, as in --scale 1:7"
                message = f"{quote_text(cell)} is outside {low:g} to {high:g}. {advice}."
                raise table.create_cell_error(row, column, message)
    return X


def parse_solo_status(
    table: Table, row: Row, column: int, statuses: Mapping[str, str]
) -> bool | None:
    """Return True for solo, False for team and None for an unknown status.

    ``statuses`` maps additional answers to "solo" or "team". An unknown status that may mean solo
    raises UsageError.
    """
    cell, header = row.cells[column], table.header[column]
    key = normalize_words(cell)
    for answer, status in statuses.items():
        if normalize_words(answer) == key:
            return status == "solo"
    if key in _SOLO_ANSWERS or key in _TEAM_ANSWERS:
        return key in _SOLO_ANSWERS
    if key in ("yes", "no") and normalize_words(header).endswith("placed in a team"):
        return key == "no"
    affirms_solo_question = key in ("yes", "true", "1") and _SOLO_KEYWORD.search(
        normalize_text(header)
    )
    is_misspelled_solo = bool(format_suggestion(key, ["solo"]))
    if affirms_solo_question or is_misspelled_solo or _SOLO_KEYWORD.search(key):
        advice = 'Write "team" or "solo", or map it with --status ANSWER=solo or =team'
        message = f"the status {quote_text(cell)} is ambiguous. {advice}."
        raise table.create_cell_error(row, column, message)
    return None


def _parse_number(cell: str) -> float | None:
    match = _NUMERIC_ANSWER.fullmatch(normalize_text(cell))
    return float(match[1].replace(",", ".")) if match else None


def _parse_likert_answers(cells: Sequence[str]) -> dict[str, float]:
    """Map the Likert answers among ``cells`` to five or seven evenly spaced values in [−1, 1]."""
    values = {cell: 0.0 for cell in cells if normalize_words(cell) in _NEUTRAL_ANSWERS}
    matches = {
        cell: match for cell in cells if (match := _LIKERT_ANSWER.fullmatch(normalize_words(cell)))
    }
    levels = {
        cell: 3 if match["strong"] else 1 if match["weak"] else 2 for cell, match in matches.items()
    }
    is_seven_point_scale = {1, 2} <= set(levels.values())
    for cell, level in levels.items():
        magnitude = level / 3 if is_seven_point_scale or level == 3 else 0.5
        values[cell] = -magnitude if matches[cell]["negation"] else magnitude
    return values


def _parse_header_scale(header: str) -> Scale | None:
    """Parse the scale in a header such as "Pace (1-7)" or "Pace (1 = slow, 7 = fast)"."""
    match = _HEADER_SCALE.search(normalize_text(header))
    if not match:
        return None
    low, high = sorted(float(group) for group in match.groups() if group)
    return (low, high) if low < high else None


def _infer_scale(values: Sequence[float]) -> Scale:
    """Return the scale 1 to 5 if it contains more of the values than −1 to 1 does."""
    five_point_count = sum(1 <= value <= 5 for value in values)
    unit_count = sum(-1 <= value <= 1 for value in values)
    return _FIVE_POINT_SCALE if five_point_count > unit_count else _UNIT_SCALE
