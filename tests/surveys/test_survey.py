from pathlib import Path

import numpy as np
import pytest

from knnlib._utils.files import encode_csv
from knnlib.classroom.questions import QUESTIONS
from knnlib.exceptions import UsageError
from knnlib.matching import AXES
from knntools.surveys.columns import SurveyFormat
from knntools.surveys.reader import read_survey
from knntools.surveys.roster import merge_roster


def load_survey(content, answer_type="axes", **format_options):
    Path("survey.csv").write_text(content, encoding="utf-8")
    return read_survey("survey.csv", SurveyFormat(axes=["pace"], **format_options), answer_type)


def parse_answers(answers, header="pace", **format_options):
    rows = "".join(f"s{i};{answer}\n" for i, answer in enumerate(answers))
    return load_survey(f"id;{header}\n{rows}", **format_options).X[:, 0].tolist()


def test_none_and_numeric_identifiers_are_read_as_text():
    students = load_survey("id,text\n007,None\nNA,null\n", answer_type="text").students
    assert [(s.id, s.text) for s in students] == [("007", "None"), ("NA", "null")]


def test_semicolons_decimal_commas_and_a_byte_order_mark():
    assert load_survey("\ufeffID ;Pace\na;-0,25\nb;−1\nc;,5\n").X.tolist() == [[-0.25], [-1], [0.5]]


def test_scales():
    assert parse_answers([1, 2, "3.0", "4 - Agree", "5 (most)"]) == [-1, -0.5, 0, 0.5, 1]
    assert parse_answers([1, 4], header="Pace (1-7)") == [-1, 0]
    assert parse_answers([0, 5], header="2. How fast? (0 = slow, 10 = fast) [pace]") == [-1, 0]
    assert parse_answers([1, 4], scale=(1, 7), reverse=["pace"]) == [1, 0]


def test_likert_answers():
    five_point_answers = ["Strongly disagree", "disagree", "Neither agree nor disagree", "AGREE"]
    assert parse_answers(five_point_answers) == [-1, -0.5, 0, 0.5]
    assert parse_answers(["Somewhat agree", "Strongly agree"]) == [0.5, 1]
    assert parse_answers(["Somewhat disagree", "Agree"]) == pytest.approx([-1 / 3, 2 / 3])


@pytest.mark.parametrize(
    "answers", [[0.5, 1.5, -1], [2, 7, 3], [2, 0, 3], [0, "inf"], [0, "#DIV/0!"], [0, "None"]]
)
def test_invalid_value_is_rejected_with_its_row_and_column(answers):
    with pytest.raises(UsageError, match=f'row 3, column "pace": "{answers[1]}"'):
        parse_answers(answers)


def test_missing_answer_is_set_to_the_midpoint_and_noted():
    survey = load_survey("id,pace\na,n/a\nb,5\nc,4\n")
    assert (survey.X[0, 0], survey.answered[:, 0].tolist()) == (0, [False, True, True])
    assert "answered no axis: a" in survey.notes[-1]


def test_latest_submission_is_selected():
    survey = load_survey("id,pace\nAb,-1\nc,0\n aB ,1\n")
    assert [(s.id, x) for s, x in zip(survey.students, survey.X, strict=True)] == [
        ("c", 0),
        ("aB", 1),
    ]
    assert "rows 2 and 4" in survey.notes[0]
    assert load_survey("Timestamp,id,pace\n2026-10-01,a,1\n2026-09-12,a,0\n").X.tolist() == [[1]]
    # 1 October or 10 January: the order of rows decides.
    assert load_survey("Timestamp,id,pace\n01/10/2026,a,1\n05/09/2026,a,0\n").X.tolist() == [[0]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,name,pace\na,Ana Li,1\na,Bo Li,1\n", "row 3.*same identifier"),
        ("id,pace\na,1\n,1\n", "row 3.*identifier is missing"),
        ("Email,pace\nanonymous,1\n", "identifier is missing"),
        ("id,pace\n2.02E+11,1\n", "rounded the identifier"),
        ("id,pace,Pace\na,1,1\n", "columns 2.*and 3"),
        ("id,speed\na,1\n", "no column for pace"),
        ("id,text\na,Hello\n", "knnlib extract"),
        ("id,pace\n", "no students"),
        ("id,team_status,pace\na,sollo,1\n", 'row 2, column "team_status"'),
        ("id,team_status,pace\na,On my own,1\n", "is ambiguous"),
    ],
)
def test_invalid_survey_is_rejected(content, message):
    with pytest.raises(UsageError, match=message):
        load_survey(content)


