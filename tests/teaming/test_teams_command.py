import itertools
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from tests.fixtures.commands import read_csv_rows

ONE_AXIS_ANSWERS = {"a": [-1], "b": [-0.8], "c": [0], "d": [0.1], "e": [0.7], "f": [1]}
FORM_PAIRS = "teams survey.csv --size 2 --score manhattan --out out"
RESCORE = "teams survey.csv --from out/teams.csv --out out"


def read_teams():
    """Return the concatenated identifiers of each team."""
    members_by_team = {}
    for row in read_csv_rows("out/teams.csv"):
        members_by_team.setdefault(row["team"], []).append(row["id"])
    return {name: "".join(members) for name, members in members_by_team.items()}


def parse_report():
    return BeautifulSoup(Path("out/report.html").read_text(encoding="utf-8"), "html.parser")


def write_rules(text):
    Path("rules.toml").write_text(f"version = 1\n{text}", encoding="utf-8")


def test_pair_costs_match_a_manual_calculation(run_cli, write_survey):
    write_survey(ONE_AXIS_ANSWERS | {"g": [0]}, team_status=[""] * 6 + ["solo"])
    result = run_cli(FORM_PAIRS)
    assert read_teams() == {"1": "ab", "2": "cd", "3": "ef"}
    assert "worst team: 0.300" in result.out and "teammates: 0.200" in result.out
    page = parse_report()
    assert [card.b.text for card in page("article")] == ["0.200", "0.100", "0.300"]
    assert page.article.select(".strips i")[0]["style"] == "left:0.0%"
    assert "Working solo, so excluded: g." in page.text


def test_teams_of_the_simulated_class_satisfy_every_rule(run_cli, stored_directory):
    run_cli("template --out .")
    options = f"--roster simulated-roster.csv --rules '{stored_directory}/rules-v1.toml' --out out"
    assert run_cli(f"teams simulated-survey.csv {options}").err == ""
    team_by_id = {row["id"]: row["team"] for row in read_csv_rows("out/teams.csv")}
    assert list(Counter(team_by_id.values()).values()) == [4] * 6
    assert team_by_id["s01"] == team_by_id["s02"] and team_by_id["s03"] != team_by_id["s04"]
    answers = [list(row.values()) for row in read_csv_rows("simulated-survey.csv")]
    for team in set(team_by_id.values()):
        member_rows = [row for row in answers if team_by_id[row[1]] == team]
        assert len({row[3] for row in member_rows}) == 1
        assert set.intersection(*(set(row[-3].split(";")) for row in member_rows))
        assert [row[-1] for row in member_rows].count("Women") != 1
    students_csv = Path("out/teams-for-students.csv").read_text()
    assert students_csv.startswith("team,student,common times\n1,Student 01,")
    assert not re.search(r"Women|s\d\d|\d\.\d", students_csv)


def test_the_template_never_overwrites_and_its_example_rules_are_valid(run_cli):
    run_cli("template --out .")
    edited = re.sub(r"(?m)^# (\w+ = )", r"\1", Path("rules.toml").read_text())
    Path("rules.toml").write_text(edited)
    assert "Kept rules.toml" in run_cli("template --out .").out
    run_cli("teams simulated-survey.csv --rules rules.toml --size 3 --out out")
    assert "Apart: s05, s06 and s07." in parse_report().text


def test_teams_do_not_depend_on_row_order(run_cli, write_survey):
    identical_answers = dict.fromkeys("abcdefg", (0,))
    write_survey(identical_answers)
    run_cli("teams survey.csv --size 3 --seed 5 --out out")
    expected = read_teams()
    assert sorted(map(len, expected.values())) == [3, 4]
    write_survey(dict(reversed(identical_answers.items())))
    run_cli("teams survey.csv --size 3 --seed 5 --out out")
    assert read_teams() == expected and not Path("out/earlier").exists()


def test_swap_is_rescored_with_the_saved_score_and_rules(run_cli, write_survey):
    write_survey(ONE_AXIS_ANSWERS)
    write_rules("Together = [[“A”, “b”]]")
    run_cli(f"{FORM_PAIRS} --rules rules.toml")
    assert "worst team: 0.900" in run_cli(f"{RESCORE} --swap d E").out
    assert read_teams() == {"1": "ab", "2": "ce", "3": "df"}
    result = run_cli(f"{RESCORE} --swap a c", expected_status=1)
    assert "Broken rule: a and b must be together" in result.err
    assert "a and b must be together" in parse_report().select_one(".alert").text
    run_cli("teams survey.csv --from out/earlier/1 --out out")
    assert read_teams() == {"1": "ab", "2": "cd", "3": "ef"}


def test_locking_edited_teams_with_version_1_settings(run_cli, write_survey, stored_directory):
    write_survey(ONE_AXIS_ANSWERS)
    write_rules('apart = [["b", "c"]]')
    Path("out").mkdir()
    shutil.copy(stored_directory / "settings-v1.toml", "out/settings.toml")
    Path("out/teams.csv").write_text("ID;Team\nA;Red\nf;red\nb;1\nc;1\nd;1\n")
    assert "gives no team to e" in run_cli(RESCORE, expected_status=2).err
    run_cli(f"{RESCORE} --lock RED")
    assert read_teams() == {"1": "bd", "2": "ce", "Red": "af"}


