"""Score one answer: embeddings assign sentences to axes, and entailment gives their polarity."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from knnlib.classroom.extraction.sentences import split_clauses, split_sentences
from knnlib.matching import AXES, Floats
from knnlib.metrics.pairwise import pairwise_similarities

EmbeddingFunction = Callable[[Sequence[str]], Floats]
EntailmentFunction = Callable[[Sequence[tuple[str, str]]], Floats]

RUBRIC = tomllib.loads(files(__package__).joinpath("rubric.toml").read_text(encoding="utf-8"))

# Hyperparameters, tuned on the development set of benchmarks/extraction. Similarities are cosines.
MIN_ANSWER_SIMILARITY = 0.3  # an answer is off topic unless some sentence and axis reach this
MIN_SENTENCE_SIMILARITY = 0.2  # to assign a sentence to an axis
MIN_CLAUSE_SIMILARITY = 0.35  # higher, because a clause has less context
AXIS_MARGIN = 0.03  # axes within this margin of the most similar axis are also assigned
SMALL_TALK_MARGIN = 0.2  # an axis is rejected if small talk is more similar by over this margin
CENTERING_FRACTION = 0.3  # of the mean of all pole centroids, which is subtracted from each
POLARITY_SCALE = 3.0  # a polarity of 3 gives a score of tanh(1) = 0.76
HEDGE_DISCOUNT = 0.6  # the relative reduction of a score at hedge probability 1
MIN_SENTENCE_WEIGHT = 0.01  # sentences of lower weight are ignored

POLES = ("low", "high")


class Reading(NamedTuple):
    """A score in [−1, 1] on one axis, and the sentence that is its evidence."""

    score: float = 0.0
    evidence: str = ""

    @property
    def silent(self) -> bool:
        """Whether no preference was detected on this axis. The score is then 0."""
        return not self.evidence


class Extractor:
    r"""Score free text on each axis.

    A sentence assigned to an axis scores :math:`\tanh(\text{polarity} / 3)\,(1 - 0.6\,h)`. Its
    polarity is the mean log-odds that it entails the two hypotheses of the high pole, minus the
    mean for the low pole (see `build_hypotheses`). :math:`h` is the largest probability that it
    entails a hedging hypothesis. The axis's score is the weighted mean over its sentences, where
    the weight is the absolute score times the squared cosine similarity to the axis.

    Parameters
    ----------
    embed : callable
        Maps a sequence of texts to an array of shape (n_texts, n_dimensions).
    entail : callable
        Maps a sequence of (premise, hypothesis) pairs to an array of shape (n_pairs, 2): the
        log-probabilities of entailment and of contradiction.
    """

    def __init__(self, embed: EmbeddingFunction, entail: EntailmentFunction) -> None:
        self.embed = embed
        self.entail = entail
        cues_by_pole = [RUBRIC["axes"][axis][pole]["cues"] for axis in AXES for pole in POLES]
        centroids = np.array([embed(cues).mean(axis=0) for cues in cues_by_pole])
        centroids /= np.linalg.norm(centroids, axis=1, keepdims=True)
        self._pole_embeddings = centroids - CENTERING_FRACTION * centroids.mean(axis=0)
        self._small_talk_embeddings = embed(RUBRIC["small_talk"])

    def __call__(self, text: str) -> dict[str, Reading]:
        """Return a reading for each axis. The result does not depend on earlier calls."""
        similarities = {
            (sentence, axis): similarity
            for sentence in split_sentences(text)
            for axis, similarity in self.assign_axes(sentence).items()
        }
        is_on_topic = max(similarities.values(), default=0) >= MIN_ANSWER_SIMILARITY
        assignments = list(similarities) if is_on_topic else []
        scores = self._score_sentences(assignments)
        weights_by_axis: dict[str, dict[Reading, float]] = {axis: {} for axis in AXES}
        for (sentence, axis), score in zip(assignments, scores, strict=True):
            weight = abs(score) * similarities[sentence, axis] ** 2
            if weight >= MIN_SENTENCE_WEIGHT:
                weights_by_axis[axis][Reading(score, sentence)] = weight
        return {axis: combine_readings(weights) for axis, weights in weights_by_axis.items()}

    def assign_axes(self, sentence: str) -> dict[str, float]:
        """Map the axes most similar to `sentence` or to its clauses to their cosine similarity."""
        # Row 0 of each array is the whole sentence, and the other rows are its clauses.
        clauses = split_clauses(sentence)
        embeddings = self.embed([sentence, *clauses])
        pole_similarities = pairwise_similarities(
            embeddings, self._pole_embeddings, metric="cosine"
        )
        axis_similarities = pole_similarities.reshape(-1, len(AXES), len(POLES)).max(axis=2)
        small_talk_similarities = pairwise_similarities(
            embeddings, self._small_talk_embeddings, metric="cosine"
        )
        thresholds = np.max(
            [
                [MIN_SENTENCE_SIMILARITY] + [MIN_CLAUSE_SIMILARITY] * len(clauses),
                small_talk_similarities.max(axis=1) - SMALL_TALK_MARGIN,
                axis_similarities.max(axis=1) - AXIS_MARGIN,
            ],
            axis=0,
        )
        is_assigned = axis_similarities >= thresholds[:, None]
        max_similarities = np.where(is_assigned, axis_similarities, 0).max(axis=0)
        return {
            axis: float(similarity)
            for axis, similarity in zip(AXES, max_similarities, strict=True)
            if similarity
        }

    def _score_sentences(self, assignments: list[tuple[str, str]]) -> list[float]:
        """Return a score in [−1, 1] for each (sentence, axis) pair in `assignments`."""
        if not assignments:
            return []
        pairs = [
            (sentence, hypothesis)
            for sentence, axis in assignments
            for hypothesis in build_hypotheses(axis) + RUBRIC["hedges"]
        ]
        unique_pairs = list(dict.fromkeys(pairs))
        outputs_by_pair = dict(zip(unique_pairs, self.entail(unique_pairs), strict=True))
        outputs = np.array([outputs_by_pair[pair] for pair in pairs])

        # One row per assignment. Columns 0-1 are the low pole, 2-3 the high pole, the rest hedges.
        log_entailment, log_contradiction = outputs.T.reshape(2, len(assignments), -1)
        log_odds = log_entailment - log_contradiction
        polarities = log_odds[:, 2:4].mean(axis=1) - log_odds[:, :2].mean(axis=1)
        hedge_probabilities = np.exp(log_entailment[:, 4:].max(axis=1))
        scores = np.tanh(polarities / POLARITY_SCALE) * (1 - HEDGE_DISCOUNT * hedge_probabilities)
        return scores.tolist()


def build_hypotheses(axis: str) -> list[str]:
    """Return two entailment hypotheses for the low pole of `axis`, then two for the high pole.

    Disliking one pole is evidence for the other, which gives negated sentences the correct sign.

    Examples
    --------
    >>> build_hypotheses("solo_collaborative")[:2]
    ['I prefer working alone to working with other people.', 'I dislike working with other people.']
    """
    low, high = (RUBRIC["axes"][axis][pole]["name"] for pole in POLES)
    return [
        hypothesis
        for preferred, opposite in [(low, high), (high, low)]
        for hypothesis in (f"I prefer {preferred} to {opposite}.", f"I dislike {opposite}.")
    ]


def combine_readings(weights: Mapping[Reading, float]) -> Reading:
    """Return the weighted mean of the sentence scores on one axis, to two decimal places.

    The evidence is the sentence of highest weight among those whose sign agrees with the mean.

    Examples
    --------
    >>> weights = {Reading(0.9, "I love coding."): 0.45, Reading(-0.1, "I took algebra."): 0.05}
    >>> combine_readings(weights)
    Reading(score=0.8, evidence='I love coding.')
    """
    if not weights:
        return Reading()
    weighted_sum = sum(weight * reading.score for reading, weight in weights.items())
    score = weighted_sum / sum(weights.values())
    best_reading = max(weights, key=lambda reading: (reading.score * score >= 0, weights[reading]))
    return Reading(round(score, 2) + 0.0, best_reading.evidence)  # adding 0.0 converts -0.0 to 0.0
