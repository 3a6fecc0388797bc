"""Read a CSV, TSV or xlsx table as forms and spreadsheets save it. Every cell stays text."""

import csv
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from knnlib._utils.files import unescape_cell
from knnlib._utils.text import normalize_words, quote_text
from knnlib.exceptions import UsageError, import_optional_dependency
from knntools.surveys.qualtrics import merge_header_rows
from knntools.text import format_list
from knntools.text_files import MAX_FILE_BYTES, decode_text, read_input_file

MAX_ROWS = 200_000
MAX_COLUMNS = 1_000
ZIP_SIGNATURE = b"PK\x03\x04"  # xlsx files are zip archives
SPREADSHEET_ERRORS = ("#n/a", "#ref!", "#name?", "#value!", "#error!")
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # xls files and encrypted xlsx files
_DELIMITERS = ",;\t|"
_HEADER_SEARCH_ROWS = 50
# The end of a worksheet row that has a value, possibly followed by cells with only a format.
_NONEMPTY_ROW_END = re.compile(rb"</(?<!></)(?:v|t></is)></c>(?:<c [^<>]*/>)*</row>")
_SUMMARY_LABELS = {"total", "totals", "grand total", "sum", "average", "mean"}


class Row(NamedTuple):
    """The trimmed cells of a row, and its 1-based row number in the file."""

    number: int
    cells: list[str]


@dataclass
class Table:
    """A header, the rows below it (padded to its width) and notes on what was skipped."""

    path: Path
    header: list[str]
    rows: list[Row]
    notes: list[str] = field(default_factory=list)

    def describe_cell(self, row: Row, column: int) -> str:
        """Return the file, row number and header of a cell."""
        return f"{self.path}, row {row.number}, column {quote_text(self.header[column])}"

    def create_cell_error(self, row: Row, column: int, problem: str) -> UsageError:
        """Create an error whose message starts with the location of a cell."""
        return UsageError(f"{self.describe_cell(row, column)}: {problem}")

    def find_column(self, *names: str) -> int | None:
        """Return the column index of the first of ``names`` that is a header, or None."""
        keys = [normalize_words(header) for header in self.header]
        for name in map(normalize_words, names):
            if keys.count(name) > 1:
                raise UsageError(f"{self.path} has two columns {quote_text(name)}. Rename one.")
            if name in keys:
                return keys.index(name)
        return None

    def require_column(self, *names: str) -> int:
        """Return the result of `find_column`. Raise UsageError if there is no such column."""
        column = self.find_column(*names)
        if column is None:
            problem = f"{self.path} has no column {quote_text(names[0])}."
            raise UsageError(f"{problem} {self.describe_columns()}")
        return column

    def describe_columns(self) -> str:
        """Return a sentence that lists the headers, for an error message."""
        quoted_headers = [quote_text(header) for header in self.header if header]
        return f"Its columns are {format_list(quoted_headers, limit=20)}."


class _HeaderMatch(NamedTuple):
    """A candidate header row, with its numbers of recognized and of non-empty cells."""

    recognized_count: int
    nonempty_count: int
    row_index: int

    @property
    def score(self) -> tuple[int, int]:
        return self.recognized_count, self.nonempty_count


def read_table(
    path: str | Path,
    is_header: Callable[[str], bool] = bool,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    max_rows: int = MAX_ROWS,
) -> Table:
    """Read a table, and detect its delimiter or sheet and its header row.

    Parameters
    ----------
    path : path
        A text table, an xlsx workbook or the zip of one CSV file that Google Forms downloads.
    is_header : callable, optional
        Returns whether a cell is a header that the caller recognizes. The row with the most such
        cells is the header row, and determines the delimiter or the sheet.
    encoding : str, optional
        Needed only for text that is not UTF-8, UTF-16 or Windows-1252.
    sheet : str, optional
        Needed only if two sheets of a workbook match equally well.
    max_rows : int, optional
        Parsing stops with an error at the first non-empty row past this limit.
    """
    path = Path(path)
    data, is_workbook = _unpack_archive(path, read_input_file(path), max_rows)
    notes = []
    lines: Iterable[list[str]]
    if is_workbook:
        sheets = _read_sheets(path, data, sheet, max_rows)
        sheet_name, matches = _select_candidate(path, sheets, is_header)
        _check_unambiguous_sheet(path, sheet_name, matches)
        if len(sheets) > 1:
            notes.append(f"{path.name}: only the sheet {quote_text(sheet_name)} was read.")
        lines, header_index = sheets[sheet_name], matches[sheet_name].row_index
    else:
        text, detected_encoding = decode_text(path, data, encoding)
        if not detected_encoding.startswith("utf"):
            advice = "If names look wrong, save it as UTF-8."
            notes.append(f"{path.name} was read as {detected_encoding}. {advice}")
        readers = {
            delimiter: _parse_csv(text, delimiter, strict=False) for delimiter in _DELIMITERS
        }
        delimiter, matches = _select_candidate(path, readers, is_header)
        lines, header_index = _parse_csv(text, delimiter, strict=True), matches[delimiter].row_index
    rows = list(_create_rows(path, lines, max_rows))
    return _build_table(path, rows, header_index, is_header, notes)


