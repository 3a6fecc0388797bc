import numpy as np
import pandas as pd
import pytest

from knnlib.teams import Rules, random_teams, score_teams

COSTS = np.abs(np.subtract.outer(np.arange(8), np.arange(8))) + 99 * np.eye(8)


def test_scores_of_uneven_teams_match_known_values():
    teams = score_teams(COSTS, "xyxyyzzw")
    assert teams.members == ((0, 2), (1, 3, 4), (5, 6), (7,))
    assert teams.labels.tolist() == [0, 1, 0, 1, 1, 2, 2, 3]
    assert teams.means == pytest.approx([2, 2, 1, np.nan], nan_ok=True)
    assert (teams.worst, teams.total, teams.broken, teams.proven) == (2, 9, (), False)


def test_every_rule_violation_is_reported():
    rules = Rules(
        sections="aaaaaaab",
        together=[[0, 7], [1, 2]],
        apart=[[1, 3, 4]],
        groups={"evening": [0, 1, 5]},
        available=np.arange(8)[:, None] != 2,
        locked=[[0, 1]],
        names="ABCDEFGH",
    )
    assert [str(breach) for breach in score_teams(COSTS, "xxxxyyyy", rules).broken] == [
        "A and H must be together, but are in different teams.",
        "B and D must be apart, but share a team.",
        "No team may have just one member of the group evening, but F is the only one in a team.",
        "Each team needs 1 common meeting time, but A, B, C and D have 0.",
        "The team of E, F, G and H mixes sections.",
        "The locked team of A and B has been changed.",
    ]


def test_random_baseline_matches_the_expected_total_cost():
    baseline = random_teams(COSTS, "xxxxyyyy", draws=4000)
    assert baseline.total.mean() == pytest.approx(12 * 3, rel=0.01)
    assert (baseline.worst >= baseline.total / 12).all()
    assert np.array_equal(baseline.total, random_teams(COSTS, "xxxxyyyy", draws=4000).total)


def test_random_baseline_preserves_sections_and_locked_teams():
    rules = Rules(sections="aaaabbbb", locked=[[4, 7]])
    assert set(random_teams(COSTS, "wwxxyzzy", rules, draws=50).total) == {2 + 4, 4 + 4}


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("xy", "each of 8"),
        (range(8), "no team has a pair"),
        ([0, np.nan] * 4, "row 1 of labels is missing"),
    ],
)
def test_invalid_labels_raise_value_error(labels, message):
    with pytest.raises(ValueError, match=message):
        score_teams(COSTS, labels)


@pytest.mark.parametrize(
    ("costs", "labels", "message"),
    [
        ([[0, 1], [1]], [0, 0], "rows of costs differ in length"),
        ([[0, 1e308], [1e308, 0]], [0, 0], "Rescale the matrix"),
        ([[0, 1], [1, 0]], pd.array(["a", None], "string"), "row 1 of labels is missing"),
    ],
)
def test_errors_identify_invalid_costs_and_missing_labels(costs, labels, message):
    with pytest.raises(ValueError, match=message):
        score_teams(costs, labels)
