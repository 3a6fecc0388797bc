import os
import stat
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knnlib._utils.files import (
    encode_csv,
    escape_cell,
    unescape_cell,
    write_file,
    write_files,
    write_files_with_backup,
)


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "＝1"])
def test_formulas_are_escaped(text):
    assert escape_cell(text) == "'" + text


@given(st.text("'=+-@ 1a.\t", max_size=5))
def test_unescape_inverts_escape(text):
    assert unescape_cell(escape_cell(text)) == text


def test_csv_preserves_numbers_and_adds_a_bom_only_to_non_ascii_text():
    assert encode_csv(["=h"], [[-0.5, None, "a,b"]]) == b'\'=h\r\n-0.5,,"a,b"\r\n'
    assert encode_csv(["é"], []) == b"\xef\xbb\xbf\xc3\xa9\r\n"


def test_a_failed_write_replaces_no_file_and_leaves_no_temporary_file():
    Path("a").write_text("old")
    Path("b").mkdir()
    with pytest.raises(IsADirectoryError):
        write_files({Path("a"): "new", Path("b"): "new"})
    assert Path("a").read_text() == "old"
    assert sorted(os.listdir()) == ["a", "b"]


def test_a_replaced_file_keeps_its_permissions():
    Path("a").touch(0o600)
    write_file("a", "new")
    assert stat.S_IMODE(Path("a").stat().st_mode) == 0o600


def test_each_changed_file_is_backed_up():
    backups = [write_files_with_backup({Path("out/a"): text}) for text in "xxyz"]
    assert backups == [None, None, Path("out/earlier/1"), Path("out/earlier/2")]
    assert [(directory / "a").read_text() for directory in [*backups[2:], Path("out")]] == [
        "x",
        "y",
        "z",
    ]


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