def _select_candidate(
    path: Path, candidates: Mapping[str, Iterable[list[str]]], is_header: Callable[[str], bool]
) -> tuple[str, dict[str, _HeaderMatch]]:
    """Return the sheet name or delimiter with the best header row, and the match of each."""
    matches = {key: _find_header_row(lines, is_header) for key, lines in candidates.items()}
    best_key = max(matches, key=lambda key: matches[key].score)
    if not matches[best_key].nonempty_count:
        raise UsageError(f"{path} is empty.")
    return best_key, matches


def _check_unambiguous_sheet(path: Path, best_name: str, matches: dict[str, _HeaderMatch]) -> None:
    best_count = matches[best_name].recognized_count
    tied_names = [name for name, match in matches.items() if match.recognized_count == best_count]
    if best_count and len(tied_names) > 1:
        raise UsageError(
            f"{path}: the sheets {format_list(map(quote_text, tied_names))} match equally well. "
            "Save one as a separate file, or name a survey's sheet with --sheet."
        )


def _unpack_archive(path: Path, data: bytes, max_rows: int) -> tuple[bytes, bool]:
    """Return the table's bytes, extracted if they are a zipped CSV, and whether they are xlsx."""
    if data.startswith(_OLE_SIGNATURE):
        raise UsageError(f"{path} is an old xls file, or has a password. Save it as plain xlsx.")
    if not data.startswith(ZIP_SIGNATURE):
        return data, False
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            max_bytes = 4 * MAX_FILE_BYTES
            if sum(member.file_size for member in archive.infolist()) > max_bytes:
                raise UsageError(f"{path} unpacks to more than {max_bytes // 10**6} MB.")
            names = archive.namelist()
            if "xl/workbook.xml" in names:
                if _count_rows_of_smallest_sheet(archive) > max_rows:
                    raise _create_limit_error(path, max_rows)
                return data, True
            if len(names) == 1 and names[0].lower().endswith(".csv"):
                return archive.read(names[0]), False
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise UsageError(f"{path} is damaged or encrypted ({error}). Export it again.") from error
    raise UsageError(f"{path} is neither CSV nor xlsx. Save it as one of these.")


def _count_rows_of_smallest_sheet(archive: zipfile.ZipFile) -> int:
    """Return a lower bound on the non-empty rows of every sheet, without parsing its XML."""
    row_counts = []
    for name in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            with archive.open(name) as sheet:
                row_counts.append(len(_NONEMPTY_ROW_END.findall(sheet.read(MAX_FILE_BYTES))))
    return min(row_counts, default=0)


def _create_limit_error(path: Path, max_rows: int) -> UsageError:
    return UsageError(f"{path} exceeds the limit of {max_rows:,} rows and {MAX_COLUMNS:,} columns.")


def _parse_csv(text: str, delimiter: str, strict: bool) -> Iterator[list[str]]:
    """Parse rows lazily. With ``strict``, an unclosed quotation mark raises csv.Error."""
    csv.field_size_limit(MAX_FILE_BYTES)
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")  # decodes only what is read
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _read_sheets(
    path: Path, data: bytes, sheet_name: str | None, max_rows: int
) -> dict[str, list[list[str]]]:
    """Read one sheet or all sheets as text. A formula is read as its cached value."""
    openpyxl = import_optional_dependency("openpyxl", "classroom")
    sheets = {}
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of unsupported styles
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for sheet in workbook.worksheets:
                if sheet_name is None or normalize_words(sheet.title) == normalize_words(
                    sheet_name
                ):
                    sheet.reset_dimensions()  # some exporters declare too small a range
                    rows = islice(sheet.iter_rows(), max_rows + 1)
                    sheets[sheet.title] = [list(map(_format_cell, row)) for row in rows]
    except Exception as error:  # openpyxl propagates any exception of its parsers
        raise UsageError(f"{path} is a damaged workbook ({error}). Export it again.") from error
    if not sheets:
        sheet_list = format_list(map(quote_text, workbook.sheetnames))
        raise UsageError(f"{path} has only the sheets {sheet_list}.")
    return sheets


