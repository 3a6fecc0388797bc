import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from knnlib.exceptions import UsageError
from knntools import text_files
from knntools.surveys import tables

PLAIN_CSV = "id,name,note\n007,Zoë,None\nb,José,NA\n"
EXPECTED_CELLS = [["007", "Zoë", "None"], ["b", "José", "NA"]]


def load_table(content, **options):
    Path("table").write_bytes(content.encode() if isinstance(content, str) else content)
    return tables.read_table("table", lambda cell: cell in ("id", "name"), **options)


def create_zip(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


def create_workbook(**sheets):
    workbook, buffer = openpyxl.Workbook(), io.BytesIO()
    workbook.remove(workbook.active)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
        sheet["A2"].number_format = "000"
    workbook.save(buffer)
    return buffer.getvalue()


CONTENT_BY_FORMAT = {
    "plain": PLAIN_CSV,
    "semicolons and a byte-order mark": "\ufeff" + PLAIN_CSV.replace(",", ";"),
    "Excel's Unicode text": PLAIN_CSV.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": PLAIN_CSV.encode("cp1252"),
    "old Mac line endings": PLAIN_CSV.replace("\n", "\r"),
    "spaces around delimiters": PLAIN_CSV.replace(",", " , "),
    "separator line": "sep=;\n" + PLAIN_CSV.replace(",", ";"),
    "titles, blanks and a total": f"Class, autumn, week 1, final\n\n{PLAIN_CSV},,\nTotal,2,\n",
    "a line of dashes": PLAIN_CSV + "---,---,---\n",
    "two exports joined": PLAIN_CSV.replace("b,", "id,name,note\nb,"),
    "trailing separators": PLAIN_CSV.replace("\n", ",,\n"),
    "zip": create_zip("Form.csv", PLAIN_CSV),
    "workbook": create_workbook(
        Notes=[["Hi"]], Form=[["id", "name", "note"], [7, "Zoë", "None"], EXPECTED_CELLS[1]]
    ),
}


@pytest.mark.parametrize("file_format", CONTENT_BY_FORMAT)
def test_every_file_format_gives_the_same_table(file_format):
    table = load_table(CONTENT_BY_FORMAT[file_format])
    assert table.header == ["id", "name", "note"]
    assert [row.cells for row in table.rows] == EXPECTED_CELLS


def test_rows_are_numbered_as_in_a_spreadsheet_and_skips_are_noted():
    table = load_table('Title\n\nid,name\na,"two\nlines"\nb,x\nTotal,2\n')
    assert [row.number for row in table.rows] == [4, 5]
    assert "row 1 and 6" in table.notes[0]


def test_a_legacy_encoding_is_noted_and_can_be_named():
    assert "windows-1252" in load_table(PLAIN_CSV.encode("cp1252")).notes[0]
    assert load_table("id\nЖанна\n".encode("cp1251"), encoding="cp1251").rows[0].cells == ["Жанна"]


def test_two_matching_sheets_require_the_sheet_parameter():
    content = create_workbook(One=[["id"], ["a"]], Two=[["id"], ["b"]])
    with pytest.raises(UsageError, match='"One" and "Two" match equally well'):
        load_table(content)
    assert load_table(content, sheet="two").rows[0].cells == ["b"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (",,\n", "is empty"),
        ('id,name\na,"open\nb,x\n', "row 2: a quotation mark"),
        ("id,name\na,Li, Ana\n", 'row 2: "Ana" is in column 3'),
        (b"\x89PNG\0\0", "not readable text"),
        (b"\xd0\xcf\x11\xe0\0", "old xls"),
        (create_zip("content.xml", ""), "neither CSV nor xlsx"),
        (create_zip("xl/workbook.xml", "<"), "damaged"),
        (CONTENT_BY_FORMAT["workbook"][:500], "damaged"),
        ("id,name" + ",x" * 1000, "exceeds the limit"),
    ],
    ids=range(10),
)
def test_invalid_file_is_rejected_with_its_cause(content, message):
    with pytest.raises(UsageError, match=message):
        load_table(content)


def test_an_oversized_workbook_is_rejected_before_it_is_loaded(monkeypatch):
    rows = [["id", "name"], ["a", 1], ["b", "Bo"], ["c", 2]]
    assert len(load_table(create_workbook(Form=rows), max_rows=4).rows) == 3
    assert len(load_table(create_workbook(Form=rows[:3], Log=[[1]] * 9), max_rows=3).rows) == 2
    monkeypatch.delattr(openpyxl, "load_workbook")
    with pytest.raises(UsageError, match="exceeds the limit of 3 rows"):
        load_table(create_workbook(Form=rows), max_rows=3)


def test_size_limits(monkeypatch):
    monkeypatch.setattr(text_files, "MAX_FILE_BYTES", 1000)
    monkeypatch.setattr(tables, "MAX_FILE_BYTES", 1000)
    with pytest.raises(UsageError, match="larger than the limit"):
        load_table("x" * 1001)
    with pytest.raises(UsageError, match="unpacks to more"):
        load_table(create_zip("a.csv", "x" * 5000))
