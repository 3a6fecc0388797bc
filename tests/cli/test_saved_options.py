"""The format of settings.toml, its validation and the migration from version 1."""

import argparse
import json
import shutil
import tomllib
from pathlib import Path

import pytest

from knnlib.exceptions import UsageError
from knntools.cli.saved_options import format_settings, load_saved_options
from knntools.cli.team_options import add_team_options

# Every saved option, as version 1 stores it.
ALL_ARGUMENTS = [
    "--size=3", "--uneven=larger", "--objective=total", "--seed=0", "--effort=2",
    "--roster=data/roster.csv", "--rules=../rules.toml", "--common-times=0", "--mix-sections",
    "--score=compatibility,minkowski", "--weights=weights.toml", "--p=3.0", "--alignment=",
    "--coverage=pace,skill", "--tau=0.5", "--alpha=0.0", "--column=id=No.=“1”",
    "--column=times=Mon", "--column=times=Fri", "--status=A=B, c=solo", "--sheet=Form 1",
    "--encoding=cp1251", "--axes=pace,skill", "--scale=-3:3", "--reverse=pace", "--show-ids",
]  # fmt: skip
ALL_OPTIONS = {
    "size": 3, "uneven": "larger", "objective": "total", "seed": 0, "effort": 2,
    "roster": "data/roster.csv", "rules": "../rules.toml", "common_times": 0, "mix_sections": True,
    "score": ["compatibility", "minkowski"], "weights": "weights.toml", "p": 3.0, "alignment": [],
    "coverage": ["pace", "skill"], "tau": 0.5, "alpha": 0.0,
    "column": [["id", "No.=“1”"], ["times", "Mon"], ["times", "Fri"]],
    "status": [["A=B, c", "solo"]], "sheet": "Form 1", "encoding": "cp1251",
    "axes": ["pace", "skill"], "scale": [-3, 3], "reverse": ["pace"], "show_ids": True,
}  # fmt: skip


def parse_arguments(argv):
    parser = argparse.ArgumentParser()
    add_team_options(parser)
    return parser.parse_args(["survey.csv", "--out=.", *argv])


def load_settings_text(text):
    Path("settings.toml").write_text(text, encoding="utf-8")
    return load_saved_options(Path("settings.toml"))


def test_options_are_saved_as_data():
    arguments = parse_arguments(ALL_ARGUMENTS)
    assert tomllib.loads(format_settings(arguments)) == {"version": 2, **ALL_OPTIONS}
    unsaved_names = vars(arguments).keys() - ALL_OPTIONS.keys()
    assert unsaved_names == {"survey", "out", "source", "swap", "lock", "discard_edits"}


def test_omitted_options_are_not_saved():
    assert tomllib.loads(format_settings(parse_arguments([]))) == {"version": 2}


@pytest.mark.parametrize("version", [1, 2])
def test_loaded_options_equal_the_command_line(version):
    arguments = parse_arguments(ALL_ARGUMENTS)
    text = format_settings(arguments)
    if version == 1:
        text = f"version = 1\noptions = {json.dumps(ALL_ARGUMENTS)}"
    expected = {name: getattr(arguments, name) for name in ALL_OPTIONS}
    expected |= {name: expected[name].resolve() for name in ("roster", "rules", "weights")}
    assert load_settings_text(text) == expected


def test_stored_version_1_directory_gives_the_same_teams(run_cli, stored_directory):
    Path("survey.csv").write_text("id,pace\na,-1\nb,-0.8\nc,0.7\nd,1\n")
    shutil.copytree(stored_directory / "teams-v1", "out")
    result = run_cli("teams survey.csv --from out --lock 1 --out out")
    assert "worst team: 0.300" in result.out
    expected_teams = (stored_directory / "teams-v1/teams.csv").read_text()
    assert Path("out/teams.csv").read_text() == expected_teams
    expected_settings = {"version": 2, "size": 2, "score": ["manhattan"], "axes": ["pace"]}
    assert tomllib.loads(Path("out/settings.toml").read_text()) == expected_settings


def test_omitted_rules_of_a_version_1_run_are_noted(run_cli, write_survey, stored_directory):
    write_survey(dict.fromkeys("ab", (0,)))
    shutil.copy(stored_directory / "settings-v1.toml", "settings.toml")
    assert "had --rules, and these do not" in run_cli("teams survey.csv --size 2 --out .").err


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("size = 1", "size: must be an integer from 2 to .*; got 1"),
        ("size = 2.5", "size: must be an integer"),
        ("seed = true", "seed: must be an integer"),
        ("tau = nan", "tau: must be a number from 0 to 2"),
        ('objective = "best"', "objective: must be one of worst, total; got 'best'"),
        ('show_ids = "no"', "show_ids: must be true or false"),
        ("roster = 1", "roster: must be a string"),
        ('axes = "pace"', "axes: must be a list"),
        ("axes = [1]", "axes: must be a string"),
        ('score = ["euclidian"]', 'Did you mean "euclidean"'),
        ("score = []", "is not a score"),
        ("scale = [7, 1]", "scale: must be two integers in increasing order"),
        ('column = ["id", "No"]', "column: must be a list of pairs of strings"),
        ('column = [["id", ""]]', "needs a header"),
        ('status = [["x", "maybe"]]', "status: must be one of team, solo"),
        ('encoding = "none"', "encoding: unknown encoding"),
        ("sise = 3", 'Did you mean "size"'),
        ('options = ["--size=2"]', 'no key "options"'),
    ],
)
def test_invalid_entry_is_rejected(entry, message):
    with pytest.raises(UsageError, match=message):
        load_settings_text(f"version = 2\n{entry}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('version = 1\noptions = ["--size=1"]', "--size: must be an integer"),
        ('version = 1\noptions = ["--sise=3"]', "--sise=3 is not an option"),
        ("version = 1\nsize = 3", 'no key "size"'),
        ("version = 3", "has version 3; this knnlib reads settings files of version 1 and 2"),
    ],
)
def test_invalid_file_of_another_version_is_rejected(text, message):
    with pytest.raises(UsageError, match=message):
        load_settings_text(text)
