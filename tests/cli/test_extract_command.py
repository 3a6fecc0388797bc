"""``knnlib extract`` from file to file, with a fake extractor in place of the models."""

import hashlib
import json
import re
import stat
import sys
from importlib.resources import files
from pathlib import Path

import pytest

from knnlib.classroom.extraction import Reading, extractor, models
from knnlib.matching import AXES
from knntools.cli import main
from knntools.surveys.reader import read_survey
from knntools.teaming.weights_file import read_weights
from tests.fixtures.commands import read_csv_rows

SURVEY = """id,name,team_status,times,hall,text
007,Zoë,team,"Mon, Tue",North,=I code
b,Bo,solo,Tue,South,I prove
c,Cy,team,Mon,North,N/A
d,Di,team,Mon,South,None
e,Ed,team,Mon,South,I prove
"""


class FakeExtractor:
    """Maps "code" and "prove" to the ends of the first axis, and records its inputs."""

    def __init__(self):
        self.received_texts, self.interrupt_at = [], None

    def __call__(self, text):
        if text == self.interrupt_at:
            raise KeyboardInterrupt
        self.received_texts.append(text)
        score = 0.8 if "code" in text else -0.4 if "prove" in text else 0.0
        first = Reading(score, text if score else "")
        return dict.fromkeys(AXES, Reading()) | {"theory_implementation": first}


@pytest.fixture
def fake_extractor(monkeypatch):
    Path("survey.csv").write_text(SURVEY, encoding="utf-8")
    instance = FakeExtractor()
    monkeypatch.setattr(models, "load_extractor", lambda *names: instance)
    return instance


def run_extract(*options):
    return main(["extract", "survey.csv", "--out", "axes.csv", *options])


def test_the_output_is_a_survey_with_evidence(fake_extractor, capsys):
    assert run_extract() == 0
    survey = read_survey("axes.csv")
    assert survey.X[:, 0].tolist() == [0.8, -0.4, 0, 0, -0.4]
    assert survey.answered.sum(axis=1).tolist() == [1, 1, 0, 0, 1]
    assert [(s.id, s.name, s.solo, s.times) for s in survey.students[:2]] == [
        ("007", "Zoë", False, ("Mon", "Tue")),
        ("b", "Bo", True, ("Tue",)),
    ]
    first, _, empty, *_ = read_csv_rows("axes.csv")
    assert first["hall"] == "North"
    assert first["theory_implementation_evidence"] == "'=I code"
    assert first["silent"].split("; ") == list(AXES)[1:]
    assert empty["silent"].split("; ") == list(AXES)
    notes = capsys.readouterr().err
    assert "0 on every axis: c." in notes and "English only): d." in notes and "4/4" in notes
    assert sorted(path.name for path in Path().iterdir()) == [
        ".axes.csv.checksum",
        "axes.csv",
        "survey.csv",
    ]


def test_rank_and_teams_read_the_output(fake_extractor, capsys):
    run_extract()
    capsys.readouterr()
    assert main(["rank", "axes.csv", "--for", "007", "--csv"]) == 0
    ranking = capsys.readouterr().out
    assert "Ed" in ranking and "Bo" not in ranking
    assert main(["teams", "axes.csv", "--size", "4", "--out", "teams"]) == 0
    teams = read_csv_rows("teams/teams.csv")
    assert {row["id"] for row in teams if row["team"] == "1"} == {"007", "c", "d", "e"}


def test_learn_reads_the_output_of_real_models(tmp_path):
    features = files("knnlib.datasets") / "data" / "cohort_features.csv"
    feedback = tmp_path / "feedback.csv"
    lines = [f"Student {i},Student {i + 1},Student {i + 2}\n" for i in range(10, 40)]
    feedback.write_text("id,preferred,over\n" + "".join(lines))
    assert main(["learn", str(features), str(feedback), "--out", str(tmp_path / "w.toml")]) == 0
    assert list(read_weights(tmp_path / "w.toml")[0]) == list(AXES)


@pytest.mark.parametrize(
    ("options", "edit", "expected_texts"),
    [
        ((), "I prove", ["", "None"]),
        ((), "I prove things", ["I prove things", "", "None"]),
        (("--model", "other"), "I prove", ["=I code", "I prove", "", "None"]),
    ],
)
def test_resumed_run_extracts_only_uncached_texts(fake_extractor, options, edit, expected_texts):
    fake_extractor.interrupt_at = ""
    assert run_extract() == 130
    assert not Path("axes.csv").exists()
    Path(f"axes.csv.progress/.{'0' * 32}.part").write_text('{"theory_')  # from a killed save
    Path("survey.csv").write_text(SURVEY.replace("I prove", edit, 1), encoding="utf-8")
    fake_extractor.received_texts, fake_extractor.interrupt_at = [], None
    assert run_extract(*options) == 0
    assert fake_extractor.received_texts == expected_texts
    assert not Path("axes.csv.progress").exists()
    assert read_survey("axes.csv").X[:, 0].tolist() == [0.8, -0.4, 0, 0, -0.4]


@pytest.mark.parametrize("model", [models.MODEL, models.TOPIC_MODEL])
def test_progress_from_another_revision_is_not_reused(fake_extractor, monkeypatch, model):
    fake_extractor.interrupt_at = ""
    assert run_extract() == 130
    monkeypatch.setitem(models.REVISIONS, model, "0" * 40)
    fake_extractor.received_texts, fake_extractor.interrupt_at = [], None
    assert run_extract() == 0
    assert fake_extractor.received_texts == ["=I code", "I prove", "", "None"]


