"""The extractor's scoring, with fake models. tests_model/ tests the pretrained models."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knnlib.classroom.extraction import Extractor, Reading
from knnlib.classroom.extraction.extractor import RUBRIC, build_hypotheses, combine_readings
from knnlib.classroom.extraction.sentences import MAX_SENTENCE_LENGTH, split_sentences
from knnlib.matching import AXES

# The fake embedding has one dimension per axis, one for small talk and one for all other text.
SMALL_TALK_DIMENSION, OTHER_DIMENSION = 8, 9
DIMENSION_BY_CUE = {
    cue: dimension
    for dimension, axis in enumerate(AXES)
    for pole in RUBRIC["axes"][axis].values()
    for cue in pole["cues"]
} | dict.fromkeys(RUBRIC["small_talk"], SMALL_TALK_DIMENSION)
DIMENSION_BY_KEYWORD = {"code": 0, "team": 3, "hello": SMALL_TALK_DIMENSION}
HIGH_POLE_HYPOTHESES = {hypothesis for axis in AXES for hypothesis in build_hypotheses(axis)[2:]}


def get_dimension(text):
    """Return the dimension of a rubric cue, or else of the first keyword in `text`."""
    if text in DIMENSION_BY_CUE:
        return DIMENSION_BY_CUE[text]
    keywords = [word for word in text.split() if word in DIMENSION_BY_KEYWORD]
    return DIMENSION_BY_KEYWORD[keywords[0]] if keywords else OTHER_DIMENSION


def embed_by_keyword(texts):
    return np.eye(10)[[get_dimension(text) for text in texts]]


def predict_entailment_by_keyword(pairs):
    """Give "yes" polarity 3, "no" polarity -3, and "maybe" hedge probability 0.5."""
    log_probabilities = []
    for premise, hypothesis in pairs:
        if hypothesis in RUBRIC["hedges"]:
            log_probabilities.append([np.log(0.5) if "maybe" in premise else -50, 0])
        else:
            polarity = 3 * (("yes" in premise) - ("no" in premise))
            log_probabilities.append([-4 + polarity * (hypothesis in HIGH_POLE_HYPOTHESES), -4])
    return np.array(log_probabilities)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("code yes", {"theory_implementation": (0.76, "code yes")}),  # tanh(1)
        ("code no", {"theory_implementation": (-0.76, "code no")}),
        ("code yes maybe", {"theory_implementation": (0.53, "code yes maybe")}),  # × 0.7
        ("code yes. team no.", {"theory_implementation": (0.76, "code yes."),
                                "solo_collaborative": (-0.76, "team no.")}),
        ("code and team yes", {"theory_implementation": (0.76, "code and team yes"),
                               "solo_collaborative": (0.76, "code and team yes")}),
        ("code yes. code no.", {"theory_implementation": (0.0, "code yes.")}),  # scores cancel
        ("code perhaps", {}),
        ("hello yes", {}),
        ("weather yes", {}),
        ("", {}),
    ],
)  # fmt: skip
def test_scores_match_known_values(text, expected):
    readings = Extractor(embed_by_keyword, predict_entailment_by_keyword)(text)
    assert list(readings) == list(AXES)
    assert {axis: reading for axis, reading in readings.items() if not reading.silent} == expected
    assert all(reading.score == 0 for reading in readings.values() if reading.silent)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.floats(0.05, 1) | st.floats(-1, -0.05), min_size=1, max_size=6))
def test_evidence_has_the_sign_of_the_combined_score(scores):
    weights = {Reading(score, repr(score)): i + 1 for i, score in enumerate(scores)}
    score, evidence = combine_readings(weights)
    assert min(scores) - 0.006 <= score <= max(scores) + 0.006
    assert score * float(evidence) >= 0


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Groups bore me. I use R. so there", ["Groups bore me.", "I use R.", "so there"]),
        ("I like e.g. Dr. Lee's 3.5 hour lab.", ["I like e.g. Dr. Lee's 3.5 hour lab."]),
        ("I like proofs.Coding is dull", ["I like proofs.", "Coding is dull"]),
        ('I say "ship it." Then I do.', ['I say "ship it."', "Then I do."]),
        ("1. maths\r\n2) teams\r• plans", ["maths", "teams", "plans"]),
        ("very " * 12 + "few\nlike  teams", ["very " * 12 + "few like teams"]),
        ("coding\nalone", ["coding", "alone"]),
        ("I don’t “plan”", ['I don\'t "plan"']),
        ("Same. Same. Same.", ["Same."]),
        ("?!… \x1b\x00 😀", []),
    ],
)
def test_split_sentences(text, expected):
    assert split_sentences(text) == expected


def test_long_unpunctuated_text_is_split_without_loss():
    text = " ".join(f"word{i}" for i in range(2000))
    chunks = split_sentences(text)
    assert max(map(len, chunks)) <= MAX_SENTENCE_LENGTH
    assert " ".join(chunks) == text
