"""Read meeting times from a list of choices, a checkbox grid or a yes/no grid."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from knnlib._utils.text import normalize_text, normalize_words, quote_text
from knntools.surveys.answers import is_blank
from knntools.surveys.choices import Cell, create_ambiguity_error, read_choices
from knntools.surveys.tables import Row, Table

_DAY = re.compile(
    r"\b(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?s?\b|\bweek(day|end|night)s?\b"
)
_TIME_OF_DAY = re.compile(
    r"\b(morning|(after)?noon|midday|lunch(time)?|evening|night|[ap]\.?m|all day|any ?time)s?\b"
    r"|\d[:.h]\d\d|\d ?([ap]\.?m|h|uhr)\b|\d ?(-|to) ?\d"
)
_TIME_QUALIFIERS = {"from", "to", "until", "after", "before", "at", "in", "the", "early", "late",
                    "and", "or", "am", "pm", "h", "uhr"}  # fmt: skip
_AFFIRMATIVE = re.compile(
    r"yes(,? i (can|am)( \w+)?)?|y|true|ok|(i am |i'm )?(available|free)|checked|selected"
    r"|ja|oui|s[ií]|sim|[✓✔☑✅]\ufe0f?"
)
_NEGATIVE = re.compile(
    r"(no,? )?(i am |i'm |i )?(not (available|free|possible)|unavailable|busy|(can't|cannot)"
    r"( (meet|make|do|attend)( it| any.*)?)?)"
    r"|no|n|false|never|no times?|unchecked|not selected|nein|non|não|[✗✘☐❌]\ufe0f?"
)
# Google Forms writes "Question [Monday]", and Qualtrics "Question? - Monday".
_GRID_ROW = re.compile(r"\[(?!times\])([^\[\]]+)\]$|[?\]] - (.+)$", re.IGNORECASE)


def read_meeting_times(
    table: Table, rows: Sequence[Row], columns: Sequence[int]
) -> list[tuple[str, ...] | None]:
    """Return the times that each row selects, or None for a row that skipped the question."""
    cells = [(row, column) for row in rows for column in columns if not is_blank(row.cells[column])]
    grid_labels = _get_grid_labels(table, columns)
    booleans = _parse_booleans({row.cells[column] for row, column in cells})
    times: dict[int, list[str]] = {row.number: [] for row, _ in cells}

    choice_cells = [(row, column) for row, column in cells if row.cells[column] not in booleans]
    choices = read_choices(table, choice_cells, _classify_comma)
    _check_times_have_days(table, choice_cells, choices)
    has_checkboxes = any(len(labels) > 1 for labels in choices)
    is_grid = len({table.header[column] for column in columns}) > 1
    labels_by_cell = {
        (row.number, column): labels
        for (row, column), labels in zip(choice_cells, choices, strict=True)
    }
    for row, column in cells:
        grid_label = grid_labels[column]
        if booleans.get(row.cells[column]):
            times[row.number].append(grid_label)
        for label in labels_by_cell.get((row.number, column), []):
            if _NEGATIVE.fullmatch(normalize_text(label)):
                continue
            if not is_grid or _is_complete_label(label, grid_label, table.header[column]):
                times[row.number].append(label)
            elif has_checkboxes or _mentions_day_or_time(label):
                times[row.number].append(f"{grid_label} {label}")
            else:
                problem = f'{quote_text(label)} is not a time, "Yes" or "No"'
                raise table.create_cell_error(
                    row, column, f"{problem}. Replace it with one of these."
                )
    return [tuple(times[row.number]) if row.number in times else None for row in rows]


def _get_grid_labels(table: Table, columns: Sequence[int]) -> dict[int, str]:
    """Return the grid row that each column holds, or its whole header if that is not distinct."""
    headers = {column: table.header[column] for column in columns}
    labels = {
        column: (match[1] or match[2]) if (match := _GRID_ROW.search(header)) else header
        for column, header in headers.items()
    }
    return labels if len(set(labels.values())) == len(set(headers.values())) else headers


def _parse_booleans(texts: set[str]) -> dict[str, bool]:
    """Return the value of each text that means yes or no."""
    keys = {text: normalize_text(text).rstrip(".!") for text in texts}
    booleans = {text: False for text in texts if _NEGATIVE.fullmatch(keys[text])}
    booleans |= {text: True for text in texts if _AFFIRMATIVE.fullmatch(keys[text])}
    remaining = {text: keys[text].removesuffix(".0") for text in texts - booleans.keys()}
    # "1" can be the code of a choice, and "x" means no if another symbol means yes.
    symbols = {"0", "1"} if any(booleans.values()) else {"0", "1", "x"}
    if set(remaining.values()) <= symbols:
        booleans |= {text: key != "0" for text, key in remaining.items()}
    return booleans


def _is_complete_label(label: str, grid_label: str, header: str) -> bool:
    """Return whether a label identifies a time without its column, as under "First choice"."""
    is_plain_question = grid_label == header and not _mentions_day_or_time(header)
    return normalize_text(label) == normalize_text(grid_label) or (
        is_plain_question and bool(_DAY.search(normalize_text(label)))
    )


def _mentions_day_or_time(text: str) -> bool:
    return bool(_DAY.search(normalize_text(text)) or _TIME_OF_DAY.search(normalize_text(text)))


@lru_cache(maxsize=1024)
def _is_time_only(text: str) -> bool:
    """Return whether text is a time of day and nothing else, such as "after 6pm"."""
    remainder, count = _TIME_OF_DAY.subn(" ", normalize_text(text))
    return (
        count > 0
        and set(re.sub(r"\d", " ", normalize_words(remainder)).split()) <= _TIME_QUALIFIERS
    )


def _classify_comma(left: str, right: str) -> bool | None:
    """Join a day to the time after it, and separate two days or two times."""
    if _NEGATIVE.fullmatch(left) or _NEGATIVE.fullmatch(right):
        return True
    left_has_time = bool(_TIME_OF_DAY.search(left))
    if _is_time_only(right):
        if _is_time_only(left):
            return True
        return None if left_has_time else False
    # "Mon, Wed 6pm" stays undecided, because the time may apply to both days.
    are_both_days = _DAY.search(left) and not _TIME_OF_DAY.search(right)
    return True if _DAY.search(right) and (left_has_time or are_both_days) else None


def _check_times_have_days(
    table: Table, cells: Sequence[Cell], choices: Sequence[list[str]]
) -> None:
    """Reject a time that may belong to the adjacent label, as in "Mon 4-6, 6-8" or "6pm, Mon".

    As a label of its own, that time would match the same time on any other day.
    """
    first_labels = {normalize_text(labels[0]) for labels in choices if labels}
    last_labels = {normalize_text(labels[-1]) for labels in choices if labels}
    for (row, column), labels in zip(cells, choices, strict=True):
        for left, right in pairwise(labels if ";" not in row.cells[column] else []):
            if _is_time_only(left):
                is_ambiguous = (
                    bool(_DAY.search(normalize_text(right)))
                    and normalize_text(left) not in last_labels
                )
            else:
                is_ambiguous = _is_time_only(right) and normalize_text(right) not in first_labels
            if is_ambiguous:
                raise create_ambiguity_error(table, (row, column), left, right)