def test_statuses():
    survey = load_survey(
        "id,Team Status,pace\na, SOLO ,1\nb,,1\nc,maybe,1\nd,allein,1\n",
        statuses={"Allein": "solo"},
    )
    assert [s.solo for s in survey.students] == [True, False, False, True]
    assert 'c ("maybe")' in survey.notes[0]


def test_microsoft_forms_response_counter_is_not_the_identifier():
    survey = load_survey(
        "ID,Start time,Completion time,Email,Name,pace\n1,,,ana@example.org,Ana,1\n"
    )
    assert (survey.students[0].label, survey.notes) == ("ana@example.org (Ana)", [])


def test_other_headers_can_be_mapped_and_the_rest_are_noted():
    columns = [("id", "matrikel"), ("pace", "how fast")]
    survey = load_survey("Matrikelnummer,So: how fast?,Solo?\n9,0.5,y\n", columns=columns)
    assert (survey.students[0].id, survey.X[0, 0]) == ("9", 0.5)
    assert '"Solo?"' in survey.notes[0]


def test_meeting_times_from_a_grid():
    question = QUESTIONS["times"]
    survey = load_survey(
        f'id,pace,{question} [Mon],{question} [Tue]\na,0,"am, pm",AM\nb,0,,am;\nc,0,,\nd,0,None,\n'
    )
    times, available = survey.compute_availability()
    assert times == ["Mon am", "Mon pm", "Tue AM"]
    assert available.astype(int).tolist() == [[1, 1, 1], [0, 0, 1], [1, 1, 1], [0, 0, 0]]


def test_passthrough_columns_and_extracted_axes_round_trip():
    text_survey = load_survey(
        "Who,Email,Meeting times,team_status,Gender,text\n=1+1,x,None,solo,f,Hi\nb,y,Mon,,m,Ho\n",
        answer_type="text",
        columns=[("id", "Who")],
    )
    header, rows = text_survey.get_passthrough_columns()
    scores = [[*rows[0], *[0.0] * 8, "; ".join(AXES)], [*rows[1], *[-0.5] * 8, "data_model"]]
    Path("axes.csv").write_bytes(encode_csv([*header, *AXES, "silent"], scores))
    axes_survey = read_survey("axes.csv")
    assert [(s.id, s.solo, s.times) for s in axes_survey.students] == [
        ("=1+1", True, ()),
        ("b", False, ("Mon",)),
    ]
    assert axes_survey.table.rows[1].cells[axes_survey.table.require_column("gender")] == "m"
    # A silent score that was corrected by hand counts as an answer.
    assert axes_survey.answered.sum(axis=1).tolist() == [0, 8]


def load_with_roster(roster, survey="id,section,pace\nAna@x.org,B,1\nbo@x.ogr,A,-1\n"):
    Path("roster.csv").write_text(roster, encoding="utf-8")
    return merge_roster(load_survey(survey), Path("roster.csv"), SurveyFormat())


def test_roster_determines_the_students():
    survey = load_with_roster(
        "ID,First name,Last name,Email,Section\n1,Bo,Li,bo@x.org,A\n2,A,B,ana@x.org,A\n"
    )
    assert [(s.label, s.section) for s in survey.students] == [
        ("bo@x.org (Bo Li)", "A"),
        ("ana@x.org (A B)", "A"),
    ]
    assert np.c_[survey.X, survey.answered].tolist() == [[0, 0], [1, 1]]
    section_note, non_respondent_note, unenrolled_note = survey.notes
    assert "(A, not B)" in section_note and "did not respond: bo@x.org" in non_respondent_note
    assert '"bo@x.ogr"' in unenrolled_note and 'Did you mean "bo@x.org"' in unenrolled_note


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("ana@x.org\nbo@x.org\n", "has no header"),
        ("id\n1\n", "No column"),
        ("id,name\nana@x.org,A\n,B\n", "row 3.*missing"),
        ("id,name\nana@x.org,A\nANA@x.org,B\n", "also in row 2"),
    ],
)
def test_invalid_roster_is_rejected(roster, message):
    with pytest.raises(UsageError, match=message):
        load_with_roster(roster)