def test_every_survey_option_is_saved(run_cli):
    Path("survey.csv").write_text("No,St,Q,section\na,x,1,A\nb,x,2,B\nc,x,6,A\nd,x,7,B\ne,y,7,B\n")
    run_cli(
        f"{FORM_PAIRS} --column id=No --column team_status=St --column pace=Q --axes pace "
        "--scale 1:7 --reverse pace --status y=solo --mix-sections --common-times 0 "
        "--encoding ascii"
    )
    original_settings = Path("out/settings.toml").read_text()
    assert "worst team: 0.333" in run_cli(RESCORE).out
    assert Path("out/settings.toml").read_text() == original_settings


@pytest.mark.parametrize("objective", ["worst", "total"])
def test_non_respondents_are_assigned_to_different_teams(run_cli, write_survey, objective):
    write_survey({name: [-1 if name < "d" else 1] for name in "abcdef"})
    Path("roster.csv").write_text("\n".join(["id,gender", *(f"{s},m" for s in "abcdefxy")]))
    write_rules('not_alone = "Gender"')
    result = run_cli(
        f"{FORM_PAIRS} --size 4 --objective {objective} --roster roster.csv --rules rules.toml"
    )
    assert sorted(team[:3] for team in read_teams().values()) == ["abc", "def"]
    assert "did not respond: x and y" in result.err
    assert '"m" (Gender)' in parse_report().text


def test_user_text_is_escaped_in_every_output(run_cli, write_survey):
    ids = ["=1+1", "<script>x</script>", "@b", "c\x1b[2J"]
    write_survey(
        dict.fromkeys(ids, (0,)), name=["", '"><img src=x>', "+Bo", ""], times=["-<b>"] * 4
    )
    run_cli(FORM_PAIRS)
    run_cli(RESCORE)
    for name in ("teams.csv", "teams-for-students.csv"):
        cells = itertools.chain.from_iterable(row.values() for row in read_csv_rows(f"out/{name}"))
        assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    page = parse_report()
    assert not page(["script", "img", "link"]) and ids[1] in page.text
    assert all(link["href"].startswith("#") for link in page("a"))
    assert "\x1b" not in run_cli("rank survey.csv --for @b").out
    assert "'=1+1" in run_cli("rank survey.csv --for @b --csv").out


def test_common_meeting_time_is_required_by_default(run_cli, write_survey):
    write_survey(ONE_AXIS_ANSWERS, times=["Mon", "Tue", "mon", "Tue", "Wed", "Wed"])
    run_cli(FORM_PAIRS)
    assert list(read_teams().values()) == ["ac", "bd", "ef"]
    assert "--common-times 0" in run_cli(f"{FORM_PAIRS} --common-times 2", expected_status=2).err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('together = [["a", "b"]]\napart = [["a", "b"]]', "a and b must be apart"),
        ('together = [["a", "f"]]', '"f" works solo'),
        ('apart = [["a", "z"]]', 'no student "z"'),
        ('apart = ["a", "b"]', "write apart as in"),
        ('apart = [["a", "A"]]', "each named once"),
        ('appart = [["a", "b"]]', 'Did you mean "apart"'),
        ("common_times = 1", "gives none"),
        ('not_alone = "gender"', 'no column "gender"'),
        ('not_alone = "group"\nprotect = "womn"', 'Did you mean "Women"'),
        ('not_alone = "group"', "Women"),
    ],
)
def test_invalid_or_infeasible_rules_are_reported_and_nothing_is_written(
    run_cli, write_survey, text, message
):
    write_survey(ONE_AXIS_ANSWERS, team_status=[""] * 5 + ["solo"], group=["Women"] + [""] * 5)
    write_rules(text)
    assert message in run_cli(f"{FORM_PAIRS} --rules rules.toml", expected_status=2).err
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("edited", "options", "message"),
    [
        ("a,1\nb,1\nc,2\nd,2", "--swap a b", "both in team"),
        ("a,1\nb,1\nc,2\nd,2", "--lock 3", 'no team "3"'),
        ("a,1\nb,1\nc,1\nd,11", "", '"d" alone in team "11"'),
        ("a,1\nb,1\nc,2\nA,2", "", 'row 5, column "id"'),
    ],
)
def test_invalid_changes_are_rejected(run_cli, write_survey, edited, options, message):
    write_survey(dict.fromkeys("abcd", (0,)))
    Path("manual.csv").write_text(f"id,team\n{edited}")
    assert (
        message
        in run_cli(f"teams survey.csv --from manual.csv --out out {options}", expected_status=2).err
    )


def test_missing_section_and_overwritten_input_are_rejected(run_cli, write_survey):
    write_survey(ONE_AXIS_ANSWERS, section=["A"] * 5 + [""])
    assert "f (row 7)" in run_cli(FORM_PAIRS, expected_status=2).err
    shutil.copy("survey.csv", "teams.csv")
    assert "replace an input" in run_cli("teams teams.csv --out .", expected_status=2).err
