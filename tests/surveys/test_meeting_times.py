"""Multiple-choice cells and grids, with simulated answers."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knnlib._utils.files import encode_csv
from knnlib.exceptions import UsageError
from knntools.surveys.choices import format_choices, read_choices
from knntools.surveys.columns import SurveyFormat
from knntools.surveys.meeting_times import read_meeting_times
from knntools.surveys.reader import read_survey
from knntools.surveys.tables import Row, Table
from tests.fixtures.commands import read_csv_rows

QUESTION = "When can you meet?"
GRID = [f"{QUESTION} [Mon]", f"{QUESTION} [Fri]"]
COMMAND = "teams survey.csv --size 2 --score manhattan --out out"


def make_table(header, answers):
    rows = [Row(number, list(cells)) for number, cells in enumerate(answers, start=2)]
    return Table(Path("survey.csv"), header, rows)


def parse_grid(header, answers):
    table = make_table(header, answers)
    return read_meeting_times(table, table.rows, range(len(header)))


def parse_column(answers):
    return parse_grid([QUESTION], [[answer] for answer in answers])


def read_common_times():
    return {
        row["student"]: row["common times"] for row in read_csv_rows("out/teams-for-students.csv")
    }


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (["Monday, 6pm", "Tuesday, 6pm"], [("Monday, 6pm",), ("Tuesday, 6pm",)]),
        (["Mon, 9-11, Tue, 9-11", "Mon"], [("Mon, 9-11", "Tue, 9-11"), ("Mon",)]),
        (["Mon, after 5 p.m.,Tue, evening"], [("Mon, after 5 p.m.", "Tue, evening")]),
        (["Montag, 18 Uhr", "Freitag, 18 Uhr"], [("Montag, 18 Uhr",), ("Freitag, 18 Uhr",)]),
        (["Mon, Jan 5, 6pm", "Tue, Jan 6, 6pm"], [("Mon, Jan 5, 6pm",), ("Tue, Jan 6, 6pm",)]),
        (["Mon, Fri", "Tue, Fri"], [("Mon", "Fri"), ("Tue", "Fri")]),
        (["Mon 4-6, Sat morning, Sun"], [("Mon 4-6", "Sat morning", "Sun")]),
        (["Weekend (Sat, Sun), Mon"], [("Weekend (Sat, Sun)", "Mon")]),
        (['"A, early", B', "B"], [("A, early", "B"), ("B",)]),
        ([r"A\, early,B\, early", r"B\, early"], [("A, early", "B, early"), ("B, early",)]),
        (["A, B, C", "A, C", "B, C"], [("A", "B", "C"), ("A", "C"), ("B", "C")]),
        (["Mon, Wed 6pm;", "Mon, Fri 9am;"], [("Mon, Wed 6pm",), ("Mon, Fri 9am",)]),
        (["Sat, Evenings", "Sat", "Evenings"], [("Sat", "Evenings"), ("Sat",), ("Evenings",)]),
        (["None of these times", "Not available", "No, I can't", ""], [(), (), (), None]),
    ],
)
def test_commas_inside_and_between_labels(answers, expected):
    assert parse_column(answers) == expected


@pytest.mark.parametrize(
    "answers",
    [
        ["Montag, abends", "Freitag, abends"],
        ["Mon, Wed 6pm", "Mon, Fri 9am"],
        ["Mon, 6pm, 7pm", "Tue, 5pm, 7pm"],
        ["Mon 4-6, 6-8", "Tue 4-6, 6-8", "Mon 4-6"],
        ["6pm, Monday", "6pm, Tuesday"],
        ["Monday, 6pm", "6pm"],
    ],
)
def test_ambiguous_commas_are_rejected_with_the_cell(answers):
    with pytest.raises(UsageError, match=r'row 2, column "When can you meet\?".*one choice or two'):
        parse_column(answers)


@given(
    st.sampled_from(["{}, {}", "{} {}", "{} ({}, online)"]),
    st.sampled_from([", ", ",", ";"]),
    st.lists(st.sets(st.integers(0, 8), min_size=1), min_size=1, max_size=8),
)
def test_day_and_time_labels_round_trip(label_format, separator, selections):
    labels = [
        label_format.format(day, time)
        for day in ("Monday", "Tue", "Saturday")
        for time in ("9:00-10:30", "6pm", "evening")
    ]
    expected = [tuple(labels[index] for index in sorted(indices)) for indices in selections]
    assert parse_column(map(separator.join, expected)) == expected


@given(st.lists(st.lists(st.sampled_from(["a", "b", "a, b", "b, c", "c (a, b)"])), max_size=6))
def test_formatted_choices_round_trip(expected):
    table = make_table(["group"], [[format_choices(labels)] for labels in expected])
    assert read_choices(table, [(row, 0) for row in table.rows]) == expected


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("Yes", "No"),
        ("TRUE", "FALSE"),
        ("1", "0"),
        ("x", ""),
        ("✓", "✗"),
        ("Available", "Not available"),
        ("Yes, I can", "No, I cannot"),
        ("Ja", "Nein"),
    ],
)
def test_yes_no_grid(yes, no):
    answers = [[yes, no], [no, yes], [yes, yes], ["", ""]]
    assert parse_grid(GRID, answers) == [("Mon",), ("Fri",), ("Mon", "Fri"), None]


@pytest.mark.parametrize(
    ("yes", "other"), [("Yes", "Maybe"), ("1", "2"), ("✓", "x"), ("Yes", "Nie")]
)
def test_unknown_grid_value_is_rejected(yes, other):
    with pytest.raises(UsageError, match=r'row 2, column .*is not a time, "Yes" or "No"'):
        parse_grid(GRID, [[yes, other]])


@pytest.mark.parametrize(
    ("header", "answer", "expected"),
    [
        (["Mon", "Fri"], ["Yes", "No"], ("Mon",)),
        (["Mon", "Fri"], ["morning", "evening"], ("Mon morning", "Fri evening")),
        (["Mon [am]", "Fri [am]"], ["No", "Yes"], ("Fri [am]",)),
        (GRID, ["Morning, Not available", "Busy"], ("Mon Morning",)),
        (GRID[:1], ["Yes"], ("Mon",)),
        (["First choice", "Second choice"], ["Mon 4-6", "Fri"], ("Mon 4-6", "Fri")),
        ([f"{QUESTION} - Mon", f"{QUESTION} - Fri"], ["", "Fri"], ("Fri",)),
    ],
)
def test_grid_header_forms(header, answer, expected):
    assert parse_grid(header, [answer]) == [expected]


def test_four_different_days_have_no_common_time(run_cli, write_survey):
    days = ["Monday", "Tuesday", "Wednesday", "Thursday"]
    write_survey(
        dict.fromkeys("abcd", (0,)), name=list("ABCD"), times=[f"{day}, 6pm" for day in days]
    )
    assert "common meeting time" in run_cli(f"{COMMAND} --size 4", expected_status=2).err
    run_cli(f"{COMMAND} --size 4 --common-times 0")
    assert read_common_times() == dict.fromkeys("ABCD", "")


@pytest.mark.parametrize("header_format", [QUESTION + " [{}]", QUESTION + " - {}"])
def test_no_in_a_grid_is_not_a_common_time(run_cli, write_survey, header_format):
    grid = {"Mon": ["Yes", "No"] * 2, "Fri": ["No", "Yes"] * 2, "Sat": ["No"] * 4}
    columns = {header_format.format(day): cells for day, cells in grid.items()}
    write_survey(dict.fromkeys("abcd", (0,)), name=list("ABCD"), **columns)
    assert "common meeting time" in run_cli(f"{COMMAND} --size 4", expected_status=2).err
    run_cli(COMMAND)
    assert read_common_times() == {"A": "Mon", "C": "Mon", "B": "Fri", "D": "Fri"}


def test_times_are_marked_if_a_member_gave_none(run_cli, write_survey):
    write_survey(dict.fromkeys("abcd", (0,)), times=["Mon;Tue", "Tue", "Mon", ""])
    Path("roster.csv").write_text("id,name\n" + "".join(f"{s},{s.upper()}\n" for s in "abcdef"))
    Path("manual.csv").write_text("id,team\na,1\nb,1\nc,2\ne,2\nd,3\nf,3\n")
    run_cli(f"{COMMAND} --roster roster.csv --from manual.csv")
    expected = ["Tue", "Mon (unconfirmed: 1 member gave no times)", "(no member gave times)"]
    assert [read_common_times()[name] for name in "ACD"] == expected
    report = Path("out/report.html").read_text(encoding="utf-8")
    assert all(f"Common times: {text}</p>" in report for text in expected)


def test_labels_with_commas_round_trip_through_passthrough_columns():
    Path("survey.csv").write_text('id,text,times\na,Hi,"A, early;B, late"\nb,Ho,"B, early;"\n')
    header, rows = read_survey("survey.csv", answer_type="text").get_passthrough_columns()
    Path("axes.csv").write_bytes(encode_csv([*header, "pace"], [[*row, 0] for row in rows]))
    students = read_survey("axes.csv", SurveyFormat(axes=["pace"])).students
    assert [student.times for student in students] == [("A, early", "B, late"), ("B, early",)]


def test_group_labels_with_commas(run_cli, write_survey):
    groups = ["Asian, other", "White, other"] * 2
    write_survey({"a": [0], "b": [0], "c": [1], "d": [1]}, group=groups)
    run_cli(COMMAND)  # The column is not parsed unless a rule uses it.
    Path("rules.toml").write_text('version = 1\nnot_alone = "group"')
    assert "one choice or two" in run_cli(f"{COMMAND} --rules rules.toml", expected_status=2).err
    write_survey({"a": [0], "b": [0], "c": [1], "d": [1]}, group=[f"{group};" for group in groups])
    run_cli(f"{COMMAND} --rules rules.toml")
    assert Path("out/teams.csv").read_text().split() == ["id,team", "a,1", "c,1", "b,2", "d,2"]
