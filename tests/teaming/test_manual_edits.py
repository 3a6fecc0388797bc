"""Manual edits to generated files are applied or stop the run, and team changes can be undone."""

import re
import shutil
import stat
from pathlib import Path

import pytest

from knntools.cli import teams as teams_command

FORM_PAIRS = "teams survey.csv --size 2 --axes pace --score manhattan --out out"
RESCORE = "teams survey.csv --out out --from"
ORIGINAL_LINES = ["id,team", "a,1", "b,1", "c,2", "d,2"]
EDITED_LINES = ["id,team", "a,1", "c,1", "b,2", "d,2"]


@pytest.fixture(autouse=True)
def write_pace_survey():
    content = "id,name,pace\na,Ana,-1\nb,,-0.8\nc,Zoë <C>,0.7\nd,Di,1\n"
    Path("survey.csv").write_text(content, encoding="utf-8")


@pytest.fixture(params=["current", "without a record"])
def output_directory(request, run_cli, stored_directory):
    if request.param == "current":
        run_cli(FORM_PAIRS)
    else:
        shutil.copytree(stored_directory / "teams-v1", "out")


def read_lines(path="out/teams.csv"):
    return Path(path).read_text(encoding="utf-8").splitlines()


def write_teams(lines):
    Path("out/teams.csv").write_text("\n".join(lines))


def read_all_files():
    return {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}


@pytest.mark.usefixtures("output_directory")
def test_edited_teams_stop_a_plain_rerun(run_cli):
    write_teams(EDITED_LINES)
    original_files = read_all_files()
    assert f"give --from {Path('out/teams.csv')}" in run_cli(FORM_PAIRS, expected_status=2).err
    assert read_all_files() == original_files
    run_cli(f"{FORM_PAIRS} --discard-edits")
    assert read_lines() == ORIGINAL_LINES
    run_cli(f"{RESCORE} out/earlier/1/teams.edited.csv")
    assert read_lines() == EDITED_LINES


@pytest.mark.usefixtures("output_directory")
def test_applied_edit_is_undone_by_the_printed_option(run_cli):
    write_teams(EDITED_LINES)
    notes = run_cli(f"{RESCORE} out/teams.csv").err
    assert read_lines() == EDITED_LINES
    assert f"give --from {Path('out/earlier/1/teams.csv')}\n" in notes
    assert "worst team: 0.300" in run_cli(f"{RESCORE} out/earlier/1/teams.csv").out
    assert read_lines() == ORIGINAL_LINES
    run_cli(f"{RESCORE} out/earlier/2/teams.csv")
    assert read_lines() == EDITED_LINES


@pytest.mark.usefixtures("output_directory")
def test_applied_edit_stops_a_plain_rerun(run_cli):
    write_teams(EDITED_LINES)
    run_cli(f"{RESCORE} out/teams.csv")
    original_files = read_all_files()
    error = run_cli(FORM_PAIRS, expected_status=2).err
    assert f"applied earlier. To keep them, give --from {Path('out/teams.csv')}" in error
    assert read_all_files() == original_files
    run_cli(f"{FORM_PAIRS} --discard-edits")
    assert read_lines() == ORIGINAL_LINES
    assert read_lines("out/earlier/2/teams.csv") == EDITED_LINES
    run_cli(f"{FORM_PAIRS} --objective total")


@pytest.mark.usefixtures("output_directory")
@pytest.mark.parametrize("options", ["", "--swap a b", "--lock 1"])
def test_applied_edit_stays_protected_after_another_from_run(run_cli, options):
    write_teams(EDITED_LINES)
    run_cli(f"{RESCORE} out/teams.csv")
    run_cli(f"{RESCORE} out/teams.csv {options}")
    assert "applied earlier" in run_cli(FORM_PAIRS, expected_status=2).err


@pytest.mark.usefixtures("output_directory")
def test_protection_follows_undo_and_redo(run_cli):
    write_teams(EDITED_LINES)
    run_cli(f"{RESCORE} out/teams.csv")
    run_cli(f"{RESCORE} out/earlier/1/teams.csv")
    run_cli(FORM_PAIRS)
    run_cli(f"{RESCORE} out/earlier/2/teams.csv")
    assert read_lines() == EDITED_LINES
    assert "applied earlier" in run_cli(FORM_PAIRS, expected_status=2).err


@pytest.mark.usefixtures("output_directory")
def test_moving_the_edited_teams_allows_a_plain_rerun(run_cli):
    write_teams(EDITED_LINES)
    run_cli(f"{RESCORE} out/teams.csv")
    Path("out/teams.csv").rename("manual.csv")
    run_cli(FORM_PAIRS)
    assert read_lines() == ORIGINAL_LINES
    run_cli(f"{FORM_PAIRS} --from manual.csv")
    assert "applied earlier" in run_cli(FORM_PAIRS, expected_status=2).err


@pytest.mark.usefixtures("output_directory")
def test_other_line_endings_are_not_an_edit(run_cli):
    write_teams(ORIGINAL_LINES)
    assert "edited" not in run_cli(f"{FORM_PAIRS} --objective total").err


