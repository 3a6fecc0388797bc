import tomllib
from pathlib import Path

import numpy as np
import pytest

from knnlib._utils.files import encode_csv
from knnlib.classroom.questions import FEEDBACK_QUESTIONS
from knntools.surveys.reader import read_survey
from knntools.teaming import weight_learning
from knntools.teaming.feedback import read_feedback

LEARN = "learn simulated-survey.csv feedback.txt --out weights.toml"


@pytest.fixture(autouse=True)
def write_starter_files(run_cli, use_temporary_directory):
    run_cli("template --out .")


def read_weights_toml():
    return tomllib.loads(Path("weights.toml").read_text())


def write_feedback(*lines):
    Path("feedback.txt").write_text("\n".join(lines))


def test_simulated_weights_are_recovered_and_pass_validation(run_cli):
    result = run_cli("learn simulated-survey.csv simulated-feedback.csv --out weights.toml")
    weights = read_weights_toml()["weights"]
    assert set(sorted(weights, key=weights.get)[-2:]) == {"structured_exploratory", "plan_iterate"}
    assert (
        "weights beat equal ones" in result.out and read_weights_toml()["held_out"]["beats_equal"]
    )
    ranking = run_cli("rank simulated-survey.csv --for s01 --weights weights.toml --csv")
    assert ranking.rows[0]["score"] == "weighted"
    run_cli("teams simulated-survey.csv --weights weights.toml --size 6 --out out")
    assert "weighted Euclidean" in Path("out/report.html").read_text(encoding="utf-8")


def test_random_feedback_does_not_beat_equal_weights(run_cli):
    rng = np.random.default_rng(0)
    write_feedback(
        *("s{:02} prefers s{:02} to s{:02}".format(*rng.permutation(24) + 1) for _ in range(150))
    )
    assert "do not beat equal ones" in run_cli(LEARN).out
    assert read_weights_toml()["held_out"]["beats_equal"] is False


def test_each_rater_is_held_out_exactly_once(monkeypatch):
    survey = read_survey("simulated-survey.csv")
    triplets, _ = read_feedback(Path("simulated-feedback.csv"), survey)
    held_out_raters = []

    def record_held_out_raters(X, training_triplets):
        held_out_raters.extend(set(range(24)) - set(training_triplets[:, 0]))
        return np.ones(8)

    monkeypatch.setattr(weight_learning, "learn_weights", record_held_out_raters)
    result = weight_learning.cross_validate_weights(survey, triplets)
    assert sorted(held_out_raters) == list(range(24))
    anchors, positives, negatives = survey.X[triplets.T]
    margins = ((anchors - negatives) ** 2 - (anchors - positives) ** 2).sum(axis=1)
    assert (
        result.equal_accuracy
        == result.learned_accuracy
        == pytest.approx(np.mean(np.sign(margins) + 1) / 2)
    )
    assert not result.beats_equal


def test_sentences_and_a_form_export_agree_and_earlier_weights_are_kept(run_cli):
    write_feedback("S01 prefers s02 to s03.", "", "s01 prefers s02 over s03")
    result = run_cli(LEARN)
    assert "counts once: row 3" in result.err and "at least 5 people" in result.out
    expected = read_weights_toml()
    Path("weights.toml").write_text("edited")
    export = encode_csv(["ID", *FEEDBACK_QUESTIONS], [[1, "s01", "s02", "s03"], [2, "s04"]])
    Path("feedback.txt").write_bytes(export)
    assert "skipped because a student is missing" in run_cli(f"{LEARN} --discard-edits").err
    assert read_weights_toml() == expected
    assert Path("earlier/1/weights.toml").read_text() == "edited"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("s01 prefers s02 to s99", '"s99" (row 3)'),
        ("s01 prefers s01 to s02", "row 3: a statement needs three different"),
        ("s01 likes s02", 'row 3: "s01 likes s02" is not of the form'),
    ],
)
def test_invalid_feedback_is_rejected_with_its_row(run_cli, line, message):
    write_feedback("s01 prefers s02 to s03", "s02 prefers s01 to s03", line)
    assert message in run_cli(LEARN, expected_status=2).err
    assert not Path("weights.toml").exists()