@pytest.mark.parametrize("content", ['{"theory_', "[]", '{"theory_implementation": 1}', "{}"])
def test_damaged_results_are_recomputed(fake_extractor, content):
    fake_extractor.interrupt_at = ""
    assert run_extract() == 130
    for path in Path("axes.csv.progress").iterdir():
        path.write_text(content)
    fake_extractor.received_texts, fake_extractor.interrupt_at = [], None
    assert run_extract() == 0
    assert fake_extractor.received_texts == ["=I code", "I prove", "", "None"]


def test_only_the_owner_can_read_saved_progress(fake_extractor):
    fake_extractor.interrupt_at = ""
    assert run_extract() == 130
    assert stat.S_IMODE(Path("axes.csv.progress").stat().st_mode) == 0o700


def test_other_files_in_the_progress_directory_are_not_deleted(fake_extractor):
    Path("axes.csv.progress").mkdir()
    Path("axes.csv.progress/notes.json").write_text("{}")
    assert run_extract() == 0
    assert [path.name for path in Path("axes.csv.progress").iterdir()] == ["notes.json"]


def test_progress_saved_without_revisions_is_ignored(fake_extractor):
    settings = [1, extractor.RUBRIC, models.MODEL, models.TOPIC_MODEL]  # no revisions
    key = hashlib.sha256(json.dumps([settings, "I prove"]).encode()).hexdigest()
    readings = dict.fromkeys(AXES, Reading(1.0, "I prove"))
    Path("axes.csv.progress").write_text("\n" + json.dumps([key, readings]))
    assert run_extract() == 0
    assert not Path("axes.csv.progress").exists()
    assert read_survey("axes.csv").X[:, 0].tolist() == [0.8, -0.4, 0, 0, -0.4]


def test_models_resolve_to_a_pinned_commit_a_given_revision_or_a_directory(tmp_path):
    for name in models.MODEL, models.TOPIC_MODEL:
        source, revision = models.resolve_model(name)
        assert source == name and re.fullmatch("[0-9a-f]{40}", revision)
    assert models.resolve_model(f"{models.MODEL}@v2") == (models.MODEL, "v2")
    assert models.resolve_model("owner/model") == ("owner/model", "main")
    (directory := tmp_path / "model@1").mkdir()
    assert models.resolve_model(str(directory)) == (str(directory), None)


@pytest.mark.parametrize("has_checksum", [True, False])
def test_corrected_output_is_replaced_only_with_discard_edits(fake_extractor, capsys, has_checksum):
    if has_checksum:
        assert run_extract() == 0
    Path("axes.csv").write_text("my corrections")
    fake_extractor.received_texts = []
    assert run_extract() == 2
    assert re.search("axes.csv was edited by hand.*--discard-edits", capsys.readouterr().err)
    assert Path("axes.csv").read_text() == "my corrections"
    assert fake_extractor.received_texts == [] and not Path("earlier").exists()
    assert run_extract("--discard-edits") == 0
    assert Path("earlier/1/axes.csv").read_text() == "my corrections"
    assert run_extract() == 0


def test_unedited_output_is_replaced(fake_extractor):
    assert run_extract() == 0
    Path("axes.csv").write_text(Path("axes.csv").read_text("utf-8-sig"), "utf-8")  # no BOM or CR
    Path("survey.csv").write_text(SURVEY.replace("I prove", "I code"), encoding="utf-8")
    assert run_extract() == 0
    assert read_survey("axes.csv").X[:, 0].tolist() == [0.8, 0.8, 0, 0, 0.8]


def test_edit_during_the_extraction_stops_the_run_and_keeps_progress(fake_extractor, monkeypatch):
    assert run_extract() == 0

    def edit_and_load_extractor(*names):
        Path("axes.csv").write_text("my corrections")
        return fake_extractor

    monkeypatch.setattr(models, "load_extractor", edit_and_load_extractor)
    assert run_extract() == 2
    assert Path("axes.csv").read_text() == "my corrections"
    fake_extractor.received_texts = []
    assert run_extract("--discard-edits") == 0
    assert fake_extractor.received_texts == []


@pytest.mark.parametrize(
    ("survey", "options", "message"),
    [
        ("id,text\na,ok\nb," + "x" * 20_001, (), "row 3"),
        ("id,text\na,\nb,n/a", (), "nobody wrote an answer"),
        ("id,essay\na,I code", (), "no column for text"),
        (SURVEY, ("--out", "survey.csv"), "would replace an input"),
        (SURVEY, ("--out", "."), "name of a CSV file"),
        (SURVEY, ("--out", "axes.xlsx"), "name of a CSV file"),
    ],
    ids=["long", "empty", "no-text", "input", "directory", "workbook"],
)
def test_invalid_input_is_rejected_before_any_model_runs(
    fake_extractor, capsys, survey, options, message
):
    Path("survey.csv").write_text(survey, encoding="utf-8")
    assert run_extract(*options) == 2
    assert message in capsys.readouterr().err
    assert fake_extractor.received_texts == [] and not Path("axes.csv").exists()


def test_a_missing_extra_gives_the_install_command(fake_extractor, monkeypatch, capsys):
    monkeypatch.setattr(models, "load_extractor", lambda *names: models.EntailmentModel())
    monkeypatch.setitem(sys.modules, "torch", None)
    assert run_extract() == 2
    assert "[extract]" in capsys.readouterr().err
