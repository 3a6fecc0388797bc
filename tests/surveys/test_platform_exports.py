"""Simulated surveys and rosters in the formats that course platforms export."""

import io
import json
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knnlib._utils.files import encode_csv
from knnlib.exceptions import UsageError
from knntools.surveys import tables
from knntools.surveys.columns import SurveyFormat
from knntools.surveys.reader import read_survey
from knntools.surveys.roster import merge_roster
from knntools.text import normalize_label

SURVEY_FORMAT = SurveyFormat(axes=["pace"])
SURVEY = "id,pace\n2701,1\n2702,-1\n"
COMMAND = "teams survey.csv --size 2 --axes pace --score manhattan --out out"


def load_survey(content, roster=None):
    Path("survey.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    survey = read_survey("survey.csv", SURVEY_FORMAT)
    if roster is None:
        return survey
    Path("roster.csv").write_text(roster, encoding="utf-8")
    return merge_roster(survey, Path("roster.csv"), SURVEY_FORMAT)


def get_answers(survey):
    return {student.id: x for student, (x,) in zip(survey.students, survey.X, strict=True)}


ROSTERS = {
    "Canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Group (55),Group (56)\n"
        ",,,,,Manual Posting,\n    Points Possible,,,,,26.00,(read only)\n"
        "Ana Li,1,2701,u1,Lab 1 and ML,,\nBo Wu,2,2702,u2,ML,,\n"
        '"Student, Test",9,,0a1b,Lab 1 and ML,,\n'
    ),
    "Canvas with split names": (
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,,\n"
        "Li,Ana,1,2701,u1,ML\nWu,Bo,2,2702,u2,ML\nStudent,Test,9,,0a1b,ML\n"
    ),
    "Canvas with moved columns and identifiers saved as floats": (
        "SIS User ID,ID,Student\n,,Points Possible\n2701.0,1.0,Ana\xa0Li\n2702.0,2.0,Bo  Wu\n"
    ),
    "Canvas with a translated test student": (
        f"Student,ID,SIS Login ID\nAna Li,1,2701\nBo Wu,2,2702\nTeststudent,9,{'0a' * 20}\n"
    ),
    "Brightspace": (
        "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n"
        "#2701,#u1,Li,Ana,#\n#2702,#u2,Wu,Bo,#\n"
    ),
    "Brightspace with usernames": (
        "Username,Last Name,First Name,End-of-Line Indicator\n#2701,Li,Ana,#\n#2702,Wu,Bo,#\n"
    ),
    "Blackboard": (
        "Last Name,First Name,Username,Student ID,Availability\n"
        "Li,Ana,u1,2701,Yes\nWu,Bo,u2,2702,Yes\nOh_PreviewUser,Cy,oh_previewuser,,Yes\n"
    ),
    "Moodle": (
        "First name,Surname,ID number,Email address\n"
        "Ana,Li,2701,a@example.org\nBo,Wu,2702,b@example.org\n"
    ),
}


@pytest.mark.parametrize("platform", ROSTERS)
def test_gradebook_as_roster(platform):
    survey = load_survey(SURVEY, ROSTERS[platform])
    assert [student.label for student in survey.students] == ["2701 (Ana Li)", "2702 (Bo Wu)"]
    assert get_answers(survey) == {"2701": 1, "2702": -1}
    assert len(set(survey.list_section_names())) == 1


def load_canvas_sections(sections, survey="id,pace\ns0,1\n"):
    rows = "".join(f'N,{i},s{i},"{section}"\n' for i, section in enumerate(sections))
    return load_survey(survey, f"Student,ID,SIS Login ID,Section\n{rows}").require_sections()


@pytest.mark.parametrize(
    ("sections", "expected"),
    [
        (["A", "A", "A and X", "B", "B", "B, X, and Y"], ["A"] * 3 + ["B"] * 3),
        (["A and L1", "A and L1", "A, L1, and X"], ["A and L1"] * 3),
        (["A and L1"] * 2 + ["A and L2"] * 2 + ["A"], ["A and L1"] * 2 + ["A and L2"] * 2 + ["A"]),
        (["Data and Society", "Law and Society"], ["Data and Society", "Law and Society"]),
    ],
)
def test_several_canvas_enrollments(sections, expected):
    assert load_canvas_sections(sections) == expected


def test_enrollment_in_two_cohorts_needs_the_survey_answer():
    with pytest.raises(UsageError, match="missing or ambiguous for s0"):
        load_canvas_sections(["A and B", "A", "B"])
    assert load_canvas_sections(["A and B", "A", "B"], "id,section,pace\ns0,B,1\n") == list("BAB")


def test_section_numbers_match_in_any_format():
    sections = ["1", "01", "1.0", "10", "Lab 02", "lab2", "A+", "A-", "1.01", "1.1"]
    rows = "".join(f"s{i},{section},1\n" for i, section in enumerate(sections))
    expected = ["1", "1", "1", "10", "Lab 02", "Lab 02", "A+", "A-", "1.01", "1.1"]
    assert load_survey(f"id,section,pace\n{rows}").require_sections() == expected
    assert load_survey("id,section,pace\na,1,1\n", "id,section\na,01\n").notes == []


