"""The header rows and response metadata of a Qualtrics export."""

from collections.abc import Callable, Sequence
from itertools import zip_longest

from knnlib._utils.text import normalize_words
from knntools.text import keep_alphanumeric

# The question texts of the columns that Qualtrics adds to every export.
METADATA_HEADERS = frozenset({
    "start date", "end date", "response type", "ip address", "progress", "duration in seconds",
    "finished", "recorded date", "response id", "recipient last name", "recipient first name",
    "recipient email", "external data reference", "location latitude", "location longitude",
    "distribution channel", "user language",
})  # fmt: skip
_METADATA_CODES = {header.replace(" ", "") for header in METADATA_HEADERS}
_PREVIEW_VALUES = {
    "response type": ("survey preview", "survey test"),
    "distribution channel": ("preview", "test"),
}


def merge_header_rows(
    rows: Sequence[list[str]], header_index: int, is_header: Callable[[str], bool]
) -> tuple[list[str], range]:
    """Return one header and the indices of the rows that it replaces.

    Qualtrics writes a row of column codes, a row of question texts and, in CSV files, a row of
    import identifiers. ``header_index`` is any one of them, or the only header of another export.
    """
    header = rows[header_index]
    start, stop = header_index, header_index + 1
    if start and _are_codes_and_texts(rows[start - 1], header):
        start -= 1
    elif stop < len(rows) and (
        _are_codes_and_texts(header, rows[stop])
        or (stop + 1 < len(rows) and _is_import_row(rows[stop + 1]))
    ):
        stop += 1
    if stop - start == 2:
        header = [
            code if is_header(code) and not is_header(text) else text or code
            for code, text in zip_longest(*rows[start:stop], fillvalue="")
        ]
        header = [cell.removesuffix(" - Selected Choice") for cell in header]
    if stop < len(rows) and _is_import_row(rows[stop]):
        stop += 1
    return header, range(start, stop)


def find_preview_indices(header: Sequence[str], rows: Sequence[list[str]]) -> set[int]:
    """Return the indices of the responses that the survey's author made as a preview or a test."""
    return {
        index
        for column, column_name in enumerate(header)
        if (preview_values := _PREVIEW_VALUES.get(normalize_words(column_name)))
        for index, cells in enumerate(rows)
        if normalize_words(cells[column]) in preview_values
    }


def _are_codes_and_texts(codes: Sequence[str], texts: Sequence[str]) -> bool:
    return any(
        keep_alphanumeric(code) == keep_alphanumeric(text) in _METADATA_CODES
        for code, text in zip(codes, texts, strict=False)
    )


def _is_import_row(cells: Sequence[str]) -> bool:
    return any(cell.startswith('{"ImportId"') for cell in cells)