def test_files_that_cannot_be_checked_are_named(run_cli, stored_directory):
    shutil.copytree(stored_directory / "teams-v1", "out")
    assert re.search("no record.*teams-for-students.csv", run_cli(FORM_PAIRS).err)
    assert "no record" not in run_cli(f"{FORM_PAIRS} --objective total").err


@pytest.mark.parametrize("name", ["teams-for-students.csv", "report.html", "settings.toml"])
def test_edit_to_any_other_output_stops_the_run(run_cli, name):
    run_cli(FORM_PAIRS)
    with Path("out", name).open("a") as file:
        file.write("# Room 12\n")
    original_files = read_all_files()
    assert f"{name} was edited by hand" in run_cli(FORM_PAIRS, expected_status=2).err
    assert read_all_files() == original_files
    notes = run_cli(f"{FORM_PAIRS} --discard-edits").err
    assert read_lines(re.search(r"as you edited them: (.*)\.", notes)[1])[-1].endswith("# Room 12")


def test_from_applies_only_the_files_that_it_reads(run_cli):
    run_cli(FORM_PAIRS)
    shutil.copy("out/teams.csv", "other.csv")
    write_teams(EDITED_LINES)
    assert (
        "teams.csv was edited" in run_cli(f"{FORM_PAIRS} --from other.csv", expected_status=2).err
    )
    Path("out/teams-for-students.csv").write_text("team,student\n1,Ana\n")
    assert "students.csv was edited" in run_cli(f"{RESCORE} out/teams.csv", expected_status=2).err


def test_edited_settings_are_applied_and_undone(run_cli):
    run_cli(FORM_PAIRS)
    settings = Path("out/settings.toml")
    settings.write_text(settings.read_text().replace("manhattan", "sqeuclidean"))
    assert "worst team: 0.090" in run_cli(f"{RESCORE} out/teams.csv").out
    assert "worst team: 0.300" in run_cli(f"{RESCORE} out/earlier/1/teams.csv").out


def test_added_columns_follow_their_students(run_cli):
    run_cli(FORM_PAIRS)
    write_teams(["id,comment,team", "a,,1", "b,=late,01", "c,,2", "d,,2"])
    run_cli(f"{RESCORE} out/teams.csv --swap b c")
    assert read_lines() == ["id,team,comment", "a,1,", "c,1,", "b,2,'=late", "d,2,"]


def test_replacing_changed_teams_is_announced(run_cli):
    run_cli(FORM_PAIRS)
    run_cli(f"{RESCORE} out/teams.csv --swap b c")
    assert "replace those that you had changed" in run_cli(FORM_PAIRS).err
    assert read_lines("out/earlier/2/teams.csv") == EDITED_LINES


@pytest.mark.parametrize("options", ["", " --from out/teams.csv --lock 1"])
def test_edit_during_the_search_stops_the_run(run_cli, monkeypatch, options):
    run_cli(FORM_PAIRS)
    complete_assignment = teams_command.complete_assignment

    def edit_and_search(*arguments, **options):
        write_teams(EDITED_LINES)
        return complete_assignment(*arguments, **options)

    monkeypatch.setattr(teams_command, "complete_assignment", edit_and_search)
    assert "saved during the search" in run_cli(FORM_PAIRS + options, expected_status=2).err
    assert read_lines() == EDITED_LINES


@pytest.mark.parametrize("record", ["", "[]", '{"checksums": {}}'])
def test_edit_is_detected_with_a_corrupt_record(run_cli, record):
    run_cli(FORM_PAIRS)
    Path("out/.last-run.json").write_text(record)
    write_teams(EDITED_LINES)
    assert "edited by hand" in run_cli(FORM_PAIRS, expected_status=2).err


def test_teams_file_of_unknown_origin_is_not_replaced(run_cli):
    Path("out").mkdir()
    write_teams(EDITED_LINES)
    run_cli(FORM_PAIRS, expected_status=2)
    assert read_lines() == EDITED_LINES


def test_record_has_the_permissions_of_the_teams_file(run_cli):
    run_cli(FORM_PAIRS)
    Path("out/teams.csv").chmod(0o600)
    run_cli(FORM_PAIRS)
    assert stat.S_IMODE(Path("out/.last-run.json").stat().st_mode) == 0o600


@pytest.mark.parametrize("has_checksum", [True, False])
def test_learn_replaces_only_unedited_weights(run_cli, stored_directory, has_checksum):
    command = "learn simulated-survey.csv simulated-feedback.csv --out weights.toml"
    weights = Path("weights.toml")
    run_cli("template --out .")
    if has_checksum:
        run_cli(command)
    else:
        shutil.copy(stored_directory / "learned-weights-v1.toml", weights)
    original = weights.read_text()
    edited = re.sub("data_model = .*", "data_model = 2.0", original)
    weights.write_text(edited)
    assert "edited by hand" in run_cli(command, expected_status=2).err
    assert weights.read_text() == edited
    run_cli(f"{command} --discard-edits")
    assert Path("earlier/1/weights.toml").read_text() == edited
    weights.write_text(original)
    run_cli(command)