def _format_cell(cell: Any) -> str:
    """Return a cell as the spreadsheet shows it: 7 in the format 000 is the identifier 007."""
    value = cell.value
    if type(value) in (int, float) and float(value).is_integer():
        zero_padding = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(zero_padding[0]) if zero_padding else 0)
    return "" if value is None else str(value)


def _find_header_row(lines: Iterable[list[str]], is_header: Callable[[str], bool]) -> _HeaderMatch:
    """Return the best header among the first rows. The first of equally good rows is chosen."""
    matches = []
    for index, cells in enumerate(islice(lines, _HEADER_SEARCH_ROWS)):
        texts = [cell.strip() for cell in cells[:MAX_COLUMNS] if re.search(r"\w", cell)]
        matches.append(_HeaderMatch(sum(map(is_header, texts)), len(texts), index))
    return max(matches, key=lambda match: match.score, default=_HeaderMatch(0, 0, 0))


def _build_table(
    path: Path,
    rows: list[Row],
    header_index: int,
    is_header: Callable[[str], bool],
    notes: list[str],
) -> Table:
    """Build the table whose header is ``rows[header_index]``, without rows that hold no data."""
    nonempty_rows = [row for row in rows if row.cells]
    header, header_indices = merge_header_rows(
        [row.cells for row in nonempty_rows], nonempty_rows.index(rows[header_index]), is_header
    )
    table = Table(path, header, [], notes)
    skipped_numbers = [row.number for row in nonempty_rows[: header_indices.start]]
    body = nonempty_rows[header_indices.stop :]
    header_rows = [nonempty_rows[index].cells for index in header_indices]
    for row in body:
        first_cell = next(filter(None, row.cells))
        is_divider = not any(map(normalize_words, row.cells))  # no letter or digit, as in "---"
        is_comment = first_cell.startswith("# ") and not any(row.cells[1:])
        is_summary = row is body[-1] and normalize_words(first_cell) in _SUMMARY_LABELS
        if is_divider or is_comment or is_summary or row.cells in header_rows:
            skipped_numbers.append(row.number)
        elif len(row.cells) > len(header):
            raise UsageError(
                f"{path}, row {row.number}: {quote_text(row.cells[-1])} is in column "
                f"{len(row.cells)}, but only {len(header)} columns have a header. Give it one, or "
                "put quotes around a cell that contains the delimiter."
            )
        else:
            table.rows.append(Row(row.number, row.cells + [""] * (len(header) - len(row.cells))))
    if skipped_numbers:
        row_list = format_list(skipped_numbers)
        notes.append(f"{path.name}: skipped as titles, comments or totals: row {row_list}.")
    _restore_integer_columns(table)
    return table


def _restore_integer_columns(table: Table) -> None:
    """Remove the ".0" from columns of integers that were saved as floats, such as identifiers."""
    for j in range(len(table.header)):
        if all(re.fullmatch(r"([0-9]+\.0)?", row.cells[j]) for row in table.rows):
            for row in table.rows:
                row.cells[j] = row.cells[j].removesuffix(".0")


def _create_rows(path: Path, lines: Iterable[list[str]], max_rows: int) -> Iterator[Row]:
    """Number the rows, trim their cells and remove trailing empty cells."""
    number = 0
    try:
        for number, line in enumerate(lines, start=1):
            cells = [unescape_cell(cell.strip()) for cell in line]
            while cells and not cells[-1]:
                cells.pop()
            if len(cells) > MAX_COLUMNS or (number > max_rows and cells):
                raise _create_limit_error(path, max_rows)
            yield Row(number, cells)
    except csv.Error as error:
        raise UsageError(
            f"{path}, row {number + 1}: a quotation mark is not closed where its cell ends."
        ) from error
