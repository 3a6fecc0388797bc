"""Split the cells of a multiple-choice question into the labels that were selected.

Forms join labels with semicolons or commas, and a label can contain a comma. One cell cannot show
which kind a comma is, so each comma is classified from all answers to the question.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from knnlib._utils.text import normalize_text, normalize_words, quote_text
from knnlib.exceptions import UsageError
from knntools.surveys.answers import is_blank
from knntools.surveys.tables import Row, Table

Cell = tuple[Row, int]  # a row and a column index
Comma = tuple[str, str]  # the normalized fragments before and after a comma
# Returns True for a separator, False for a comma inside a label, and None if it cannot tell.
CommaClassifier = Callable[[str, str], bool | None]

# Commas in brackets, in quotes or after a backslash (the Canvas escape) belong to the label.
_FRAGMENT = re.compile(r'(?:\\,|\([^()]*\)|\[[^\[\]]*\]|"[^"]*"|[^,])+')
_NO_SELECTION = re.compile(r"none( of .*)?")
_MAX_INCIDENTAL_SEMICOLON_FRACTION = 0.25


def read_choices(
    table: Table,
    cells: Sequence[Cell],
    classify_comma: CommaClassifier = lambda left, right: None,
    known_labels: Iterable[str] = (),
) -> list[list[str]]:
    """Return the selected labels of each cell, without labels such as "None of these".

    Parameters
    ----------
    table, cells
        All answers to one question.
    classify_comma : callable, optional
        Classifies a comma by the meaning of the fragments on its two sides.
    known_labels : iterable of str, optional
        Labels that the question is known to offer.

    Raises
    ------
    UsageError
        If a comma has two interpretations that group the students differently.
    """
    texts = [row.cells[column] for row, column in cells]
    segments = {text: _split_segments(text) for text in {*texts, *known_labels}}
    sequences = {
        tuple(map(normalize_text, segment)) for cell in segments.values() for segment in cell
    }
    semicolon_count = sum(";" in text for text in texts)
    if semicolon_count > _MAX_INCIDENTAL_SEMICOLON_FRACTION * sum(map(bool, texts)):
        is_separator = _classify_between_semicolons(sequences, classify_comma)
    else:
        is_separator = _classify_by_position(sequences, classify_comma)

    choices = []
    for cell, text in zip(cells, texts, strict=True):
        labels = []
        for segment in segments[text]:
            labels.append(segment[0])
            for left, right in pairwise(segment):
                is_boundary = is_separator[normalize_text(left), normalize_text(right)]
                if is_boundary is None:
                    raise create_ambiguity_error(table, cell, left, right)
                if is_boundary:
                    labels.append(right)
                else:
                    labels[-1] += f", {right}"
        choices.append(labels)
    return choices


def format_choices(labels: Iterable[str]) -> str:
    r"""Join labels into a cell that `read_choices` reads back unambiguously.

    Examples
    --------
    >>> print(format_choices(["Monday, 6pm", "Friday"]))
    Monday\, 6pm; Friday
    """
    return "; ".join(label.replace(",", r"\,") for label in labels)


def has_selection(text: str) -> bool:
    """Return whether a cell selects at least one label."""
    return bool(_split_segments(text))


def create_ambiguity_error(table: Table, cell: Cell, left: str, right: str) -> UsageError:
    """Create the error for a comma that may or may not separate two labels."""
    return table.create_cell_error(
        *cell,
        f"{quote_text(f'{left}, {right}')} can be one choice or two. Throughout the column, "
        "remove the commas inside a choice and replace those between choices with semicolons.",
    )


def _split_segments(text: str) -> list[list[str]]:
    """Split text at semicolons and line breaks into segments, and those at commas."""
    segments = [
        [
            re.sub(r'^"([^"]*)"$', r"\1", fragment.strip()).replace(r"\,", ",")
            for fragment in _FRAGMENT.findall(segment)
            if not is_blank(fragment) and not _NO_SELECTION.fullmatch(normalize_words(fragment))
        ]
        for segment in re.split(r"[;\n]", text)
    ]
    return [segment for segment in segments if segment]


def _classify_between_semicolons(
    sequences: set[tuple[str, ...]], classify_comma: CommaClassifier
) -> dict[Comma, bool | None]:
    """Keep commas inside labels, unless the adjacent fragments are also labels of their own."""
    is_separator: dict[Comma, bool | None] = {}
    for comma in {comma for sequence in sequences for comma in pairwise(sequence)}:
        label_count = sum((fragment,) in sequences for fragment in comma)
        is_separator[comma] = classify_comma(*comma) if label_count else False
        if label_count == 2 and is_separator[comma] is None:
            is_separator[comma] = True
    return is_separator


def _classify_by_position(
    sequences: set[tuple[str, ...]], classify_comma: CommaClassifier
) -> dict[Comma, bool | None]:
    """Classify commas by propagating which fragments start a label and which end one.

    The first fragment of a cell starts a label and the last ends one. A comma after an end or
    before a start is a separator, which in turn identifies one more start or end.
    """
    commas = {comma for sequence in sequences for comma in pairwise(sequence)}
    is_separator = {comma: classify_comma(*comma) for comma in commas}
    starts = {sequence[0] for sequence in sequences}
    ends = {sequence[-1] for sequence in sequences}
    undecided = {comma for comma in commas if is_separator[comma] is None}
    for left, right in commas - undecided:
        if is_separator[left, right] is False and right in starts:  # meaning and position conflict
            are_labels = (left,) in sequences and (right,) in sequences
            is_separator[left, right] = True if are_labels else None

    separators = {comma for comma in commas if is_separator[comma]}
    while True:
        ends.update(left for left, _ in separators)
        starts.update(right for _, right in separators)
        separators = {(left, right) for left, right in undecided if left in ends or right in starts}
        if not separators:
            break
        is_separator |= dict.fromkeys(separators, True)
        undecided -= separators

    # Two fragments that only occur together select the same students under both interpretations.
    successor_counts = Counter(left for left, _ in commas)
    predecessor_counts = Counter(right for _, right in commas)
    for left, right in undecided:
        if successor_counts[left] == predecessor_counts[right] == 1:
            is_separator[left, right] = False
    return is_separator
