"""The default compatibility cost on axes other than the eight, with simulated ratings."""

from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knntools.teaming.scoring import create_compatibility_cost
from tests.fixtures.commands import read_csv_rows

RATINGS = {f"s{index}": rating for index, rating in enumerate([1, 1, 2, 2, 4, 4, 5, 5])}
COMMAND = "teams survey.csv --out out"


@pytest.fixture(autouse=True)
def write_ratings(write_survey):
    write_survey(dict.fromkeys(RATINGS, (0,)), **{"python (1-5)": list(RATINGS.values())})


def read_team_ratings():
    ratings = defaultdict(list)
    for row in read_csv_rows("out/teams.csv"):
        ratings[row["team"]].append(RATINGS[row["id"]])
    return sorted(map(sorted, ratings.values()))


@pytest.mark.parametrize(
    ("options", "expected_cost"),
    [
        # The six differences are 0.5, 0.5, 1, 1.5, 1.5 and 2, so the mean of (d - 2)² is 1.
        ("--axes python --coverage python --alpha 0", "1.000"),
        ("--axes python --coverage python --alpha 0 --alignment ''", "1.000"),
        ("--axes python --coverage python", "1.000"),
        ("--axes python --coverage python --objective total", "1.000"),
        ("--coverage python", "0.500"),
    ],
)
def test_coverage_of_a_skill_mixes_every_team(run_cli, options, expected_cost):
    result = run_cli(f"{COMMAND} {options}")
    assert read_team_ratings() == [[1, 2, 4, 5], [1, 2, 4, 5]]
    assert f"worst team: {expected_cost}" in result.out
    assert "--tau" not in result.err


def test_alignment_of_a_skill_sorts_the_class(run_cli):
    run_cli(f"{COMMAND} --axes python --alignment python")
    assert read_team_ratings() == [[1, 1, 2, 2], [4, 4, 5, 5]]


def test_explicit_tau_is_used_and_sorted_teams_are_noted(run_cli):
    result = run_cli(f"{COMMAND} --axes python --coverage python --tau 0.6")
    assert read_team_ratings() == [[1, 1, 2, 2], [4, 4, 5, 5]]
    assert "alike on the coverage axis python" in result.err


def test_axes_without_a_role_are_rejected(run_cli):
    error = run_cli(f"{COMMAND} --axes python", expected_status=2).err
    assert "--coverage" in error and "structured_exploratory" not in error


def test_subset_of_the_eight_axes_keeps_their_roles_and_tau():
    cost = create_compatibility_cost(("data_model", "plan_iterate")).metric
    assert (cost.alignment, cost.coverage, cost.alpha, cost.tau) == ((), ("data_model",), 0, 0.6)


@given(st.lists(st.floats(-1, 1), min_size=2, max_size=5), st.integers(2, 4), st.randoms())
def test_no_partition_costs_less_than_identically_distributed_teams(ratings, team_count, random):
    cost = create_compatibility_cost(("python",), coverage=("python",)).metric

    def compute_total_cost(values):
        teams = np.reshape(values, (team_count, -1, 1))
        return sum(np.triu(cost.pairwise(team), 1).sum() for team in teams)

    balanced = ratings * team_count
    for other in (sorted(balanced), random.sample(balanced, len(balanced))):
        assert compute_total_cost(balanced) <= compute_total_cost(other) + 1e-9
