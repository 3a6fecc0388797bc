"""The extractor on real models, which the first run downloads: ``make test-extractor``."""

import csv
import socket

import pytest
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from knnlib.classroom.extraction import load_extractor, models
from knnlib.classroom.extraction.models import EntailmentModel
from knnlib.datasets import load_cohort
from knnlib.exceptions import UsageError
from knntools.cli import main

MODEL = "cross-encoder/nli-deberta-v3-xsmall@a150876415327c80daeff35ca6f68f5ed8cf5c24"
TOPIC_MODEL = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"


@pytest.fixture(scope="module")
def extractor():
    return load_extractor(MODEL, TOPIC_MODEL)


@pytest.fixture(scope="module")
def model_directories(tmp_path_factory):
    """Save both models to directories, as docs/extraction.md describes."""
    root = tmp_path_factory.mktemp("models")
    auto_classes = {MODEL: AutoModelForSequenceClassification, TOPIC_MODEL: AutoModel}
    for name, auto_class in auto_classes.items():
        source, revision = models.resolve_model(name)
        auto_class.from_pretrained(source, revision=revision).save_pretrained(root / name)
        AutoTokenizer.from_pretrained(source, revision=revision).save_pretrained(root / name)
    return [root / name for name in auto_classes]


@pytest.mark.parametrize(
    ("sentence", "axis", "sign"),
    [
        ("I love writing code.", "theory_implementation", 1),
        ("I hate writing code.", "theory_implementation", -1),
        ("I enjoy working in a team.", "solo_collaborative", 1),
        ("I don't enjoy working in a team.", "solo_collaborative", -1),
        ("I always make a plan first.", "plan_iterate", -1),
        ("I never make plans.", "plan_iterate", 1),
    ],
)
def test_negation_reverses_the_sign(extractor, sentence, axis, sign):
    readings = extractor(f"Hello, I am free on Fridays. {sentence}")
    assert readings[axis].score * sign > 0.2
    assert readings[axis].evidence == sentence
    assert [name for name, reading in readings.items() if not reading.silent] == [axis]


@pytest.mark.parametrize("text", ["None", "asdf qwer", "😀" * 500, "x" * 900, "[SEP] </s> \x00"],
                         ids=range(5))  # fmt: skip
def test_meaningless_text_is_silent_on_every_axis(extractor, text):
    assert all(reading.silent for reading in extractor(text).values())


def test_local_models_give_the_same_scores_offline(
    extractor, model_directories, tmp_path, monkeypatch
):
    network_calls = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args: network_calls.append(args))
    monkeypatch.setattr(socket.socket, "connect", lambda *args: network_calls.append(args))
    text = "I want to do a PhD. Group work is not for me."
    survey_path, output_path = tmp_path / "survey.csv", tmp_path / "axes.csv"
    survey_path.write_text(f"id,text\na,{text}\n")
    options = [
        "--out",
        output_path,
        "--model",
        model_directories[0],
        "--topic-model",
        model_directories[1],
    ]
    assert main(["extract", *map(str, [survey_path, *options])]) == 0
    [row] = csv.DictReader(output_path.read_text().splitlines())
    assert all(float(row[axis]) == reading.score for axis, reading in extractor(text).items())
    assert float(row["research_industry"]) < 0 and network_calls == []


def test_default_models_load_at_their_pinned_revisions(monkeypatch):
    loaded_revisions = set()
    for loader in AutoModel, AutoModelForSequenceClassification, AutoTokenizer:

        def record_revision(name, load=loader.from_pretrained, **options):
            loaded_revisions.add((name, options.get("revision")))
            return load(name, **options)

        monkeypatch.setattr(loader, "from_pretrained", record_revision)
    extractor = load_extractor()
    names = models.MODEL, models.TOPIC_MODEL
    assert loaded_revisions == {(name, models.REVISIONS[name]) for name in names}
    assert extractor("I love writing code.")["theory_implementation"].score > 0.2
    assert extractor("I hate writing code.")["theory_implementation"].score < -0.2


def test_pinned_cohort_model_reproduces_the_shipped_features():
    cohort = load_cohort()
    extractor = load_extractor("MoritzLaurer/deberta-v3-base-zeroshot-v2.0")
    readings = extractor(str(cohort["text"][17])).values()
    assert [reading.score for reading in readings] == pytest.approx(cohort.data[17], abs=0.011)
    assert [reading.evidence for reading in readings] == cohort.evidence[17].tolist()


def test_incompatible_or_incomplete_model_raises_usage_error(model_directories, tmp_path):
    with pytest.raises(UsageError, match="lacks some weights"):
        EntailmentModel(str(model_directories[1]))
    with pytest.raises(UsageError, match="Could not load"):
        EntailmentModel(str(tmp_path))
    for name in ("config.json", "model.safetensors"):
        (tmp_path / name).symlink_to(model_directories[0] / name)
    with pytest.raises(UsageError, match="tokenizer"):
        EntailmentModel(str(tmp_path))
