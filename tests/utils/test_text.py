import pytest

from knnlib._utils.text import format_table

ROWS = [["index", "label", "weight"], ["7", "setosa", "1"]]


def test_left_aligned_table_is_indented_and_has_no_trailing_spaces():
    expected = "  index   label    weight\n  7       setosa   1"
    assert format_table(ROWS, separator="   ", indent="  ") == expected


def test_right_aligned_table():
    assert format_table(ROWS, align="right") == "index   label  weight\n    7  setosa       1"


def test_cells_are_not_sanitized():
    assert format_table([["a\tb", "c"]]) == "a\tb  c"


def test_invalid_alignment_and_ragged_rows_are_rejected():
    with pytest.raises(ValueError, match="align must be 'left' or 'right'; got 'center'"):
        format_table(ROWS, align="center")
    with pytest.raises(ValueError, match="shorter"):
        format_table([["a", "b"], ["c"]])
