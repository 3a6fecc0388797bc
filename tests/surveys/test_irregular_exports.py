"""Files that forms, spreadsheets and course platforms have reformatted between two commands."""

from pathlib import Path

import pytest

from knnlib.exceptions import UsageError
from knntools.surveys.columns import SurveyFormat
from knntools.surveys.reader import read_survey
from knntools.surveys.roster import merge_roster
from knntools.teaming.feedback import read_feedback
from tests.fixtures.commands import read_csv_rows

FORM_PAIRS = "teams survey.csv --size 2 --score manhattan --out out"


def load_survey(content, roster=None):
    Path("survey.csv").write_text(content, encoding="utf-8")
    survey = read_survey("survey.csv", SurveyFormat(axes=["pace"]))
    if roster is None:
        return survey
    Path("roster.csv").write_text(roster, encoding="utf-8")
    return merge_roster(survey, Path("roster.csv"), SurveyFormat())


@pytest.mark.parametrize(
    ("later", "earlier", "other"),
    [
        ("01.10.2026 09:00", "05.09.2026 09:00", "02.10.2026 09:00"),
        ("01/10/2026 09:00", "05/09/2026 09:00", "13/09/2026 09:00"),
        ("10/1/2026 9:00", "9/5/2026 9:00", "9/13/2026 9:00"),
    ],
)
def test_latest_submission_is_found_under_any_timestamp_header(later, earlier, other):
    survey = load_survey(f"Zeitstempel;id;pace\n{later};a;1\n{earlier};a;-1\n{other};b;0\n")
    assert survey.X.tolist() == [[1], [0]]
    assert survey.notes == ['"a" answered in rows 2 and 3. The latest, row 2, counts.']


def test_note_reports_that_no_timestamp_orders_the_submissions():
    assert "No timestamp determines" in load_survey("id,pace\na,1\na,0\n").notes[0]


def test_response_counter_of_a_translated_microsoft_form_is_ignored():
    timestamp = "01.10.2026 09:00"
    survey = load_survey(
        f"ID;Startzeit;Fertigstellungszeit;E-Mail;pace\n1;{timestamp};{timestamp};a@x.org;1\n"
    )
    assert survey.students[0].id == "a@x.org"


def test_a_comma_inside_a_meeting_time_does_not_split_it():
    survey = load_survey('id,pace,times\na,0,"Mon, 10-12;Fri"\nb,0,"Mon, 14-16"\nc,0,"Fri, Sat"\n')
    assert [student.times for student in survey.students] == [
        ("Mon, 10-12", "Fri"),
        ("Mon, 14-16",),
        ("Fri", "Sat"),
    ]


def test_yes_to_a_question_about_working_alone_is_ambiguous():
    with pytest.raises(UsageError, match='"Yes" is ambiguous'):
        load_survey("id,pace,Will you work alone? [team_status]\na,0,Yes\n")


@pytest.mark.parametrize(("survey_id", "roster_id"), [("7", "007"), ("007", "7")])
def test_identifiers_match_without_leading_zeros(survey_id, roster_id):
    survey = load_survey(f"id,pace\n{survey_id},1\n", roster=f"id\n{roster_id}\n")
    assert (survey.students[0].id, survey.X.tolist()) == ("007", [[1]])
    assert "leading zeros" in survey.notes[0] and not survey.unenrolled_ids


def test_identifiers_that_differ_in_zeros_stay_two_students():
    survey = load_survey("id,pace\n7,1\n007,-1\n07,0\n", roster="id\n007\n7\n")
    assert (survey.X.tolist(), survey.unenrolled_ids) == ([[-1], [1]], {"07"})
    assert load_survey("id,pace\n7,1\n07,0\na,0\n", roster="id\n007\na\n").unenrolled_ids == {
        "7",
        "07",
    }


def test_canvas_gradebook_replaces_an_error_value_in_a_name():
    survey = load_survey(
        "id,name,pace\na,#NAME?,1\n",
        roster='Student,ID,SIS User ID\n  Points Possible,,\n-Al,1,a\n"Student, Test",2,\n',
    )
    assert [student.label for student in survey.students] == ["a (-Al)"]
    assert "test accounts: row 2 and 4." in survey.notes[-1]


