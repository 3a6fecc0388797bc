from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from knntools.teaming.scoring import METRIC_NAMES


def parse_ranking(result):
    return [(row["id"], float(row["cost"])) for row in result.rows]


def test_compatibility_costs_match_a_manual_calculation(run_cli, write_survey):
    answers = {"Me": [0], "identical": [0], "ideal": [0.6, 0, 0, 0, 0, 0, -0.6], "far": [0, 0, 1]}
    write_survey(answers | {"solo_student": answers["ideal"]}, team_status=["", "", "", "", "solo"])
    result = run_cli("rank survey.csv --for ' me ' --top 9 --csv")
    assert parse_ranking(result) == [("ideal", 0), ("identical", 0.18), ("far", 0.68)]
    assert "solo_student" in result.err
    assert "0.500 (should be alike)" in run_cli("rank survey.csv --for me").out


def test_custom_axes_tau_and_alpha(run_cli, write_survey):
    write_survey({"a": [0], "b": [0.5]}, Night_owl=[-1, 0])
    options = "--alignment 'Night owl' --coverage theory_implementation --tau 1 --alpha 0.2"
    assert parse_ranking(run_cli(f"rank survey.csv --for a --csv {options}")) == [
        ("b", 0.2 + 0.8 * 0.25)
    ]


@pytest.mark.parametrize("metric", METRIC_NAMES)
def test_metrics_agree_with_scipy(run_cli, write_survey, metric):
    X = np.random.default_rng(0).uniform(-1, 1, (14, 8)).round(1)
    write_survey(dict(enumerate(X)))
    name, params, factor = {
        "manhattan": ("cityblock", {}, 1),
        "gower": ("cityblock", {}, 1 / 16),
        "hamming": ("hamming", {}, 8),
        "minkowski": ("minkowski", {"p": 3}, 1),
        "mahalanobis": ("mahalanobis", {"VI": np.linalg.inv(np.cov(X.T))}, 1),
    }.get(metric, (metric, {}, 1))
    expected = factor * cdist(X[:1], X, name, **params)[0]
    actual = parse_ranking(
        run_cli(f"rank survey.csv --for 0 --csv --score {metric}" + " --p 3" * ("p" in params))
    )
    assert [cost for _, cost in actual] == pytest.approx(np.sort(expected[1:])[:3], abs=1e-6)
    assert all(cost == pytest.approx(expected[int(row)], abs=1e-6) for row, cost in actual)


def test_several_metrics_with_an_unscorable_student(run_cli, write_survey):
    write_survey({"a": [0.5], "center": [0], "c": [-1], "blank": None})
    result = run_cli("rank survey.csv --for a --score euclidean,cosine")
    assert "1.   center (0.500)   c (2.000)\n2.   c (1.500)\n" in result.out
    assert "Not ranked by cosine: center" in result.err
    assert "Not ranked by euclidean: blank gave no answers" in result.err
    result = run_cli("rank survey.csv --for center --score euclidean --score cosine")
    assert "No ranking by cosine" in result.err and "a (0.500)" in result.out


def test_sections_and_ties(run_cli, write_survey):
    write_survey({"s10": [0], "s9": [0], "s2": [0], "s1": [0]}, section=["A", "a", "A", "B"])
    result = run_cli("rank survey.csv --for s2 --top 1 --csv")
    assert parse_ranking(result) == [("s9", 0.18)]
    assert "Tied with the last partner under compatibility: s10." in result.err
    assert run_cli("rank survey.csv --for s2 --csv --mix-sections").rows[0]["id"] == "s1"


def test_version_1_weights(run_cli, write_survey, stored_directory):
    write_survey({"me": [0, 0], "a": [0, 0.4, 1], "b": [0.2, 0.1]})
    result = run_cli(
        f"rank survey.csv --for me --csv --weights '{stored_directory}/weights-v1.toml'"
    )
    assert parse_ranking(result) == [("a", 0.4), ("b", round(0.17**0.5, 6))]
    assert "not shown to beat equal" in result.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--for anna", 'Did you mean "ana"'),
        ("--for cy", "works solo"),
        ("--for ana --score euclidian", 'Did you mean "euclidean"'),
        ("--for ana --score cosine --tau 1", "only to --score compatibility"),
        ("--for ana --alignment data_model --coverage data_model", "named twice"),
        ("--for ana --alpha nan", "from 0 to 1"),
        ("--for ana --top 0", "from 1"),
        ("--for ana --score mahalanobis", "more students than axes"),
        ("--for ana --weights negative.toml", "non-negative"),
        ("--for ana --weights newer.toml", "version 2"),
        ("--for ana --weights survey.csv", "not a weights file"),
    ],
)
def test_invalid_options_are_rejected(run_cli, write_survey, options, message):
    write_survey({"ana": [1], "bo": [0], "cy": [0]}, team_status=["", "", "solo"])
    Path("negative.toml").write_text("version = 1\n[weights]\ndata_model = -1")
    Path("newer.toml").write_text("version = 2")
    assert message in run_cli(f"rank survey.csv {options}", expected_status=2).err
