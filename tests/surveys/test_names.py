"""Name columns, and what the file for the class reveals. All students are simulated."""

from pathlib import Path

import pytest

from knntools.surveys.columns import SurveyFormat
from knntools.surveys.reader import read_survey
from tests.fixtures.commands import read_csv_rows

COMMAND = "teams survey.csv --size 2 --score manhattan --out out"
ANSWERS = {"20270001": [0], "20270002": [0], "20270003": [1], "20270004": [1]}


def read_names(content, columns=()):
    Path("survey.csv").write_text(content, encoding="utf-8")
    survey = read_survey("survey.csv", SurveyFormat(columns=columns, axes=["pace"]))
    return [student.name for student in survey.students]


def read_public_names():
    return [row["student"] for row in read_csv_rows("out/teams-for-students.csv")]


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("Your name", "Ana Li", "Ana Li"),
        ("2. What's your full name? (as on your card)", "Ana Li", "Ana Li"),
        ("Please enter your name:", "Ana Li", "Ana Li"),
        ("First and last name", "Ana Li", "Ana Li"),
        ("Surname,Given name", "Li,Ana", "Ana Li"),
        ("Name,Your name", ",Ana Li", "Ana Li"),
        ("Name (of a partner),Your name", "Bo Wu,Ana Li", "Ana Li"),
        ("Name,What name should your teammates see?", "Anastasia Li,Ana", "Ana"),
        ("Team name,Name of a partner,User name", "Owls,Bo Wu,ali", ""),
    ],
)
def test_name_headers(header, cells, expected):
    assert read_names(f"id,pace,{header}\ns1,1,{cells}\n") == [expected]


def test_mapped_name_columns():
    content = "Your name,pace,Vorname,Nachname\nAna,1,Anastasia,Li\n"
    columns = [("id", "Your name"), ("name", "Vorname"), ("name", "Nachname")]
    assert read_names(content, columns[:1]) == ["Ana"]
    assert read_names(content, columns) == ["Anastasia Li"]


@pytest.mark.parametrize(
    ("identifier", "name", "expected"),
    [
        ("20270001", "20270001", ""),
        ("R42", "Ana Li (r42)", "Ana Li"),
        ("a", "Ana Li - ana@example.org", "Ana Li"),
        ("ali@example.org", "ali", ""),
        ("ana", "Ana", "Ana"),
    ],
)
def test_identifier_typed_as_a_name_is_removed(identifier, name, expected):
    assert read_names(f"id,name,pace\n{identifier},{name},1\n") == [expected]


def test_identifiers_appear_only_with_show_ids(run_cli, write_survey):
    write_survey(ANSWERS)
    assert "--show-ids" in run_cli(COMMAND).err
    assert read_public_names() == ["(no name)"] * 4
    run_cli(f"{COMMAND} --show-ids")
    run_cli("teams survey.csv --from out/teams.csv --out out")
    assert read_public_names() == list(ANSWERS)


def test_duplicate_names_are_numbered(run_cli, write_survey):
    write_survey(ANSWERS, **{"Your name": ["Ana Li", "Bo Wu", "Ana Li", ""]})
    assert '"Ana Li (2)" is 20270003' in run_cli(COMMAND).err
    assert read_public_names() == ["Ana Li (1)", "Bo Wu", "(no name)", "Ana Li (2)"]
    run_cli(f"{COMMAND} --show-ids")
    expected = ["Ana Li (ID ends in 001)", "Bo Wu", "20270004", "Ana Li (ID ends in 003)"]
    assert read_public_names() == expected