def test_an_unknown_status_on_the_roster_is_noted():
    survey = load_survey("id,pace\na,1\n", roster="id,team_status\na,dropped\n")
    assert 'a ("dropped" in roster.csv)' in survey.notes[0]


def test_teams_that_were_edited_in_a_spreadsheet_are_read_back(run_cli, write_survey):
    write_survey({"01": [0], "02": [0], "03": [1], "04": [1]})
    Path("edited.csv").write_text("id;team\n1;A\n3;A\n2;B\n4;B\n")
    result = run_cli(f"{FORM_PAIRS} --from edited.csv --lock A")
    assert [row["id"] for row in read_csv_rows("out/teams.csv")] == ["02", "04", "01", "03"]
    assert "Locked: A. The others were formed" in result.out


@pytest.mark.parametrize(("show_ids", "suffix"), [(False, "1"), (True, "ID ends in jsmith")])
def test_feedback_accepts_public_names(show_ids, suffix):
    survey = load_survey("id,name,pace\n01,Ana,1\njsmith,J Smith,0\nasmith,J Smith,0\n")
    ana, first, second = survey.list_public_names(show_ids)
    assert (ana, first) == ("Ana", f"J Smith ({suffix})")
    feedback = Path("feedback.csv")
    feedback.write_text(f"id,prefers,to\n1,{second},{first}\njsmith,ANA,asmith\n")
    assert read_feedback(feedback, survey)[0].tolist() == [[0, 2, 1], [1, 0, 2]]
    feedback.write_text("id,prefers,to\n01,J Smith,asmith\n01,Bo,asmith\n")
    with pytest.raises(UsageError, match=r'"J Smith" \(row 2\) and "Bo" \(row 3\).*--roster'):
        read_feedback(feedback, survey)


def test_omitted_roster_and_unused_groups_are_noted(run_cli, write_survey):
    write_survey(dict.fromkeys("abcd", (0,)), group=["Women", "", "", ""])
    Path("roster.csv").write_text("id\na\nb\nc\nd\ne\nf\n")
    assert "earlier teams" not in run_cli(f"{FORM_PAIRS} --roster roster.csv").err
    assert "had --roster, and these do not" in run_cli(FORM_PAIRS).err
    assert "are ignored without not_alone" in Path("out/report.html").read_text(encoding="utf-8")


def test_invalid_number_error_gives_the_range(run_cli):
    assert (
        "an integer from 1 to 1,000" in run_cli(f"{FORM_PAIRS} --effort 0.5", expected_status=2).err
    )


def test_mistyped_section_is_noted(run_cli, write_survey):
    write_survey(dict.fromkeys("abcde", (0,)), section=["A"] * 4 + ["Section A"])
    assert 'Section "Section A" has only e.' in run_cli(FORM_PAIRS, expected_status=2).err


def test_errors_include_advice(run_cli, write_survey):
    write_survey(dict.fromkeys("abcd", (0,)), group=["Women", "", "", ""])
    Path("rules.toml").write_text('version = 1\nnot_alone = "group"')
    assert "under protect" in run_cli(f"{FORM_PAIRS} --rules rules.toml", expected_status=2).err
    Path("rules.toml").write_text('version = 1\napart = [["a", "b"]]')
    Path("manual.csv").write_text("id,team\na,1\nb,1\n")
    lock_command = f"{FORM_PAIRS} --rules rules.toml --from manual.csv --lock 1"
    assert "remove that rule" in run_cli(lock_command, expected_status=2).err
    assert (
        "must be a directory" in run_cli("teams survey.csv --out manual.csv", expected_status=2).err
    )


def test_an_axis_can_be_given_another_role_than_its_default(run_cli, write_survey):
    write_survey({"a": [0], "b": [0.6, 0, 0, 0, 0, 0, 1]})
    command = "rank survey.csv --for a --csv --alignment"
    assert run_cli(f"{command} data_model").rows[0]["cost"] == "0.5"
    assert 'Did you mean "data_model"' in run_cli(f"{command} data_modl", expected_status=2).err