@given(st.integers(0, 120), st.integers(0, 120), st.integers(1, 5))
def test_padded_section_numbers_match_only_equal_numbers(first, second, width):
    assert (normalize_label(f"L{first:0{width}}") == normalize_label(f"L{second}")) == (
        first == second
    )


QUALTRICS_CODES = ["StartDate", "Status", "Finished", "Q1", "Q2"]
QUALTRICS_TEXTS = ["Start Date", "Response Type", "Finished", "Student ID", "How fast? [pace]"]
QUALTRICS_IMPORT_IDS = [json.dumps({"ImportId": code}) for code in QUALTRICS_CODES]
QUALTRICS_RESPONSES = [
    ["2027-01-01 09:00:00", "Survey Preview", "True", "test", "0"],
    ["2027-01-02 09:00:00", "IP Address", "True", "a", "1"],
    ["2027-01-03 09:00:00", "IP Address", "False", "a", "-1"],
    ["2027-01-04 09:00:00", "IP Address", "False", "", ""],
    ["2027-01-05 09:00:00", "IP Address", "0", "b", "0.5"],
]


def create_workbook(header, rows):
    workbook, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in [header, *rows]:
        workbook.active.append(row)
    workbook.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("serialize", [encode_csv, create_workbook])
@pytest.mark.parametrize(
    "header_rows",
    [
        [QUALTRICS_CODES, QUALTRICS_TEXTS, QUALTRICS_IMPORT_IDS],
        [QUALTRICS_CODES, QUALTRICS_TEXTS],
        [QUALTRICS_TEXTS],
        [[*QUALTRICS_CODES[:4], "pace"], [*QUALTRICS_TEXTS[:4], "How fast?"], QUALTRICS_IMPORT_IDS],
        [[*QUALTRICS_CODES[:3], "id", "pace"], [*QUALTRICS_TEXTS[:3], "Who?", "How fast?"]],
    ],
)
def test_qualtrics_export_keeps_complete_responses(serialize, header_rows):
    survey = load_survey(serialize(header_rows[0], [*header_rows[1:], *QUALTRICS_RESPONSES]))
    assert get_answers(survey) == {"a": 1, "b": 0.5}
    skipped_note, repeated_note, unfinished_note = survey.notes
    assert "skipped as previews" in skipped_note
    assert f"The latest complete one, row {len(header_rows) + 2}, counts" in repeated_note
    assert '"b" did not finish' in unfinished_note


def test_empty_rows_between_qualtrics_headers():
    rows = [[], QUALTRICS_TEXTS, [""] * 5, QUALTRICS_IMPORT_IDS, *QUALTRICS_RESPONSES]
    assert get_answers(load_survey(encode_csv(QUALTRICS_CODES, rows))) == {"a": 1, "b": 0.5}


@pytest.mark.parametrize(
    ("header", "newer", "older"),
    [
        ("submitted", "2027-01-06 10:00:00 UTC", "2027-01-05 10:00:00 UTC"),
        ("abgegeben", "2027-01-06 10:00:00 UTC", "2027-01-05 10:00:00 UTC"),
        ("submitted,attempt", "1/2/2027 10:00,10", "2/1/2027 10:00,9"),
    ],
)
def test_canvas_survey_keeps_the_newer_attempt(header, newer, older):
    survey = load_survey(
        f"name,id,sis_id,section,section_id,{header},7: How fast? [pace],0.0\n"
        f"Ana Li,1,2701,ML,5,{newer},1,0\nAna Li,1,2701,ML,5,{older},-1,0\n"
        f'Bo Wu,2,2702,"Lab 1, ML","6, 5",{older},0,0\n'
    )
    assert get_answers(survey) == {"1": 1, "2": 0}
    assert survey.require_sections() == ["ML", "ML"]


def test_empty_resubmission_does_not_replace_answers_but_opting_out_does():
    survey = load_survey("id,team_status,pace\na,team,1\na,,\nb,team,1\nb,solo,\n")
    assert get_answers(survey)["a"] == 1
    assert [student.solo for student in survey.students] == [False, True]


def test_every_unused_column_is_listed():
    unused = ["Partner's roll number", "Email", "data_model notes", *(f"Q{i}" for i in range(12))]
    Path("survey.csv").write_bytes(encode_csv(["Roll number", "pace", *unused], [["r1", 1]]))
    survey_format = SurveyFormat(columns=[("id", "Roll number")], axes=["pace"])
    (note,) = read_survey("survey.csv", survey_format).notes
    assert [header for header in unused if f'"{header}"' not in note] == []


@pytest.mark.parametrize("option", ["", "--roster roster.csv"])
def test_oversized_file_is_rejected_before_it_is_parsed(run_cli, monkeypatch, option):
    Path("survey.csv").write_text(SURVEY)
    path = Path("roster.csv" if option else "survey.csv")
    path.write_text("id,pace\n" + "".join(f"s{i},1\n" for i in range(190_000)))
    parsed_cells = []
    monkeypatch.setattr(tables, "unescape_cell", lambda cell: parsed_cells.append(cell) or cell)
    error = run_cli(f"{COMMAND} {option}", expected_status=2).err
    assert f"{path} exceeds the limit of 10,000 rows" in error
    assert 20_000 < len(parsed_cells) < 20_010
